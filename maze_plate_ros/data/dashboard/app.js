// All text from the rig reaches the page through textContent, so a board's name can never be markup.

const KEYS = {
  ArrowRight: [1, 0], KeyD: [1, 0], ArrowLeft: [-1, 0], KeyA: [-1, 0],
  ArrowUp: [0, 1], KeyW: [0, 1], ArrowDown: [0, -1], KeyS: [0, -1],
};
const KEY_LEAN = 0.55;
const STEER_MS = 50;
const RECONNECT_MS = 1000;
const SILENT_MS = 3000;

const $ = (id) => document.getElementById(id);
const heldKeys = new Set();
let socket, state, pointer, noticeTimer, silenceTimer, steerTimer, drawnLists;

function connect() {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = () => send({ do: "next" });
  socket.onmessage = async ({ data }) => {
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(goOffline, SILENT_MS);
    if (data instanceof Blob) {
      await showPicture(data);
      send({ do: "next" });
    } else {
      const message = JSON.parse(data);
      message.state ? showState(message.state) : showNotice(message);
    }
  };
  socket.onclose = () => {
    goOffline();
    setTimeout(connect, RECONNECT_MS);
  };
}

function goOffline() {
  document.body.classList.add("offline");
  $("phase").textContent = $("phase").dataset.phase = "offline";
  letGo();
}

function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
  else if (order.do !== "next" && order.do !== "steer") showNotice({ notice: "not connected to the rig", ok: false });
}

async function showPicture(blob) {
  if (!blob.size) return;
  const camera = $("camera"), last = camera.src;
  camera.src = URL.createObjectURL(blob);
  await camera.decode().catch(() => {});
  URL.revokeObjectURL(last);
  camera.style.setProperty("--shape", camera.naturalWidth / camera.naturalHeight || 4 / 3);
}

function showNotice({ notice, ok, lasting }) {
  Object.assign($("notice"), { textContent: notice, className: ok ? "" : "bad", hidden: false });
  clearTimeout(noticeTimer);
  if (!lasting) noticeTimer = setTimeout(() => ($("notice").hidden = true), ok ? 2000 : 8000);
}

function showState(next) {
  if (!state) setUp(next);
  state = next;
  document.body.classList.remove("offline");
  const [roll, pitch] = state.tilt_deg;
  const figure = (value, digits) => (value === null ? "–" : value.toFixed(digits).replace(/^-(0\.?0*)$/, "$1"));
  const texts = {
    phase: state.phase,
    reason: state.reason,
    start: state.taken_over ? "Hand back" : "Start",
    planner: state.planner,
    about: [state.board, state.simulated ? `simulated ${state.rig} rig` : `${state.rig} rig`].filter(Boolean).join(" · "),
    time: figure(state.elapsed_s, 2),
    speed: figure(state.speed_mps, 2),
    delay: figure(state.delay_ms, state.delay_ms < 100 ? 1 : 0),
    rate: figure(state.rate_hz, 0),
    roll: figure(roll, 1),
    pitch: figure(pitch, 1),
  };
  for (const [id, text] of Object.entries(texts)) if ($(id).textContent !== text) $(id).textContent = text;
  $("phase").dataset.phase = state.phase;
  $("values").hidden = !state.value_map;
  $("knob").style.setProperty("--right", clamp(pitch / state.max_tilt_deg));
  $("knob").style.setProperty("--up", clamp(-roll / state.max_tilt_deg));
  for (const id of ["strategy", "pursuers"]) if (document.activeElement !== $(id)) $(id).value = state[id];
  showLists();
}

function showLists() {
  const lists = JSON.stringify([state.board, state.laps, state.health]);
  if (lists === drawnLists) return;
  drawnLists = lists;
  const solved = state.laps.filter((lap) => lap.outcome === "solved" && lap.board === state.board);
  $("best").textContent = solved.length ? `best ${Math.min(...solved.map((lap) => lap.elapsed_s)).toFixed(2)} s` : "";
  $("laps").replaceChildren(...state.laps.map((lap) => item(
    { solved: 0, stopped: 1 }[lap.outcome] ?? 2,
    `${lap.elapsed_s.toFixed(2)} s`,
    `${lap.outcome.replaceAll("_", " ")} · ${lap.board} · ${lap.strategy}`,
  )));
  $("health").replaceChildren(...state.health.map(({ level, node, message }) => item(level, node, message)));
}

