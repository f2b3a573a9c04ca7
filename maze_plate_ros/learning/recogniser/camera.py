"""What a camera does to a picture."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image

GREY_SHARE = 0.3


def photograph(picture: Floats, grey: bool, rng: np.random.Generator) -> Image:
    """With random focus, sharpening, noise and compression. White is 1 in `picture`."""
    picture = np.asarray(255 * cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.35)), np.float32)
    if rng.random() < 0.25:
        picture += rng.uniform(0, 1) * (picture - cv2.GaussianBlur(picture, (0, 0), 1.3))
    picture += 6 * rng.random() ** 2 * rng.standard_normal(picture.shape, np.float32)
    photo = np.clip(picture + 0.5, 0, 255).astype(np.uint8)
    if grey:
        photo = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)[..., None].repeat(3, axis=2)
    if rng.random() < 0.7:
        saved = cv2.imencode(".jpg", photo[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))])[1]
        photo = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))[..., ::-1]
    return np.ascontiguousarray(photo, np.uint8)
