import math
import subprocess
import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from emulation import ALL_MISTAKES, emulated
from helpers import COMMAND, json_lines, maze_plate

from maze_plate_ros.hardware.drive import PulseMap
from maze_plate_ros.hardware.link import FirmwareSettings, Link
from maze_plate_ros.paths import CONFIG
from maze_plate_ros.rig.rig_file import calibrated_rig_path, read_rig_file
from maze_plate_ros.sim.emulated_rig import Mistakes

START_PIXEL = (142, 59)


@pytest.fixture(autouse=True)
def _own_configuration(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.mark.acceptance
def test_calibration_undoes_every_builders_mistake_at_once(tmp_path):
    with emulated(tmp_path, "--seed", 2, *ALL_MISTAKES) as rig:
        command = [COMMAND, "calibrate", *rig.options, "--yes"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert any("measuring finely" in line for line in process.stdout)
            rig.act("cover-ball")
            assert any("Put it on the board" in line for line in process.stdout)
            rig.act("clear")
            print(process.communicate(timeout=600)[0])
        assert process.returncode == 0
        file = read_rig_file("calibrated")
        truth, pulses = Mistakes(True, (True, False), (3, -3), (0.7, 1.3)), PulseMap(file.drive)
        for tilt in [(0, 0), (8, -8), (-5, 5)]:
            reached = np.degrees(truth.tilt(list(pulses(np.radians(tilt)))))
            assert math.dist(reached, tilt) < (0.4 if any(tilt) else 0.2)
        assert file.camera.mirrored
        assert file.camera.delay_s == pytest.approx(0.09, abs=1 / 60)
        assert file.servo.backlash_deg == pytest.approx(0.2, abs=0.1)
        assert file.ball.breakaway_deg == pytest.approx(0.5, abs=0.15)
        assert file.ball.rolling_resistance == pytest.approx(0.005, abs=0.003)

        findings = maze_plate("doctor", *rig.options, "--move", "--json", status=None, cwd=tmp_path)
        assert json_lines(findings)[-1].items() >= {"check": "servos", "ok": True}.items()
        rig.act("put-back")
        words = ["board:=maze", "seed:=2", "autostart:=true", "exit_on_finish:=true", "namespace:=calibrated"]
        maze_plate("hardware", *words, *rig.arguments)
    assert json_lines(maze_plate("evaluate", "--rig", "calibrated", "--episodes", 2, "--json"))[0]["success_rate"] == 1


def test_nothing_moves_unconfirmed_and_an_interruption_keeps_the_old_file_and_limits(tmp_path):
    old = (CONFIG / "rigs" / "reference.yaml").read_text()
    calibrated_rig_path().parent.mkdir(parents=True)
    calibrated_rig_path().write_text(old)
    with emulated(tmp_path) as rig:

        def calibrate(typed, *options):
            return subprocess.run([COMMAND, "calibrate", *rig.options, *options], input=typed, text=True).returncode

        assert calibrate("\nn\nstop\n") == 1
        assert rig.excursion_us(0) < 2
        assert calibrate("a+50\n\nn\n\n") == 1
        assert rig.excursion_us(0) > 100
        with closing(Link(rig.port)) as link:
            assert link.settings == FirmwareSettings(trim_us=(1550, 1500))
        assert calibrate("b-30\nb-999\n\n", "--assemble") == 0
        with closing(Link(rig.port)) as link:
            assert link.settings == FirmwareSettings(trim_us=(1550, 1470))
    assert calibrated_rig_path().read_text() == old


def test_the_ball_alone_is_learned_from_a_typed_pixel(tmp_path):
    with emulated(tmp_path, "--monochrome") as rig:
        command = [COMMAND, "calibrate", "--ball", "--camera", rig.camera]
        result = subprocess.run(
            command, input="what\n320,20\n{:.0f},{:.0f}\n".format(*START_PIXEL), text=True, capture_output=True
        )
        assert "Try again: the click at 320,20 misses the ball" in result.stdout
        assert result.returncode == 0
        findings = json_lines(maze_plate("doctor", *rig.options, "--json", status=None, cwd=tmp_path))
    assert {"check": "ball", "ok": True, "detail": "at 10, 190 mm"} in findings


def test_doctor_finds_what_is_wrong(tmp_path):
    def faults(*options, status=1):
        """Leaves out the checks that depend on how busy this machine is."""
        findings = json_lines(maze_plate("doctor", *options, "--json", status=status, cwd=tmp_path))
        return {finding["check"] for finding in findings if not finding["ok"]} - {"frame rate", "computer"}

    with emulated(tmp_path) as rig:
        assert faults(*rig.options, status=None) == set()
        assert cv2.imread(str(tmp_path / "doctor.png")).shape == (480, 640, 3)
        assert rig.excursion_us(0) < 2
        for action in ("cover-ball", "press", "sag"):
            rig.act(action)
        time.sleep(0.2)
        assert faults(*rig.options) == {"ball", "stop button", "supply"}
    assert faults("--port", tmp_path / "none", "--camera", tmp_path / "none") == {"firmware", "camera"}
