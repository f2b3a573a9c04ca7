import os

import pytest
from hypothesis import settings

from maze_plate_ros.nodes.network import node_environment

os.environ.update(node_environment("local"), ROS_PYTHON_CHECK_FIELDS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_user_folders(tmp_path_factory):
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros"))


def pytest_sessionfinish(session):
    if session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