function item(level, title, text) {
  const element = document.createElement("li");
  element.dataset.level = level;
  element.append(
    Object.assign(document.createElement("b"), { textContent: title }),
    Object.assign(document.createElement("span"), { textContent: text }),
  );
  return element;
}

function setUp({ strategies, kinds, simulated, new_boards, max_upload_bytes, max_pursuers }) {
  $("pursuers").replaceChildren(...Array.from({ length: max_pursuers + 1 }, (_, count) => new Option(count)));
  $("quest").hidden = $("rules").hidden = !max_pursuers;
  $("strategy").replaceChildren(...strategies.map((name) => new Option(name)));
  $("kind").replaceChildren(...Object.keys(kinds).map((name) => new Option(name)));
  $("kind").onchange = () => {
    const [columns, rows, max] = kinds[$("kind").value];
    Object.assign($("columns"), { value: columns, max });
    Object.assign($("rows"), { value: rows, max });
    $("walls").hidden = $("kind").value !== "quest";
  };
  $("kind").onchange();
  $("boards").hidden = !new_boards;
  $("save_ball").hidden = simulated;
  $("choose").title = `A board in any format, of up to ${max_upload_bytes / 2 ** 20} MiB`;
}

const clamp = (value) => Math.max(-1, Math.min(1, value));

function shareOf(event, element) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

// The controller levels the plate when these stop coming, so they are repeated for as long as a hand is on.
function steer() {
  clearTimeout(steerTimer);
  const pull = (axis) => KEY_LEAN * Math.sign([...heldKeys].reduce((sum, key) => sum + KEYS[key][axis], 0));
  const [right, up] = pointer ?? [pull(0), pull(1)];
  send({ do: "steer", right, up });
  if (pointer || heldKeys.size) steerTimer = setTimeout(steer, STEER_MS);
}

function letGo() {
  if (!pointer && !heldKeys.size) return;
  pointer = undefined;
  heldKeys.clear();
  steer();
}

function lean(event) {
  const [x, y] = shareOf(event, $("pad"));
  pointer = [clamp(2.2 * (x - 0.5)), clamp(2.2 * (0.5 - y))];
}

for (const name of ["start", "stop", "reset", "save_ball"]) $(name).onclick = () => send({ do: name });
$("camera").onclick = (event) => {
  const [x, y] = shareOf(event, $("camera")).map((share) => Math.max(0, clamp(share)));
  send({ do: document.querySelector("[name=click]:checked").value, x, y });
};
$("strategy").onchange = ({ target }) => {
  send({ do: "strategy", name: target.value });
  target.blur();
};
$("pursuers").onchange = ({ target }) => {
  send({ do: "pursuers", count: Number(target.value) });
  target.blur();
};
$("generate").onsubmit = (event) => {
  event.preventDefault();
  const [columns, rows, percent] = ["columns", "rows", "wall_share"].map((id) => $(id).valueAsNumber);
  send({ do: "generate", kind: $("kind").value, columns, rows, wall_share: $("walls").hidden ? null : percent / 100 });
};
$("choose").onclick = () => $("upload").click();
$("upload").onchange = async ({ target }) => {
  const [file] = target.files;
  showNotice({ notice: `reading ${file.name}…`, ok: true, lasting: true });
  const body = file.slice(0, state.max_upload_bytes + 1);
  const reply = fetch(`board?name=${encodeURIComponent(file.name)}`, { method: "POST", body });
  showNotice(await reply.then((answer) => answer.json()).catch(() => ({ notice: "the upload failed", ok: false })));
  target.value = "";
};

$("pad").onpointerdown = (event) => {
  $("pad").setPointerCapture(event.pointerId);
  lean(event);
  steer();
};
$("pad").onpointermove = (event) => pointer && lean(event);
$("pad").onlostpointercapture = letGo;
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=number], select");
  if (event.code === "Escape" || (event.code === "Space" && !event.target.matches("select"))) {
    event.preventDefault();
    send({ do: "stop" });
  } else if (KEYS[event.code] && !typing && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    if (event.repeat) return;
    heldKeys.add(event.code);
    steer();
  }
});
addEventListener("keyup", (event) => {
  if (event.code === "Space" && !event.target.matches("input, select")) event.preventDefault();
  if (heldKeys.delete(event.code)) steer();
});
addEventListener("blur", letGo);
document.addEventListener("visibilitychange", letGo);

history.replaceState(null, "", location.pathname);
connect();
