"""A small recorded run, in each form that a user might bring it."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from helpers import json_lines, maze_plate
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer

from maze_plate_ros.errors import InputError
from maze_plate_ros.recording.comparison import compare
from maze_plate_ros.recording.contents import quaternion_of
from maze_plate_ros.recording.reader import Bag
from maze_plate_ros.recording.record import Record
from maze_plate_ros.recording.replay import Changes, replay
from maze_plate_ros.recording.report import report_page
from maze_plate_ros.recording.topics import TYPES
from maze_plate_ros.recording.transforms import Transforms
from maze_plate_ros.recording.writer import BagWriter
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.urdf import plate_rotation

RUN = Path(__file__).parents[1] / "data" / "recorded_run"


def replayed(path, **changes):
    record = Record.of(bag := Bag(path))
    return compare(list(replay(bag, record, Changes(**changes))), record)


def as_sqlite(target, prefixes=("/rig_1",), without=(), spoil=None):
    """As `ros2 bag record -a -s sqlite3` would have it: under a namespace, and with raw images."""
    with AnyReader([RUN]) as reader, Writer(target, version=8) as writer:
        connections = {}
        for number, (connection, time, data) in enumerate(reader.messages()):
            topic, kind = connection.topic, connection.msgtype
            if topic == "/camera/image_raw/compressed":
                jpeg = TYPES.deserialize_cdr(data, kind)
                pixels, topic, kind = cv2.imdecode(jpeg.data, 1), "/camera/image_raw", "sensor_msgs/msg/Image"
                pixels = spoil(pixels, number / reader.message_count) if spoil else pixels
                data = TYPES.serialize_cdr(
                    TYPES.types[kind](jpeg.header, 480, 640, "bgr8", 0, 1920, pixels.ravel()), kind
                )
            for name in (prefix + topic for prefix in prefixes if topic not in without):
                if name not in connections:
                    connections[name] = writer.add_connection(name, kind, typestore=TYPES)
                writer.write(connections[name], time, data)
    return target


def test_todays_perception_and_controller_do_what_the_recorded_ones_did():
    (summary,) = json_lines(maze_plate("replay", RUN, "--json"))
    assert summary["differences"] == []
    assert summary["steered_frames"] > 20
    assert summary["ball_rms_m"] < 0.0002


def test_another_strategy_and_a_hidden_ball_show_as_differences(tmp_path):
    assert {one["kind"] for one in replayed(RUN, strategy="hierarchical")["differences"]} == {"tilt"}

    def hide(pixels, when):
        return cv2.rectangle(pixels, (200, 120), (440, 360), (130, 150, 190), -1) if when > 0.7 else pixels

    (lost,) = replayed(as_sqlite(tmp_path / "hidden", spoil=hide))["differences"]
    assert (lost["kind"], lost["frames"] > 5) == ("ball_lost", True)


def test_every_form_of_the_bag_gives_the_same_report(tmp_path):
    expected = report_page("run", Record.of(Bag(RUN)))[1]
    assert [run["outcome"] for run in expected] == ["solved"]
    unfinished = shutil.copytree(RUN, tmp_path / "a bag", ignore=shutil.ignore_patterns("*.yaml"))
    for path in (RUN / "run_0.mcap", RUN / "metadata.yaml", unfinished, as_sqlite(tmp_path / "all")):
        assert report_page("run", Record.of(Bag(path)))[1] == expected
    assert replayed(tmp_path / "all")["differences"] == []


def test_report_writes_its_page_beside_the_bag_once(tmp_path):
    shutil.copytree(RUN, tmp_path / "<b>")
    assert "Run 1: solved" in maze_plate("report", "<b>/", cwd=tmp_path).stdout
    assert "<h1>&lt;b&gt;</h1>" in (tmp_path / "<b>.html").read_text()
    assert "already exists" in maze_plate("report", "<b>", status=2, cwd=tmp_path).stderr


def test_a_bag_that_cannot_be_used_names_the_cause(tmp_path):
    (tmp_path / "cut.mcap").write_bytes((RUN / "run_0.mcap").read_bytes()[:100_000])
    (tmp_path / "empty").mkdir()
    images = ["/camera/image_raw", "/camera/annotated/compressed"]
    for path, cause in [
        (tmp_path / "none", "No such file"),
        (tmp_path / "empty", "no bag"),
        (tmp_path / "cut.mcap", "not a readable bag"),
        (as_sqlite(tmp_path / "two", ("/a", "/b"), images), "Pick one of '/a', '/b'"),
        (as_sqlite(tmp_path / "other", without=[*images, "/board/description"]), "no topic board/description"),
        (as_sqlite(tmp_path / "blind", without=images), "no camera images"),
    ]:
        with pytest.raises(InputError, match=cause):
            replayed(path)
    assert Record.of(Bag(tmp_path / "two", "b")).runs


def test_a_writer_never_takes_over_a_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="never overwritten"):
        BagWriter(tmp_path)


def test_the_recorded_transforms_put_the_board_where_the_mechanism_does():
    mechanism, tilt = Rig.load("reference", (0.2, 0.1)).mechanism, (0.1, -0.15)
    transforms, stamp = Transforms(mechanism.xml), TYPES.types["builtin_interfaces/msg/Time"](1, 0)
    parts = (transforms.serialised(stamp, angles) for angles in (None, {"roll": tilt[0], "pitch": tilt[1]}))
    tree = {
        t.child_frame_id: t for part in parts for t in TYPES.deserialize_cdr(part, "tf2_msgs/msg/TFMessage").transforms
    }
    point, frame = np.array([0.03, 0.07, 0.0]), "board"
    while frame != "base":
        shift, turn = tree[frame].transform.translation, tree[frame].transform.rotation
        axis = np.array([turn.x, turn.y, turn.z])
        point = point + 2 * np.cross(axis, np.cross(axis, point) + turn.w * point) + (shift.x, shift.y, shift.z)
        frame = tree[frame].header.frame_id
    np.testing.assert_allclose(point, (mechanism.board_in_base(tilt) @ (0.03, 0.07, 0, 1))[:3], atol=1e-9)
    assert quaternion_of(plate_rotation((0.2, 0.0))) == pytest.approx((np.sin(0.1), 0, 0, np.cos(0.1)))
