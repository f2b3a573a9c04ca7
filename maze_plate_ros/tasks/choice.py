"""The tasks by name, and the board as each of them sees it."""

from maze_plate_ros.board.board import Board
from maze_plate_ros.errors import InputError
from maze_plate_ros.tasks.bare_plate import PLATE, BarePlate
from maze_plate_ros.tasks.holding import HOLDING_TASKS
from maze_plate_ros.tasks.quest import QUEST_TASK
from maze_plate_ros.tasks.quest_board import QuestBoard, QuestRules

MAZE_TASK = "maze"
TASKS = (*HOLDING_TASKS, MAZE_TASK, QUEST_TASK)


def board_for_task(board: Board, task: str, rules: QuestRules | None = None) -> Board:
    if task == QUEST_TASK:
        return QuestBoard.of(board, rules or QuestRules())
    if task not in HOLDING_TASKS or isinstance(board, BarePlate):
        return board
    if len(board.walls) or len(board.holes):
        raise InputError(
            f"the task {task} needs a board with no walls or holes, and {board.name} has some. Use '{PLATE}'."
        )
    return BarePlate(board.name, board.size, board.wall_thickness, board.walls, board.start, board.goals, task=task)


def task_of(board: Board) -> str:
    return board.task if isinstance(board, BarePlate) else QUEST_TASK if isinstance(board, QuestBoard) else MAZE_TASK
