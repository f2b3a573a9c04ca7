"""Camera frames in; the ball's state, the plate's pose and the board out."""

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from maze_plate_ros import arrays
from maze_plate_ros.control.estimator import BallState, Estimator
from maze_plate_ros.errors import InputError
from maze_plate_ros.mapping.mapper import Sight
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.annotator import Annotator
from maze_plate_ros.nodes.base import ERROR, NEWEST, OK, STREAM, WARN, PlateNode
from maze_plate_ros.nodes.clicks import Clicks
from maze_plate_ros.nodes.mapping import BoardKeeper
from maze_plate_ros.perception.tracker import Sighting, Tracker
from maze_plate_ros.rig.camera_info import calibrated_lens
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig

SILENT_S = 1.0
START_UP_TURNS = 5


class PerceptionNode(PlateNode):
    def __init__(self) -> None:
        super().__init__("perception")
        cv2.setNumThreads(1)
        if not (hardware := self.on_hardware()):
            self.rig_file = self.rig_file.simulated()
        self._keeper, self._clicks, self._annotator = BoardKeeper(self), Clicks(self, hardware), Annotator(self)
        self._lens = calibrated_lens(self.rig_file)
        self._tracker: Tracker | None = None
        self._estimator = Estimator()
        self._last_ball: arrays.Point | None = None
        self._state, self._pose = messages.blank_odometry(), PoseStamped()
        self._frames = self._frames_per_s = self._silent_turns = 0
        self._states = self.create_publisher(Odometry, "ball/state", STREAM)
        self._poses = self.create_publisher(PoseStamped, "plate/pose", STREAM)
        self._remote = self.spans_hosts()
        self.create_subscription(*messages.image_topic(self._remote), self._on_image, NEWEST)
        self.create_subscription(CameraInfo, "camera/camera_info", self._on_info, NEWEST)
        self.create_timer(SILENT_S, self._count_frames)

    def figures(self) -> dict[str, str]:
        bumps = self._tracker.mounting.bumps if self._tracker else 0
        return {"frames_per_s": str(self._frames_per_s), "camera_bumps": str(bumps), "unread": self._keeper.trouble}

    def _count_frames(self) -> None:
        self._frames, self._frames_per_s = 0, self._frames
        self._silent_turns = 0 if self._frames_per_s else self._silent_turns + 1
        if self._silent_turns > (0 if self._tracker else START_UP_TURNS):
            advice = ". Is part:=rig running, with the same namespace and ROS_DOMAIN_ID?" if self._remote else ""
            self.report(ERROR, f"no camera frames are arriving{advice}")

    def _on_info(self, message: CameraInfo) -> None:
        try:
            self._lens = messages.lens_of(message)
        except InputError as error:
            self._lens = calibrated_lens(self.rig_file)
            if not self._lens:
                self.report(ERROR, f"{error} Run `maze-plate calibrate`.")

    def _on_image(self, message: Image | CompressedImage) -> None:
        self._frames += 1
        if not self._lens:
            return
        try:
            pixels = messages.pixels_of(message)
            tracker = self._tracker_for(self._lens.for_image(*pixels.shape[1::-1]))
            sighting = tracker.track(pixels)
        except InputError as error:
            self.report(ERROR, str(error))
            return
        stamp, ball = message.header.stamp, None
        if sighting is None:
            self.report(WARN, "the plate's markers are not in view, or do not fit the lens and the board or size:=")
        else:
            sight = Sight.of(messages.seconds(stamp), pixels, tracker, sighting)
            self._keeper.look_first(sight)
            ball = self._publish(stamp, sighting)
            self._report_on(sighting)
            self._keeper.offer(sight)
            if self._clicks.waiting:
                self._clicks.take(pixels, tracker, sighting)
        self._annotator.offer(stamp, pixels, tracker, sighting, ball)

    def _tracker_for(self, lens: Lens) -> Tracker:
        if not self._tracker or (self._tracker.lens, self._tracker.rig.board_size) != (lens, self._keeper.size):
            self._tracker = Tracker(Rig(self.rig_file, self._keeper.size), lens)
        return self._tracker

    def _publish(self, stamp: Time, sighting: Sighting) -> BallState | None:
        ball = sighting.ball and self._estimator.update(messages.seconds(stamp), sighting.ball, sighting.tilt)
        if ball:
            state, diagonal = self._state, np.s_[0:8:7]
            state.pose.covariance[diagonal], state.twist.covariance[diagonal] = self._estimator.variances
            self._states.publish(messages.fill_odometry(state, stamp, ball.position, ball.velocity))
        self._poses.publish(messages.fill_pose(self._pose, stamp, sighting.board_in_base))
        return ball

    def _report_on(self, sighting: Sighting) -> None:
        self._last_ball, board = sighting.ball or self._last_ball, self._keeper.board
        if not board:
            self.report(ERROR, f"cannot read the board: {self._keeper.trouble}")
        elif self._clicks.missed:
            self.report(WARN if sighting.ball else ERROR, self._clicks.missed)
        elif sighting.ball:
            self.report(OK, "tracking the ball")
        elif not self._last_ball:
            self.report(WARN, "the ball is not in view; if it is on the board, click it or run `maze-plate calibrate`")
        elif (hole := board.hole_at(self._last_ball)) is not None:
            self.report(WARN, f"the ball is not in view: it dropped into hole {hole + 1}")
        else:
            self.report(WARN, "the ball is not in view")
