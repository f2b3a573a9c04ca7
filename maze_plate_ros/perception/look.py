"""The ball's look: one close-up of it, taken at a click or drawn from its colour."""

import base64
import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Image, Point
from maze_plate_ros.board.picture import FLOOR
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.close_up import HALF_WIDTH, SIDE, cut_close_ups
from maze_plate_ros.perception.finder import KEEP_ODDS, OUTLINE_ODDS, Find, Finder
from maze_plate_ros.perception.images import check_exposure
from maze_plate_ros.perception.outline import fit_outline
from maze_plate_ros.perception.recogniser import ROUND, Recogniser
from maze_plate_ros.rig.rig_file import Ball

MIN_RADIUS_PX = 3.5
RADIUS_SHARES = (0.006, 0.12)
"""The range of a clicked ball's radius, as shares of the image's shorter side."""
ROUND_ODDS = 1.5
TWIN_ODDS = 2.0
"""Nothing else in the picture may come this near to the clicked thing's own odds."""
MIN_SHARPNESS = 0.2
"""The steepest step between two pixels of the close-up, as a share of its whole range."""
CLICK_RADII = 1.15
STILL_SPREAD, STILL_COUNT = 0.3, 400
"""For searching a whole picture, in which the ball's size is only roughly known."""


def learn_look(image: Image, click: Point) -> tuple[Image, Find]:
    """The look of the ball at a pixel, and where exactly it is."""
    (height, width, _), where = image.shape, f"{click[0]:.0f},{click[1]:.0f}"
    if not (0 <= click[0] <= width and 0 <= click[1] <= height):
        raise InputError(f"the click at {where} is outside the picture, which is {width}x{height}.")
    check_exposure(image)
    circle = _circle_at(image, click)
    if circle is None:
        raise InputError(
            f"the click at {where} misses the ball, or the picture is blurred: nothing round is there. Pick a point "
            "on the ball; pixels count from the top left. All of the ball must show, at least 8 pixels across."
        )
    look = np.rint(cut_close_ups(image, np.array([circle]))[0]).astype(np.uint8)
    steepest = max(np.abs(np.diff(look.astype(int), axis=axis)).max() for axis in (0, 1))
    if steepest < MIN_SHARPNESS * np.ptp(look, axis=(0, 1)).max():
        raise InputError(f"the picture is too blurred at {where} to learn the ball. Focus the camera, and let it rest.")
    finds = Finder(look, STILL_SPREAD).search(
        image, (0.0, 0.0, float(width), float(height)), circle[2], STILL_COUNT, KEEP_ODDS
    )
    own = [find for find in finds if math.dist(find.pixel, circle[:2]) < circle[2]]
    twins = [find for find in finds if own and find is not own[0] and find.odds > own[0].odds - TWIN_ODDS]
    if twins or not own:
        like = "it looks just like what is at {:.0f},{:.0f}".format(*twins[0].pixel) if twins else "it is no ball"
        raise InputError(
            f"the click at {where} seems to miss the ball: {like}. Is it on a hole or a sticker? If it is on the ball, "
            "use one that differs more from the board, and only one."
        )
    return look, own[0]


def _circle_at(image: Image, click: Point) -> tuple[float, float, float] | None:
    """The round thing that holds a pixel. A highlight is round too, so a larger thing is preferred."""
    side, recogniser = min(image.shape[:2]), Recogniser()
    least, most = max(MIN_RADIUS_PX, RADIUS_SHARES[0] * side), max(RADIUS_SHARES[1] * side, 32)
    shifts = np.array([(x, y, 1) for x in (-0.6, 0, 0.6) for y in (-0.6, 0, 0.6)])
    circles = np.vstack([(*click, 0) + radius * shifts for radius in np.geomspace(least, most, 12)])
    for _ in range(4):
        tried, (odds, circles) = circles, recogniser.examine(image, circles)
    settled = np.abs(circles - tried).max(axis=1) < 0.15 * circles[:, 2]
    holding = np.hypot(*(circles[:, :2] - click).T) < CLICK_RADII * circles[:, 2]
    fitting = settled & holding & (circles[:, 2] >= MIN_RADIUS_PX) & (odds[:, ROUND] > ROUND_ODDS)
    if not fitting.any():
        return None
    circles, odds = circles[fitting], odds[fitting, ROUND]
    roundness = np.array([fit_outline(image, *circle)[3] for circle in circles.tolist()])
    u, v, radius = circles[(odds + OUTLINE_ODDS * roundness + np.log(circles[:, 2])).argmax()].tolist()
    return u, v, radius


def look_of(ball: Ball) -> Image:
    """The learned look, or else a glossy ball of the rig file's colour on a wooden floor."""
    if ball.look:
        return np.frombuffer(base64.b64decode(ball.look), np.uint8).reshape(SIDE, SIDE, 3)
    x, y = np.meshgrid(*[np.linspace(-HALF_WIDTH, HALF_WIDTH, 4 * SIDE)] * 2)
    rise = np.sqrt(np.maximum(1 - x * x - y * y, 0))[..., None]
    picture = np.where(rise > 0, (0.5 + 0.5 * rise) * ball.colour + 80 * rise**32, FLOOR)
    return np.asarray(0.85 * cv2.resize(picture.clip(0, 255), (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def look_text(look: Image) -> str:
    """As the rig file holds it."""
    return base64.b64encode(look.tobytes()).decode()
