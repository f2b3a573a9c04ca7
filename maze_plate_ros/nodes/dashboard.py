"""Connects the dashboard's server, which has a thread of its own, to the graph."""

import asyncio
import os
import secrets
import socket
import threading
from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Any

from aiohttp import web
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.client import Client
from rclpy.parameter import Parameter
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, JointState, Joy
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import format_board_file
from maze_plate_ros.board.generators import KINDS
from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.dashboard.boards import MAX_SIDE, MAX_UPLOAD_BYTES
from maze_plate_ros.dashboard.readings import Readings
from maze_plate_ros.dashboard.server import Dashboard
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arguments import CAMERA_BOARD
from maze_plate_ros.nodes.base import LATCHED, NEWEST, OK, Onlooker
from maze_plate_ros.planning.route import make_planner, plan_board
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.choice import board_for_task
from maze_plate_ros.tasks.holding import HOLDING_TASKS
from maze_plate_ros.tasks.quest import MAX_PURSUERS, QUEST_TASK

USUAL_PORTS = range(8090, 8110)
ANSWER_S, COMPILE_S, CLICK_S = 5.0, 90.0, 0.7
NEW_BOARD_TURNS, TURN_S = 40, 0.4
SERVICES = {"start": "start", "stop": "stop", "reset": "reset", "save_ball": "perception/save_ball"}


