"""Keeps `plan` leading from the ball to the goal, answers `plan_route`, and shows the board."""

import math
from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from nav_msgs.srv import GetPlan
from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import display, messages
from maze_plate_ros.nodes.base import ERROR, LATCHED, NEWEST, OK, BoardFollower
from maze_plate_ros.nodes.lessons import Lessons
from maze_plate_ros.nodes.run_display import RunDisplay
from maze_plate_ros.nodes.value_map import value_map_message
from maze_plate_ros.planning.navigator import Navigator
from maze_plate_ros.planning.route import LearningPlanner, check_on_board, make_planner
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.quest import QUEST_TASK

NO_ROUTE = np.zeros((0, 2))
OUTDATED_S = 0.2
"""How long the route to an earlier goal may stand while a new one is learned. Autostart waits a little longer."""


class PlannerNode(BoardFollower):
    _board: Board

    def __init__(self) -> None:
        super().__init__("planner")
        self._planner_name = self.argument("planner")
        self._plans = self.create_publisher(Path, "plan", LATCHED)
        self._maps = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._board_markers = self.create_publisher(MarkerArray, "board/markers", LATCHED)
        self._value_maps = self.create_publisher(OccupancyGrid, "value_map", LATCHED)
        self._display, self._lessons, self._paths = RunDisplay(self), Lessons(self), messages.Paths()
        self._learning, self._withdraw_at, self._refusal = False, math.inf, ""
        self._serving = False
        self._early_goal: PoseStamped | None = None
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 10)
        self._goal: Point | None = None
        self._ball: Point | None = None

    def use_board(self, board: Board, rig: Rig) -> None:
        """When only its walls have changed, the ball and a clicked goal stay."""
        if self._serving and not board.is_version_of(self._board):
            self._ball = self._goal = None
            self._withdraw_at = self.now()
        self._value_maps.publish(value_map_message())
        try:
            self._planner = make_planner(self._planner_name, board, rig.ball_radius_m)
        except InputError as error:
            self._refusal = str(error)
            self._publish(NO_ROUTE)
            self.report(ERROR, self._refusal)
            return
        self._learner, self._refusal = self._planner if isinstance(self._planner, LearningPlanner) else None, ""
        self._board, self._rig, self._ball = board, rig, self._ball or board.start
        self._navigator = Navigator(self._planner, [self._goal] if self._goal else board.goals, rig.ball_radius_m)
        self._replan()
        self._maps.publish(display.occupancy_grid(board))
        self._board_markers.publish(display.board_markers(board, rig))
        if not self._serving:  # A client that waits for the service then never finds it without a board.
            self._serving = True
            self.create_subscription(Odometry, "ball/state", self._on_ball, NEWEST)
            self.create_service(GetPlan, "plan_route", self._on_request, callback_group=ReentrantCallbackGroup())
            self.create_service(Trigger, "planner/reset", self._on_reset)
            if self._early_goal:
                self._aim_at(self._early_goal)

    def _replan(self) -> None:
        navigator, learner = self._navigator, self._learner
        if self._refusal:
            return
        if learner and not learner.knows(navigator.goals):
            self._wait_for(learner)
            return
        if not self._ball or not navigator.update(self._ball):
            return
        if learner and self._board.grid:
            self._value_maps.publish(value_map_message(learner.learn(navigator.goals), self._board.grid.cell_m))
        self._publish(navigator.route.points if navigator.route else NO_ROUTE)
        if navigator.route:
            self.report(OK, f"route of {navigator.route.length_m:.2f} m")
        else:
            self.report(ERROR, str(navigator.error))

    def _publish(self, points: Floats) -> None:
        self._withdraw_at = math.inf
        self._plans.publish(self._paths.message(self.get_clock().now().to_msg(), points))
        self._display.show_route(points)

    def _wait_for(self, learner: LearningPlanner) -> None:
        """Goals that come and go during a lesson are never learned."""
        if self.now() >= self._withdraw_at:
            self._publish(NO_ROUTE)
            self._value_maps.publish(value_map_message())
        if not self._learning:
            self._learning = True
            self.report(OK, f"{self._planner_name} is learning the way to the goal")
            self.executor.create_task(self._learn, learner, self._navigator.goals)

    async def _learn(self, learner: LearningPlanner, goals: Sequence[Point]) -> None:
        await self._lessons.learn(learner, goals)
        self._learning = False
        self._replan()

    def _on_ball(self, message: Odometry) -> None:
        if self.is_played_back(message.header.stamp):
            return
        self._ball = messages.ball_of(message).position
        self._display.show_ball(self._ball, self._rig)
        if self._task != QUEST_TASK or not self._navigator.route:  # The quest takes only the key's place from a plan.
            self._replan()

    def _on_goal(self, message: PoseStamped) -> None:
        if not self.is_played_back(message.header.stamp):
            self._aim_at(message)

    def _aim_at(self, message: PoseStamped) -> None:
        if not self._serving:  # The camera has yet to read the board.
            self._early_goal = message
            return
        try:
            goal = self._on_board(message)
            if isinstance(self._board, BarePlate):  # With no rim, losing the old target would lose the ball.
                check_on_board(self._board, (0.0, 0.0), [goal])
                goal = self._board.target_for(goal)
            self._goal = goal
            self._navigator.aim_at([self._goal])
            self._withdraw_at = min(self._withdraw_at, self.now() + OUTDATED_S)
        except InputError as error:
            self.report(ERROR, str(error))
        self._replan()

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._goal = None
        self._navigator.aim_at(self._board.goals)
        self._withdraw_at = self.now()
        response.success, response.message = True, "aiming for the board's own goal"
        return response

    async def _on_request(self, request: GetPlan.Request, response: GetPlan.Response) -> GetPlan.Response:
        """GetPlan has no field for a reason, so a failure is an empty plan and a diagnostic."""
        try:
            start = self._ball if request.start == PoseStamped() else self._on_board(request.start)
            if not start:
                raise InputError("give a start: the board has none, and the ball has not been seen.")
            if self._refusal:
                raise InputError(self._refusal)
            planner, goals = self._planner, [self._on_board(request.goal)]
            if self._learner:
                await self._lessons.learn(self._learner, goals)
            route = planner.plan(start, goals)
        except InputError as error:
            self.report(ERROR, f"plan_route: {error}")
        else:
            response.plan = self._paths.message(self.get_clock().now().to_msg(), route.points)
            self.report(OK, f"plan_route: route of {route.length_m:.2f} m")
        return response

    def _on_board(self, pose: PoseStamped) -> Point:
        return messages.on_board(pose.header.frame_id, (pose.pose.position.x, pose.pose.position.y), self._rig)
