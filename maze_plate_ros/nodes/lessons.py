"""Lets a planner learn on a thread of its own, so that its node goes on answering."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future as Result
from queue import SimpleQueue

from rclpy.task import Future

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.nodes.base import PlateNode
from maze_plate_ros.planning.route import LearningPlanner

POLL_S = 0.01
NICENESS = 5
"""The thread gives way to the control loop. Linux keeps a niceness for each thread."""


class Lessons:
    """One at a time, in order. The thread touches nothing of ROS, and does not hold up the node's exit."""

    def __init__(self, node: PlateNode) -> None:
        self._wanted: SimpleQueue[tuple[LearningPlanner, Sequence[Point], Result[Floats]]] = SimpleQueue()
        self._waiting: dict[Result[Floats], Future] = {}
        self._node, self._timer = node, node.create_timer(POLL_S, self._hand_over, autostart=False)
        threading.Thread(target=self._work, daemon=True).start()

    async def learn(self, planner: LearningPlanner, goals: Sequence[Point]) -> None:
        if not planner.knows(goals):
            result = Result[Floats]()
            self._waiting[result] = done = Future(executor=self._node.executor)
            self._wanted.put((planner, goals, result))
            self._timer.reset()
            await done
            result.result()

    def _hand_over(self) -> None:
        for result in [result for result in self._waiting if result.done()]:
            self._waiting.pop(result).set_result(None)
        if not self._waiting:
            self._timer.cancel()

    def _work(self) -> None:
        os.nice(NICENESS)
        while True:
            planner, goals, result = self._wanted.get()
            try:
                result.set_result(planner.learn(goals))
            except Exception as error:  # It is raised again on the node's thread.
                result.set_exception(error)
