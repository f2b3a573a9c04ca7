"""A webcam, or any stream that OpenCV opens, as `camera/image_raw`."""

import threading

import cv2
from sensor_msgs.msg import CameraInfo

from maze_plate_ros.errors import InputError
from maze_plate_ros.hardware.capture import Capture
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, OK, STREAM, PlateNode
from maze_plate_ros.recording.contents import to_jpeg
from maze_plate_ros.rig.camera_info import best_lens

FROZEN_S = 0.25


class CameraNode(PlateNode):
    def __init__(self) -> None:
        super().__init__("camera")
        cv2.setNumThreads(1)
        self._lens = best_lens(self.mounted_rig(), self.argument("camera_info"))
        size = (self._lens.width, self._lens.height)
        self._capture = Capture(self.argument("camera"), size, float(self.argument("mains_hz")))
        self._compressing = self.spans_hosts()
        self._images = self.create_publisher(*messages.image_topic(self._compressing), STREAM)
        self._infos = self.create_publisher(CameraInfo, "camera/camera_info", STREAM)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._publish_frames)
        self._thread.start()

    def before_exit(self) -> None:
        self._closing.set()
        self._thread.join()
        self._capture.close()

    def _publish_frames(self) -> None:
        (image, pixels), info = messages.blank_image(self._lens), messages.camera_info(self._lens)
        while not self._closing.is_set():
            frame = self._capture.next_frame(FROZEN_S)
            if frame is None:
                self.report(ERROR, "the camera is sending no frames")
                continue
            height, width, _ = frame.bgr.shape
            if frame.bgr.shape != pixels.shape:
                try:
                    lens = self._lens.for_image(width, height)
                except InputError as error:
                    self.report(ERROR, str(error))
                    self.exit_status = 2
                    return
                (image, pixels), info = messages.blank_image(lens), messages.camera_info(lens)
            cv2.cvtColor(frame.bgr, cv2.COLOR_BGR2RGB, dst=pixels)
            stamp = image.header.stamp = info.header.stamp = messages.stamp_of(frame.captured)
            self._images.publish(messages.jpeg_message(stamp, to_jpeg(pixels)) if self._compressing else image)
            self._infos.publish(info)
            self.report(OK, f"capturing at {width}x{height}")
