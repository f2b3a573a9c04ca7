"""Keeps `plan` leading from the ball to the goal, answers `plan_route`, and shows the board."""

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from nav_msgs.srv import GetPlan
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import display, messages
from maze_plate_ros.nodes.base import ERROR, LATCHED, NEWEST, OK, BoardFollower
from maze_plate_ros.nodes.run_display import RunDisplay
from maze_plate_ros.planning.navigator import Navigator
from maze_plate_ros.planning.route import make_planner
from maze_plate_ros.rig.rig import Rig


class PlannerNode(BoardFollower):
    _board: Board

    def __init__(self) -> None:
        super().__init__("planner")
        self._planner_name = self.argument("planner")
        self._plans = self.create_publisher(Path, "plan", LATCHED)
        self._maps = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._board_markers = self.create_publisher(MarkerArray, "board/markers", LATCHED)
        self._display = RunDisplay(self)
        self._serving = False
        self._early_goal: PoseStamped | None = None
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 10)
        self._goal: Point | None = None
        self._ball: Point | None = None

    def use_board(self, board: Board, rig: Rig) -> None:
        """When only its walls have changed, the ball and a clicked goal stay."""
        if self._serving and not board.is_version_of(self._board):
            self._ball = self._goal = None
        try:
            self._planner = make_planner(self._planner_name, board, rig.ball_radius_m)
        except InputError as error:
            self._plans.publish(messages.path_message(self.get_clock().now().to_msg(), np.zeros((0, 2))))
            self.report(ERROR, str(error))
            return
        self._board, self._rig, self._ball = board, rig, self._ball or board.start
        self._navigator = Navigator(self._planner, [self._goal] if self._goal else board.goals, rig.ball_radius_m)
        self._replan()
        self._maps.publish(display.occupancy_grid(board))
        self._board_markers.publish(display.board_markers(board, rig))
        if not self._serving:  # A client that waits for the service then never finds it without a board.
            self._serving = True
            self.create_subscription(Odometry, "ball/state", self._on_ball, NEWEST)
            self.create_service(GetPlan, "plan_route", self._on_request)
            self.create_service(Trigger, "planner/reset", self._on_reset)
            if self._early_goal:
                self._aim_at(self._early_goal)

    def _replan(self) -> None:
        navigator = self._navigator
        if not self._ball or not navigator.update(self._ball):
            return
        points = navigator.route.points if navigator.route else np.zeros((0, 2))
        self._plans.publish(messages.path_message(self.get_clock().now().to_msg(), points))
        self._display.show_route(points)
        if navigator.route:
            self.report(OK, f"route of {navigator.route.length_m:.2f} m")
        else:
            self.report(ERROR, str(navigator.error))

    def _on_ball(self, message: Odometry) -> None:
        if self.is_played_back(message.header.stamp):
            return
        self._ball = messages.ball_of(message).position
        self._display.show_ball(self._ball, self._rig)
        self._replan()

    def _on_goal(self, message: PoseStamped) -> None:
        if not self.is_played_back(message.header.stamp):
            self._aim_at(message)

    def _aim_at(self, message: PoseStamped) -> None:
        if not self._serving:  # The camera has yet to read the board.
            self._early_goal = message
            return
        try:
            self._goal = self._on_board(message)
            self._navigator.aim_at([self._goal])
        except InputError as error:
            self.report(ERROR, str(error))
        self._replan()

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._goal = None
        self._navigator.aim_at(self._board.goals)
        response.success, response.message = True, "aiming for the board's own goal"
        return response

    def _on_request(self, request: GetPlan.Request, response: GetPlan.Response) -> GetPlan.Response:
        """GetPlan has no field for a reason, so a failure is an empty plan and a diagnostic."""
        try:
            start = self._ball if request.start == PoseStamped() else self._on_board(request.start)
            if not start:
                raise InputError("give a start: the board has none, and the ball has not been seen.")
            route = self._planner.plan(start, [self._on_board(request.goal)])
        except InputError as error:
            self.report(ERROR, f"plan_route: {error}")
        else:
            response.plan = messages.path_message(self.get_clock().now().to_msg(), route.points)
            self.report(OK, f"plan_route: route of {route.length_m:.2f} m")
        return response

    def _on_board(self, pose: PoseStamped) -> Point:
        return messages.on_board(pose.header.frame_id, (pose.pose.position.x, pose.pose.position.y), self._rig)