class DashboardNode(Onlooker):
    def __init__(self) -> None:
        super().__init__("dashboard")
        self.picture, self.viewers, self._readings = b"", 0, Readings()
        self._hardware, self._pictures = self.on_hardware(), list[Subscription]()
        self._policies = {self.argument("strategy"): self.argument("policy")}
        self._task = self.argument("task")
        self._new_boards_fit = self._task not in HOLDING_TASKS and not self._hardware
        kinds = [QUEST_TASK] if self._task == QUEST_TASK else KINDS
        self._switching, self._planner = 0, self.argument("planner")
        self._facts = {
            "new_boards": self._new_boards_fit,
            "simulated": not self._hardware,
            "rig": self.rig_file.name,
            "planner": self._planner,
            "value_map": False,
            "max_tilt_deg": self.rig_file.urdf.max_tilt_deg,
            "strategies": sorted(entry_points(group="maze_plate_ros.strategy").names),
            "kinds": {name: [*KINDS[name].default_size, min(KINDS[name].max_side, MAX_SIDE)] for name in kinds},
            "max_pursuers": MAX_PURSUERS if self._task == QUEST_TASK else 0,
            "max_upload_bytes": MAX_UPLOAD_BYTES,
        }
        self._sticks = self.create_publisher(Joy, "joy", 10)
        self._clicks = {
            what: self.create_publisher(PointStamped, topic, 10)
            for what, topic in (("goal", "clicked_goal"), ("ball", "clicked_point"))
        }
        self._new_boards = self.create_publisher(String, "sim/new_board", 1)
        self._calls = {name: self.create_client(Trigger, service) for name, service in SERVICES.items()}
        self._settings = self.create_client(SetParametersAtomically, "controller/set_parameters_atomically")
        self.create_subscription(Odometry, "ball/state", self._on_ball, NEWEST)
        self.create_subscription(JointState, "plate/command", self._on_command, NEWEST)
        self.create_subscription(String, "run/status", self._on_status, LATCHED)
        self.create_subscription(OccupancyGrid, "value_map", self._on_values, LATCHED)
        self.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 20)
        self.create_timer(0.1, self._follow_viewers)
        port = self.argument("dashboard_port")
        self._serve(self.argument("dashboard") == "lan", [int(port)] if port else USUAL_PORTS)

    def _serve(self, to_network: bool, ports: Sequence[int]) -> None:
        token = secrets.token_urlsafe(16) if to_network else None
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(Dashboard(self, token).app, access_log=None, shutdown_timeout=0.5)
        self._loop.run_until_complete(self._runner.setup())
        port = self._listen("0.0.0.0" if token else "127.0.0.1", ports)
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        address = f"http://{socket.gethostname()}:{port}/?token={token}" if token else f"http://127.0.0.1:{port}/"
        print(f"The dashboard is at {address}", flush=True)  # The log is a topic, and would spread the token.
        self.report(OK, f"serving on port {port}")

    def _listen(self, host: str, ports: Sequence[int]) -> int:
        for port in ports:
            try:
                self._loop.run_until_complete(web.TCPSite(self._runner, host, port).start())
                return port
            except OSError as error:
                cause = os.strerror(error.errno or 0)
        raise InputError(f"the dashboard cannot use port {port}: {cause}. Choose another with dashboard_port.")

    def figures(self) -> dict[str, str]:
        return {"viewers": str(self.viewers)}

    def before_exit(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result(ANSWER_S)

    def _follow_viewers(self) -> None:
        """Perception draws the picture only while someone subscribes to it."""
        if self.viewers and not self._pictures:
            topic = "camera/annotated/compressed"
            self._pictures.append(self.create_subscription(CompressedImage, topic, self._on_picture, NEWEST))
        elif self._pictures and not self.viewers:
            self.destroy_subscription(self._pictures.pop())
            self.picture = b""

    def _on_picture(self, message: CompressedImage) -> None:
        self.picture = bytes(message.data)

    def _on_ball(self, message: Odometry) -> None:
        self._readings.hear_ball(messages.ball_of(message), self.now())

    def _on_command(self, message: JointState, about: dict[str, Any]) -> None:
        if tilt := messages.tilt_of(message):
            arrived = about["received_timestamp"] / 1e9 or self.now()
            self._readings.hear_command(messages.seconds(message.header.stamp), tilt, arrived)

    def _on_status(self, message: String) -> None:
        self._readings.hear_status(RunStatus.parse(message.data))

    def _on_values(self, message: OccupancyGrid) -> None:
        self._facts["value_map"] = any(message.data)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.name.startswith("maze_plate/"):
                self._readings.hear_health(status.name.partition("/")[2], ord(status.level), status.message, self.now())

    # The server's thread calls the rest.

    def state(self) -> dict[str, Any]:
        return self._facts | self._readings.state(self.now())

    def steer(self, right: float, up: float) -> None:
        message = Joy(axes=[-right, up])
        message.header.stamp = self.get_clock().now().to_msg()
        self._sticks.publish(message)

    async def click(self, what: str, x: float, y: float) -> str:
        message = PointStamped()
        message.header.stamp, message.header.frame_id = self.get_clock().now().to_msg(), messages.PICTURE
        messages.set_xyz(message.point, x, y)
        self._clicks[what].publish(message)
        await asyncio.sleep(CLICK_S)
        if complaint := self._readings.complaint("planner" if what == "goal" else "perception"):
            raise InputError(complaint)
        return "the goal is set" if what == "goal" else "the ball is learned"

    async def call(self, name: str) -> str:
        if self._switching and name != "stop":  # The controller would act on it whenever it is done.
            raise InputError("a strategy is still loading.")
        reply = await self._ask(self._calls[name], Trigger.Request())
        if not reply.success:
            raise InputError(reply.message)
        return str(reply.message)

    async def switch_strategy(self, name: str) -> str:
        """The launch's policy goes with the launch's strategy."""
        await self._set_parameters({"strategy": name, "policy": self._policies.get(name, "")})
        return f"steering with {name}"

    async def set_pursuers(self, count: int) -> str:
        await self._set_parameters({"pursuers": str(count)})
        return f"pursuers: {count}"

    async def _set_parameters(self, values: dict[str, str]) -> None:
        parameters = [Parameter(key, value=value).to_parameter_msg() for key, value in values.items()]
        request = SetParametersAtomically.Request(parameters=parameters)
        self._switching += 1
        try:
            result = (await self._ask(self._settings, request, COMPILE_S)).result
        finally:
            self._switching -= 1
        if not result.successful:
            raise InputError(result.reason)

    async def use_board(self, board: Board) -> str:
        if not self._new_boards_fit:
            raise InputError("only a simulated maze can be changed from here.")
        Rig(self.rig_file, board_for_task(board, self._task).size).check_drivable(board.name)
        await asyncio.to_thread(make_planner, self._planner, board, self.rig_file.ball.radius_m)
        await asyncio.to_thread(plan_board, board, self.rig_file.ball.radius_m)
        await self.call("stop")
        self._new_boards.publish(String(data=format_board_file(board)))
        for _ in range(NEW_BOARD_TURNS):
            await asyncio.sleep(TURN_S)
            if self._readings.status.board in (board.name, CAMERA_BOARD):
                break
        await self.call("reset")
        return f"{board.name} is on the plate"

    async def _ask(self, client: Client, request: Any, patience_s: float = ANSWER_S) -> Any:
        if not client.service_is_ready():
            raise InputError(f"nothing answers on {client.srv_name}.")
        answered, pending = asyncio.Event(), client.call_async(request)
        pending.add_done_callback(lambda _: self._loop.call_soon_threadsafe(answered.set))
        try:
            await asyncio.wait_for(answered.wait(), patience_s)
        except TimeoutError:
            client.remove_pending_request(pending)
            raise InputError(f"{client.srv_name} did not answer.") from None
        return pending.result()
