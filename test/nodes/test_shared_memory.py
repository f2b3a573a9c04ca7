import fcntl
import os

from maze_plate_ros.nodes.network import sweep_shared_memory


def test_only_files_that_no_process_holds_are_swept(tmp_path):
    live, dead, newborn = ([f"fastrtps_{digit * 16}{end}" for end in ("", "_el")] for digit in "abc")
    ports = ["fastrtps_port7411", "fastrtps_port7411_el", "sem.fastrtps_port7411_mutex"]
    others = ["fastrtps_notes.txt", "sem.mp-1"]
    for name in live + dead + newborn + ports + others:
        (tmp_path / name).touch()
        if name not in newborn:
            os.utime(tmp_path / name, (0, 0))

    def left():
        sweep_shared_memory(tmp_path)
        return {path.name for path in tmp_path.iterdir()}

    with (tmp_path / live[1]).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert left() == {*live, *newborn, *ports, *others}
    os.utime(tmp_path / newborn[1], (0, 0))
    assert left() == set(others)
