"""Records the graph to a bag. Its subscriptions are best effort, so a slow disk costs frames and delays nothing."""

import importlib
import queue
import threading
import time
from pathlib import Path
from typing import Any

import cv2
from rclpy.qos import QoSProfile, ReliabilityPolicy

from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, LATCHED, OK, WARN, Onlooker
from maze_plate_ros.recording.recorder import Recorder
from maze_plate_ros.recording.topics import COPIED
from maze_plate_ros.recording.writer import BagWriter

COMMIT_S = 0.5
STRAGGLER_NS = 200_000_000
"""Messages of different topics may reach the writer this far out of order."""
MAX_WAITING_BYTES = 48 * 2**20
MAX_WAITING = 20_000
STREAM_QOS = QoSProfile(depth=30, reliability=ReliabilityPolicy.BEST_EFFORT)
IMAGE_QOS = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED_QOS = QoSProfile(depth=10, durability=LATCHED.durability)


class RecorderNode(Onlooker):
    def __init__(self) -> None:
        super().__init__("recorder")
        cv2.setNumThreads(1)
        self._folder = Path(self.argument("record")).expanduser()
        self._bag = BagWriter(self._folder)
        self._waiting: queue.Queue[tuple[str, int, bytes] | None] = queue.Queue()
        self._taken_bytes = self._written_bytes = self._dropped = self._dropped_before = 0
        self._failure = ""
        self._thread = threading.Thread(target=self._write)
        self._thread.start()
        self._listen(*messages.image_topic(self.spans_hosts()), IMAGE_QOS)
        for name, (kind, latched) in COPIED.items():
            package, _, message = kind.split("/")
            qos = LATCHED_QOS if latched else STREAM_QOS
            self._listen(getattr(importlib.import_module(f"{package}.msg"), message), name, qos)
        self.create_timer(COMMIT_S, self._watch)
        self._watch()

    def figures(self) -> dict[str, str]:
        return {"megabytes": f"{self._bag.size / 1e6:.1f}", "dropped": str(self._dropped)}

    def before_exit(self) -> None:
        for _ in range(200):  # What the other nodes said as they ended.
            self.executor.spin_once(0.001)
        self._waiting.put(None)
        self._thread.join()

    def _listen(self, kind: type, name: str, qos: QoSProfile) -> None:
        def take(data: bytes, about: dict[str, Any]) -> None:
            full = self._waiting.qsize() > MAX_WAITING or (
                self._taken_bytes - self._written_bytes > MAX_WAITING_BYTES and name.startswith("camera/")
            )
            if full and qos is not LATCHED_QOS:
                self._dropped += 1
            elif not self._failure:
                self._taken_bytes += len(data)
                self._waiting.put((name, about["received_timestamp"] or time.time_ns(), data))

        self.create_subscription(kind, name, take, qos, raw=True)

    def _write(self) -> None:
        recorder, committed = Recorder(self._bag), time.monotonic()
        try:
            while True:
                try:
                    if not (item := self._waiting.get(timeout=COMMIT_S)):
                        break
                    self._written_bytes += len(item[2])
                    recorder.add(*item)
                except (queue.Empty, InputError):  # Perception reports a message that makes no sense.
                    pass
                if time.monotonic() - committed > COMMIT_S:
                    committed = time.monotonic()
                    self._bag.commit(time.time_ns() - STRAGGLER_NS)
            self._bag.close(finish=True)
        except OSError as error:
            self._failure = (
                f"recording stopped: {str(error.strerror).removesuffix('.')}. {self._folder} holds all before that"
            )
            self._bag.close(finish=False)

    def _watch(self) -> None:
        dropping, self._dropped_before = self._dropped > self._dropped_before, self._dropped
        if self._failure:
            self.report(ERROR, self._failure)
            for subscription in list(self.subscriptions):
                self.destroy_subscription(subscription)
        elif dropping:
            self.report(WARN, "the disk or the computer is too slow, so images are being left out")
        else:
            self.report(OK, f"recording to {self._folder}")
