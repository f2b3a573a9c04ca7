"""Clicks in the camera's picture or on the board: one teaches perception the ball, and one sets the goal."""

from functools import partial

from geometry_msgs.msg import PointStamped, PoseStamped
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.arrays import Image, Point
from maze_plate_ros.board.reading import parse_point
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import LATCHED, PlateNode
from maze_plate_ros.perception.look import look_text
from maze_plate_ros.perception.tracker import Sighting, Tracker
from maze_plate_ros.rig.rig_file import CALIBRATED, calibrated_rig_path, format_rig_file, read_rig_file, save_rig_file


class Clicks:
    """A click waits for the next frame that shows the plate."""

    def __init__(self, node: PlateNode, hardware: bool) -> None:
        self._node, pixel = node, node.argument("ball_at")
        self._launched_with = parse_point("ball_at", pixel) if pixel else None
        self.waiting = {"ball": (messages.CAMERA, self._launched_with)} if self._launched_with else {}
        self.missed = ""
        """Why the last click did nothing."""
        self._goals = node.create_publisher(PoseStamped, "goal_pose", 10)
        self._rigs = node.create_publisher(String, "rig/description", LATCHED)
        self._rigs.publish(String(data=format_rig_file(node.rig_file)))
        node.create_subscription(PointStamped, "clicked_point", partial(self._on_click, "ball"), 10)
        node.create_subscription(PointStamped, "clicked_goal", partial(self._on_click, "goal"), 10)
        if hardware:
            node.create_service(Trigger, "perception/save_ball", self._on_save)

    def take(self, image: Image, tracker: Tracker, seen: Sighting) -> None:
        (what, (frame, point)), self.missed = self.waiting.popitem(), ""
        try:
            pixel = _pixel(frame, point, tracker, seen)
            if what == "goal":
                goal = PoseStamped()
                goal.header.stamp, goal.header.frame_id = self._node.get_clock().now().to_msg(), messages.BOARD
                messages.set_xyz(goal.pose.position, *tracker.point_of(seen, pixel))
                self._goals.publish(goal)
            else:
                look = look_text(tracker.learn_ball(image, pixel))
                self._node.rig_file = self._node.rig_file.changed(ball={"look": look})
                self._rigs.publish(String(data=format_rig_file(self._node.rig_file)))
                self._node.get_logger().info("learned the ball")
        except InputError as error:
            self.missed = str(error)
            if point is self._launched_with:
                raise InputError(f"ball_at: {error}") from None

    def _on_click(self, what: str, message: PointStamped) -> None:
        if not self._node.is_played_back(message.header.stamp):
            self.waiting[what] = message.header.frame_id, (message.point.x, message.point.y)

    def _on_save(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        """Only the look changes in a calibrated rig that is already there."""
        file, path = self._node.rig_file, calibrated_rig_path()
        try:
            if not file.ball.look:
                raise InputError("click the ball first.")
            stored = read_rig_file(path) if path.exists() else file.model_copy(update={"name": CALIBRATED})
            save_rig_file(stored.changed(ball={"look": file.ball.look}), path)
            response.success, response.message = True, "the ball is saved in the calibrated rig"
        except InputError as error:
            response.message = str(error)
        return response


def _pixel(frame: str, point: Point, tracker: Tracker, seen: Sighting) -> Point:
    """In the image as it arrives."""
    if frame == messages.PICTURE:
        return tracker.flipped((point[0] * tracker.lens.width - 0.5, point[1] * tracker.lens.height - 0.5))
    return point if frame == messages.CAMERA else tracker.pixel_of(seen, messages.on_board(frame, point, tracker.rig))
