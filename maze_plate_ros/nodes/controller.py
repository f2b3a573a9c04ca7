"""Answers each ball state with a tilt, and owns the run: start, stop, reset and its result."""

import math

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry, Path
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.hold_pilot import make_pilot
from maze_plate_ros.control.pilot import LEVEL, LOST_S, Phase, Pilot
from maze_plate_ros.control.strategy import Strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.attempts import attempts_path, log_attempt
from maze_plate_ros.evaluation.scores import Score, summarise
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, LATCHED, NEWEST, OK, STREAM, WARN, BoardFollower
from maze_plate_ros.nodes.strategy_choice import Choice, StrategyChoice
from maze_plate_ros.rig.rig import Rig

WATCH_S = 0.05
SETTLE_S = 0.3
"""How long the plate gets to level before the node exits, and the graph to catch up after a reset."""
HARDWARE_LOST_S = 0.3
"""A real plate must not move again by itself once someone may have reached for it."""
ARMING_S = 1.0


class ControllerNode(BoardFollower):
    def __init__(self) -> None:
        super().__init__("controller")
        self._mounted: tuple[Board, Rig] | None = None
        self._unsuited = ""
        self._autostart, self._exit_on_finish = (self.argument(n, False) for n in ("autostart", "exit_on_finish"))
        self._hardware = self.on_hardware()
        self._choice = StrategyChoice(self, self._switch)
        self._objection: str | None = None
        self._pilot: Pilot | None = None
        self._route: Floats = np.zeros((0, 2))
        self._arming: Future | None = None
        self._scores: list[Score] = []
        self._start_at = 0.0 if self._autostart else math.inf
        self._stopped = self._was_running = False
        self._exit_at = self._disarm_at = math.inf
        self._answered = self._stopped_at = 0.0

        awaited = ReentrantCallbackGroup()  # `start` waits for the driver while all else goes on.
        self._commands = self.create_publisher(JointState, "plate/command", STREAM)
        self._phases, self._phase = self.create_publisher(String, "run/phase", LATCHED), String()
        self._arm = self.create_client(Trigger, "driver/arm", callback_group=awaited)
        self._others = {
            name: self.create_client(Trigger, name) for name in ("driver/disarm", "sim/reset", "planner/reset")
        }
        self.create_subscription(Odometry, "ball/state", self._on_ball, NEWEST)
        self.create_subscription(Path, "plan", self._on_plan, LATCHED)
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 10)
        self.create_subscription(String, "driver/fault", self._on_fault, 10)
        self.create_subscription(String, "board/objection", self._on_objection, LATCHED)
        self.create_service(Trigger, "start", self._on_start, callback_group=awaited)
        self.create_service(Trigger, "stop", self._on_stop)
        self.create_service(Trigger, "reset", self._on_reset)
        self.create_timer(WATCH_S, self._watch)

    def use_board(self, board: Board, rig: Rig) -> None:
        self._mounted = board, rig
        try:
            self._steer_with(self._choice.current.made_for(board, rig), board, rig)
        except InputError as error:
            self._unsuited = str(error)
            self.report(ERROR, self._unsuited)
            if self._pilot:
                self._pilot.end("unsuited_strategy", self._unsuited)

    def _switch(self, choice: Choice) -> None:
        if not self._mounted:
            raise InputError("there is no board yet.")
        if self._arming or (self._pilot and self._pilot.phase == Phase.RUNNING):
            raise InputError("a run is on; stop it first.")
        self._steer_with(choice.made_for(*self._mounted), *self._mounted)

    def _steer_with(self, strategy: Strategy, board: Board, rig: Rig) -> None:
        self._unsuited = ""
        if self._pilot and board.is_version_of(self._pilot.board):
            self._pilot.change_board(board, strategy)
        else:
            lost_s = HARDWARE_LOST_S if self._hardware else LOST_S
            self._pilot = make_pilot(board, rig, strategy, lost_s, self._exit_on_finish)
            self._was_running = False
        self._pilot.set_route(self._route)

    def figures(self) -> dict[str, str]:
        run = {"phase": self._pilot.phase.value, "elapsed_s": round(self._pilot.elapsed_s, 3)} if self._pilot else {}
        return {name: str(value) for name, value in (run | (summarise(self._scores) if self._scores else {})).items()}

    def before_exit(self) -> None:
        self._on_stop(Trigger.Request(), Trigger.Response())

    def _level(self) -> None:
        self._commands.publish(messages.tilt_message(self.get_clock().now().to_msg(), LEVEL))

    def _tell(self, service: str) -> None:
        if self._others[service].service_is_ready():
            self._others[service].call_async(Trigger.Request())

    def _on_plan(self, message: Path) -> None:
        self._route = messages.points_of(message)
        if self._pilot:
            self._pilot.set_route(self._route)

    def _on_goal(self, _: PoseStamped) -> None:
        """With autostart, a new goal begins a new run once its plan has had time to arrive."""
        if self._autostart and not self._stopped:
            self._start_at = self.now() + SETTLE_S

    def _on_fault(self, message: String) -> None:
        self._start_at, self._stopped = math.inf, True
        if self._pilot:
            self._pilot.end("driver_fault", message.data)

    def _on_objection(self, message: String) -> None:
        self._objection = message.data

    def _why_not_ready(self, now: float) -> str | None:
        if refusal := self._objection or self._unsuited:
            return refusal
        if not self._pilot:
            return "there is no board yet"
        unchecked = self._objection is None and self.count_publishers("board/objection")
        return self._pilot.why_not_ready(now) or ("the board has not been checked yet" if unchecked else None)

    def _on_ball(self, message: Odometry) -> None:
        if pilot := self._pilot:
            self._answered = self.now()
            tilt = pilot.answer(messages.ball_of(message), self._answered)
            self._commands.publish(messages.tilt_message(message.header.stamp, tilt))

    def _watch(self) -> None:
        pilot, now = self._pilot, self.now()
        level = not pilot or pilot.must_level(now)
        if level and abs(now - self._answered) > WATCH_S:
            self._level()
        elif self._hardware and now - self._answered > WATCH_S and pilot:  # Ride out a few lost frames.
            self._commands.publish(messages.tilt_message(self.get_clock().now().to_msg(), pilot.tilt))
        if not pilot:
            return
        self._note_ending(pilot, now)
        if self._phase.data != pilot.phase.value:
            self._phase.data = pilot.phase.value
            self._phases.publish(self._phase)
        if (refusal := self._objection or self._unsuited) and pilot.phase != Phase.RUNNING:
            self.report(ERROR, f"cannot start: {refusal}")
        elif pilot.phase == Phase.RUNNING and level:
            self.report(WARN, "levelling: the ball's state is stale")
        else:
            self.report(ERROR if pilot.phase == Phase.FAILED else OK, pilot.reason)
        if now >= self._start_at and not self._why_not_ready(now):
            self._start_at = math.inf
            self.executor.create_task(self._start_by_itself)
        if now >= self._disarm_at:
            self._disarm_at = math.inf
            self._tell("driver/disarm")
            if self._arming and not self._arming.done():
                self._arm.remove_pending_request(self._arming)
                self._arming.set_result(Trigger.Response(success=False, message="the driver does not answer"))
        if now >= self._exit_at:
            self.exit_status = int(pilot.phase != Phase.SOLVED)

    def _note_ending(self, pilot: Pilot, now: float) -> None:
        if not self._was_running or pilot.phase == Phase.RUNNING:
            return
        self._was_running, self._disarm_at = False, now + SETTLE_S
        if self._exit_on_finish and pilot.phase != Phase.IDLE:
            self._exit_at = now + SETTLE_S
        speed = pilot.length_m / max(pilot.elapsed_s, 0.01) if pilot.phase == Phase.SOLVED else 0.0
        score = Score(pilot.board.name, pilot.outcome, pilot.elapsed_s, speed)
        self._scores.append(score)
        if self._hardware:
            try:
                log_attempt(attempts_path(), score)
            except OSError as error:
                self.get_logger().warning(f"cannot log the attempt in {attempts_path()}: {error.strerror}")

    async def _start(self) -> str | None:
        """Begin a run, or say why not."""
        pilot, asked = self._pilot, self.now()
        if (refusal := self._why_not_ready(asked)) or not pilot:
            return refusal
        self._note_ending(pilot, asked)
        if self._hardware:
            if not self._arm.service_is_ready():
                return "the driver is not running"
            if self._arming:
                return "a start is already under way"
            self._arming, self._disarm_at = self._arm.call_async(Trigger.Request()), asked + ARMING_S
            reply = await self._arming
            self._arming = None
            if not reply.success:
                self._stopped = True  # Autostart must not take effect later, as the stop button is let go.
                self.get_logger().warning(f"not starting: {reply.message}")
                return str(reply.message)
            if self._stopped_at >= asked:
                self._tell("driver/disarm")
                return "stopped meanwhile"
        if not (refusal := pilot.start(self.now())):
            self._stopped, self._was_running, self._disarm_at = False, True, math.inf
        return refusal

    async def _start_by_itself(self) -> None:
        if await self._start() and not self._stopped:
            self._start_at = self.now() + SETTLE_S

    async def _on_start(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = await self._start()
        response.success, response.message = not refusal, refusal or "started"
        return response

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._start_at, self._stopped, self._stopped_at = math.inf, True, self.now()
        if self._pilot:
            self._note_ending(self._pilot, self.now())
            self._pilot.stop()
            self._note_ending(self._pilot, self.now())
        self._level()
        self._tell("driver/disarm")
        response.success, response.message = True, "stopped"
        return response

    def _on_reset(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._on_stop(request, response)
        self._tell("sim/reset")
        self._tell("planner/reset")
        if self._autostart:
            self._start_at, self._stopped = self.now() + SETTLE_S, False
        response.message = "reset"
        return response
