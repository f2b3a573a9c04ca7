"""Answers each ball state with a tilt, and owns the run: start, stop, reset and steering by hand."""

import math

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry, Path
from rclpy.callback_groups import ReentrantCallbackGroup
from sensor_msgs.msg import JointState, Joy
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.arrays import Floats, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.pilot import LEVEL, LOST_S, Phase, Pilot
from maze_plate_ros.control.pilots import make_pilot
from maze_plate_ros.control.stick import Stick
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arming import Arming
from maze_plate_ros.nodes.base import ERROR, LATCHED, NEWEST, OK, STREAM, WARN, BoardFollower
from maze_plate_ros.nodes.chronicle import Chronicle
from maze_plate_ros.nodes.demonstrator import Demonstrator
from maze_plate_ros.nodes.strategy_choice import Choice, StrategyChoice
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.quest import QUEST_TASK

WATCH_S = 0.05
SETTLE_S = 0.3
"""How long the plate gets to level before the node exits, and the graph to catch up after a reset."""
HARDWARE_LOST_S = 0.3
"""A real plate must not move again by itself once someone may have reached for it."""
PATIENCE_S = 5.0
RECORDER_S = 20.0
"""The longest that a start waits for the recorder to come up."""


class ControllerNode(BoardFollower):
    def __init__(self) -> None:
        super().__init__("controller")
        self._choice = StrategyChoice(self, self._switch)
        self._mounted: tuple[Board, Rig] | None = None
        self._unsuited = ""
        self._autostart, self._exit_on_finish = (self.argument(n, False) for n in ("autostart", "exit_on_finish"))
        self._recorder_due = self.now() + RECORDER_S if self.argument("record") else 0.0
        self._hardware, file = self.on_hardware(), self.argument("demonstrations")
        self._demonstrator = Demonstrator(self, self._task, file) if file else None
        self._shares_runs = bool(file) or self._task == QUEST_TASK
        """Whether a hand on the stick takes the run over, rather than ending it."""
        self._objection: str | None = None
        self._pilot: Pilot | None = None
        self._route: Floats = np.zeros((0, 2))
        self._stick, self._by_hand, self._taking_over = Stick(), False, False
        self._start_at = 0.0 if self._autostart else math.inf
        self._stopped = self._was_running = False
        self._exit_at, self._answered, self._planned_at = math.inf, 0.0, 0.0

        awaited = ReentrantCallbackGroup()  # `start` waits for the driver while all else goes on.
        self._arming, self._chronicle = Arming(self, self._hardware, awaited), Chronicle(self, self._hardware)
        self._commands = self.create_publisher(JointState, "plate/command", STREAM)
        self._resets = [self.create_client(Trigger, name) for name in ("sim/reset", "planner/reset")]
        self.create_subscription(Odometry, "ball/state", self._on_ball, NEWEST)
        self.create_subscription(Path, "plan", self._on_plan, LATCHED)
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 10)
        self.create_subscription(Joy, "joy", self._on_joy, NEWEST)
        self.create_subscription(String, "driver/fault", self._on_fault, 10)
        self.create_subscription(String, "board/objection", self._on_objection, LATCHED)
        self.create_service(Trigger, "start", self._on_start, callback_group=awaited)
        self.create_service(Trigger, "stop", self._on_stop)
        self.create_service(Trigger, "reset", self._on_reset)
        self.create_timer(WATCH_S, self._watch)

    def use_board(self, board: Board, rig: Rig) -> None:
        self._mounted = board, rig
        try:
            self._steer_with(self._choice.current, board, rig)
        except InputError as error:
            self._unsuited = str(error)
            self.report(ERROR, self._unsuited)
            if self._pilot:
                self._pilot.end("unsuited_strategy", self._unsuited)

    def figures(self) -> dict[str, str]:
        return self._chronicle.figures(self._pilot)

    def before_exit(self) -> None:
        self._on_stop(Trigger.Request(), Trigger.Response())

    def _switch(self, choice: Choice) -> None:
        if not self._mounted:
            raise InputError("there is no board yet.")
        if self._arming.under_way or self._is_running():
            raise InputError("a run is on; stop it first.")
        self._steer_with(choice, *self._mounted)

    def _steer_with(self, choice: Choice, board: Board, rig: Rig) -> None:
        board = choice.applied_to(board)
        strategy, self._unsuited = choice.made_for(board, rig), ""
        if self._pilot and board.is_version_of(self._pilot.board):
            self._pilot.change_board(board, strategy)
        else:
            self._end_run()
            lost_s = HARDWARE_LOST_S if self._hardware else LOST_S
            self._pilot = make_pilot(board, rig, strategy, lost_s, self._exit_on_finish or self._shares_runs)
        if self._demonstrator:
            self._demonstrator.use_pilot(self._pilot, rig)
        self._chronicle.note_setup(self._task, choice.strategy, getattr(strategy, "file", None))
        self._pilot.set_route(self._route)

    def _send(self, tilt: Tilt) -> None:
        self._commands.publish(messages.tilt_message(self.get_clock().now().to_msg(), tilt))

    def _on_plan(self, message: Path) -> None:
        """One that is older than the last comes from a bag."""
        planned_at = messages.seconds(message.header.stamp)
        if planned_at >= self._planned_at or not self.is_played_back(message.header.stamp):
            self._planned_at, self._route = planned_at, messages.points_of(message)
            if self._pilot:
                self._pilot.set_route(self._route)

    def _on_goal(self, message: PoseStamped) -> None:
        """With autostart, a new goal begins a new run once its plan has had time to arrive."""
        if self._autostart and not self._stopped and not self.is_played_back(message.header.stamp):
            self._start_at = self.now() + SETTLE_S

    def _on_fault(self, message: String) -> None:
        self._start_at, self._stopped = math.inf, True
        self._stick.lock(self.now())
        if self._pilot:
            self._pilot.end("driver_fault", message.data)
            if self._pilot.phase == Phase.IDLE:
                self._pilot.reason = message.data

    def _on_objection(self, message: String) -> None:
        """A launch that only waits for its run to finish would wait for ever on a board that is refused."""
        if self._exit_on_finish and self._start_at < math.inf and bool(message.data) != bool(self._objection):
            self._exit_at = self.now() + PATIENCE_S if message.data else math.inf
        self._objection = message.data

    def _on_joy(self, message: Joy) -> None:
        if not self.is_played_back(message.header.stamp):
            self._stick.move(message.axes, now := self.now())
            self._follow_stick(now)

    def _follow_stick(self, now: float) -> None:
        held = self._stick.is_held(now)
        if held and not (self._by_hand or self._taking_over):
            self._taking_over = True
            self.executor.create_task(self._take_over)
        elif self._by_hand and not held:
            self._by_hand, self._arming.disarm_at = False, math.inf if self._is_running() else now + SETTLE_S
            self._send(LEVEL)
            if self._pilot:
                self._pilot.take_over(LEVEL)
        elif self._by_hand and self._shares_runs and self._pilot and not self._is_running():
            self._note_ending(self._pilot, now)
            if self._by_hand and not (self._why_not_ready(now) or self._begin_run(self._pilot)):
                self._stopped = True
                self._pilot.take_over(LEVEL)

    def _is_running(self) -> bool:
        return bool(self._pilot and self._pilot.phase == Phase.RUNNING)

    async def _take_over(self) -> None:
        """A hand on the stick ends the run, unless runs are shared."""
        self._start_at, self._stopped = math.inf, True
        if not self._shares_runs:
            self._end_run()
        if not self._is_running() and await self._arming.arm():
            self._stick.lock(self.now())
        else:
            self._by_hand, self._arming.disarm_at = True, math.inf
        self._taking_over = False

    def _hand_tilt(self, now: float) -> Tilt | None:
        max_tilt_rad = math.radians(self.rig_file.urdf.max_tilt_deg)
        return self._stick.tilt(max_tilt_rad) if self._by_hand and self._stick.is_held(now) else None

    def _on_ball(self, message: Odometry) -> None:
        if pilot := self._pilot:
            now = self.now()
            if (hand := self._hand_tilt(now)) or pilot.hand:
                pilot.take_over(hand or LEVEL)
            tilt = pilot.answer(ball := messages.ball_of(message), now)
            if not self.is_played_back(message.header.stamp):
                self._answered = now
                self._commands.publish(messages.tilt_message(message.header.stamp, hand or tilt))
                if self._demonstrator:
                    self._demonstrator.note(pilot, ball)

    def _watch(self) -> None:
        pilot, now = self._pilot, self.now()
        self._follow_stick(now)
        level = not pilot or pilot.must_level(now)
        if level and abs(now - self._answered) > WATCH_S:
            self._send(self._hand_tilt(now) or LEVEL)
        elif self._hardware and now - self._answered > WATCH_S and pilot:  # Ride out a few lost frames.
            self._send(pilot.tilt)
        if pilot:
            self._note_ending(pilot, now)
            self._tell(pilot, level)
            if now >= self._start_at and not self._why_not_ready(now):
                self._start_at = math.inf
                self.executor.create_task(self._start_by_itself)
            if now >= self._exit_at:
                self.exit_status = int(pilot.phase != Phase.SOLVED)
        self._arming.watch(now)

    def _tell(self, pilot: Pilot, levelled: bool) -> None:
        if self._by_hand or pilot.hand:
            level, words = OK, "steering by hand; start hands the run back" if pilot.hand else "steering by hand"
        elif (refusal := self._objection or self._unsuited) and pilot.phase != Phase.RUNNING:
            level, words = ERROR, f"cannot start: {refusal}"
        elif pilot.phase == Phase.RUNNING and levelled:
            level, words = WARN, "levelling: the ball's state is stale"
        else:
            level, words = ERROR if pilot.phase == Phase.FAILED else OK, pilot.reason
        self.report(level, words)
        self._chronicle.tell(pilot, words, self._by_hand and pilot.phase != Phase.RUNNING)
        self._chronicle.show_quest(pilot)

    def _note_ending(self, pilot: Pilot, now: float) -> None:
        if self._was_running and pilot.phase != Phase.RUNNING:
            self._was_running, self._arming.disarm_at = False, now + SETTLE_S
            if self._exit_on_finish and pilot.phase != Phase.IDLE:
                self._exit_at = now + SETTLE_S
            if self._by_hand:
                self._by_hand = False
                self._stick.lock(now)
            self._chronicle.note_ending(pilot)
            if self._demonstrator:
                self._demonstrator.note_ending(pilot)

    def _end_run(self) -> None:
        if pilot := self._pilot:
            self._note_ending(pilot, self.now())
            pilot.stop()
            self._note_ending(pilot, self.now())

    def _why_not_ready(self, now: float) -> str | None:
        if (refusal := self._objection or self._unsuited) or not self._pilot:
            return refusal or "there is no board yet"
        if now < self._recorder_due and ("recorder", self.get_namespace()) not in self.get_node_names_and_namespaces():
            return "the recorder is still starting"
        unchecked = self._objection is None and self.count_publishers("board/objection")
        return self._pilot.why_not_ready(now) or ("the board has not been checked yet" if unchecked else None)

    async def _start(self) -> str | None:
        """Begin a run, or hand one back to the strategy, or say why not."""
        pilot = self._pilot
        if self._by_hand or self._taking_over:
            return "someone is steering by hand"
        if (refusal := self._why_not_ready(self.now())) or not pilot:
            return refusal
        self._note_ending(pilot, self.now())
        if refusal := await self._arming.arm():
            self._stopped |= self._arming.refused  # Autostart must not take effect as the stop button is let go.
        return refusal or self._begin_run(pilot)

    def _begin_run(self, pilot: Pilot) -> str | None:
        if not (refusal := pilot.start(self.now())):
            self._stopped, self._was_running, self._arming.disarm_at, self._recorder_due = False, True, math.inf, 0.0
            self._chronicle.tell(pilot, pilot.reason)
        return refusal

    async def _start_by_itself(self) -> None:
        if await self._start() and not self._stopped:
            self._start_at = self.now() + SETTLE_S

    async def _on_start(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = await self._start()
        response.success, response.message = not refusal, refusal or "started"
        return response

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._start_at, self._stopped, self._by_hand = math.inf, True, False
        self._stick.lock(self.now())
        self._end_run()
        self._send(LEVEL)
        self._arming.disarm()
        response.success, response.message = True, "stopped"
        return response

    def _on_reset(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._on_stop(request, response)
        for client in self._resets:
            if client.service_is_ready():
                client.call_async(Trigger.Request())
        if self._autostart:
            self._start_at, self._stopped = self.now() + SETTLE_S, False
        response.message = "reset"
        return response
