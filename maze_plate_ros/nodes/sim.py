"""The simulated rig, in real time: commands in, camera frames out."""

import numpy as np
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, OK, STREAM, PlateNode
from maze_plate_ros.nodes.boards import simulated_board
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import World

MAX_CATCH_UP_S = 0.1
"""After a longer stall, or a change of the clock, the simulation goes on from where it was."""


class SimNode(PlateNode):
    def __init__(self) -> None:
        super().__init__("sim")
        values = self.arguments("scene")
        board, self._rng = simulated_board(values), np.random.default_rng(values["seed"])
        self._period_s = 1 / self.rig_file.camera.frame_hz
        self._truth, self._late_frames = messages.blank_odometry(), 0
        self._build(board)
        self._placed = self.create_publisher(String, "sim/placed_board", 1)
        self._describe = self.create_client(SetParameters, "robot_state_publisher/set_parameters")
        self._images = self.create_publisher(Image, "camera/image_raw", STREAM)
        self._infos = self.create_publisher(CameraInfo, "camera/camera_info", STREAM)
        self._joints = self.create_publisher(JointState, "joint_states", STREAM)
        self._truths = self.create_publisher(Odometry, "sim/ball_truth", 10)
        self.create_subscription(JointState, "plate/command", self._on_command, 10)
        self.create_subscription(String, "sim/scene", self._on_scene, 1)
        self.create_subscription(String, "sim/new_board", self._on_new_board, 1)
        self.create_service(Trigger, "sim/reset", self._on_reset)
        self._timer = self.create_timer(self._period_s, self._on_frame)
        self._anchor_clock()

    def _build(self, board: Board) -> Rig:
        rig = Rig(self.rig_file, board.size)
        rig.check_drivable(board.name)
        self._world, self._camera = World(board, rig), Camera(board, rig, self._rng)
        (self._image, self._pixels), self._info = messages.blank_image(rig.lens), messages.camera_info(rig.lens)
        self._world.command(0.0, (0.0, 0.0))  # The first call of each kernel loads it, so make those now.
        self._camera.render(self._world.advance(self._period_s)[-1], self._pixels)
        self._world.reset(self._rng)
        self.report(OK, f"simulating {board.name} on the {rig.file.name} rig")
        return rig

    def figures(self) -> dict[str, str]:
        return {"frames_skipped": str(self._late_frames)}

    def _anchor_clock(self) -> None:
        self._epoch = self.now() - self._world.truth.time
        self._timer.reset()

    def _on_frame(self) -> None:
        behind_s = self.now() - self._epoch - self._world.truth.time
        frames = int(behind_s / self._period_s + 0.1)
        if not -self._period_s < behind_s < MAX_CATCH_UP_S + self._period_s:
            self._world.advance(self._period_s)
            self._anchor_clock()
        elif frames < 1:
            return
        else:
            self._world.advance(frames * self._period_s)
        self._late_frames += max(frames - 1, 0)

        truth = self._world.truth
        stamp = self._image.header.stamp = self._info.header.stamp = messages.stamp_of(self._epoch + truth.time)
        self._infos.publish(self._info)
        self._joints.publish(messages.tilt_message(stamp, (truth.roll, truth.pitch)))
        self._truths.publish(
            messages.fill_odometry(self._truth, stamp, (truth.x, truth.y), (truth.vx, truth.vy), truth.z)
        )
        if self._rng.random() >= self.rig_file.camera.lost_frames:
            self._camera.render(truth, self._pixels)
            self._images.publish(self._image)

    def _on_command(self, message: JointState) -> None:
        """The delay runs from the frame that the command answers, so the graph's own time is part of it."""
        if (tilt := messages.tilt_of(message)) and not self.is_played_back(message.header.stamp):
            now = self.now()
            self._world.command(min(messages.seconds(message.header.stamp) or now, now) - self._epoch, tilt)

    def _on_scene(self, message: String) -> None:
        """Swap the walls, as a hand would. Only the camera tells the other nodes."""
        try:
            board = parse_board_file(message.data, "sim/scene")
            self._world.change_board(board)
        except InputError as error:
            self.report(ERROR, str(error))
        else:
            self._camera.change_board(board)
            self.report(OK, f"simulating {board.name} on the {self.rig_file.name} rig")

    def _on_new_board(self, message: String) -> None:
        """Begin again with a board of any size, and tell the graph."""
        old = self._world
        try:
            board = parse_board_file(message.data, "sim/new_board")
            board.ends()
            urdf = Parameter("robot_description", value=self._build(board).mechanism.xml)
        except InputError as error:
            self.report(ERROR, str(error))
            return
        old.close()
        self._anchor_clock()
        self._placed.publish(message)
        if self._describe.service_is_ready():
            self._describe.call_async(SetParameters.Request(parameters=[urdf.to_parameter_msg()]))

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._world.reset(self._rng)
        self._anchor_clock()
        response.success, response.message = True, "the ball is back at the start"
        return response
