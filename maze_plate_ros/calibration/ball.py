"""Learning what the ball looks like."""

from collections.abc import Callable

from maze_plate_ros.arrays import Image, Point
from maze_plate_ros.calibration.station import CalibrationError, Dialogue
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.look import learn_look, look_text


def learn_ball(snap: Callable[[], Image], dialogue: Dialogue, pixel: Point | None, found: Point | None = None) -> str:
    """The look, for the rig file. `pixel` is the user's word, and `found` is where the old look finds a ball."""
    image = snap()
    while click := pixel or dialogue.pick_ball(image, found):
        try:
            look, find = learn_look(image, click)
        except InputError as error:
            if pixel or not dialogue.attended:
                raise CalibrationError(str(error)) from None
            dialogue.say(f"Try again: {error}")
            image, found = snap(), None
        else:
            dialogue.say("  learned the ball at pixel {:.0f},{:.0f}".format(*find.pixel))
            return look_text(look)
    raise CalibrationError("the ball was not found. Put it on the board, and give its pixel with --ball-at.")
