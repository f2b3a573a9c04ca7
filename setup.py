"""Metadata lives here because colcon cannot read a [project] table in pyproject.toml."""

from glob import glob

from setuptools import find_packages, setup

NAME = "maze_plate_ros"

ROS_WHEELS = [
    "ros-rclpy[fastrtps]==7.1.6",
    *(
        f"ros-jazzy-{package}==5.3.6"
        for package in ("diagnostic-msgs", "geometry-msgs", "nav-msgs", "sensor-msgs", "std-srvs", "visualization-msgs")
    ),
]
# The tests also run at the lower bounds, on Python 3.12; see docs/install.md. The linters do not.
BULLET = "pybullet>=3.2.7,<4"
TRAIN = [
    BULLET,
    "onnx>=1.17,<2",
    "scipy>=1.11.4,<2",
    "stable-baselines3>=2.4,<3",
    "tensorboard>=2.18,<3",
    "torch>=2.4,<3",
]
LEARNED_PLANNERS = ("dqn", "policy_iteration", "q_learning", "sarsa")

setup(
    name=NAME,
    version="0.1.0",
    description="A tilting plate that rolls a ball through any maze: ROS 2, OpenCV, A* and PPO",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={
        NAME: [
            "py.typed",
            "data/*.html",
            "data/dashboard/*",
            "data/mazes/*",
            "data/policies/*",
            "data/recogniser/*",
            "data/urdf/*",
            "data/config/*.*",
            "data/config/*/*",
            "data/firmware/*/*",
        ]
    },
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/urdf", glob("urdf/*")),
        (f"lib/{NAME}", glob("libexec/*")),
    ],
    install_requires=[
        "aiohttp>=3.11,<4",
        "gymnasium>=1.0,<2",
        "matplotlib>=3.8,<4",
        "mcap>=1.6,<2",
        "numba>=0.60,<1",
        "numpy>=1.26.4,<3",
        "onnxruntime>=1.18,<2",
        "opencv-python-headless>=4.10,<5",
        "pillow>=10.2,<14",
        f"{BULLET}; platform_machine != 'aarch64'",  # It has no wheel there, and a rig does not need it.
        "pydantic>=2.7,<3",
        "pyserial>=3.5,<4",
        "pyyaml>=6.0.1,<7",
        "rich>=13.7,<16",
        "rosbags>=0.11,<0.12",
        "typer>=0.16,<1",
        "xacro>=2.1,<3",
    ],
    extras_require={
        "ros": ROS_WHEELS,
        "sim": [BULLET],
        "train": TRAIN,
        "print": ["manifold3d>=4,<5"],
        "bench": [*TRAIN, "psutil>=6", "pyastar2d>=1.1.4", "scikit-image>=0.24", "tcod>=19"],
        "test": ["pytest>=7.4"],  # By this name colcon knows to use pytest.
        "dev": [
            "hypothesis>=6.100",
            "import-linter>=2.5",
            "mcap-ros2-support>=0.6",
            "mypy>=1.11",
            "playwright>=1.66.1",
            "psutil>=6",
            "pytest>=8.4",
            "ruff>=0.17",
            "types-pyserial>=3.5",
            "types-PyYAML>=6",
        ],
    },
    entry_points={
        "console_scripts": [f"maze-plate = {NAME}.cli.main:main"],
        f"{NAME}.planner": [
            f"astar = {NAME}.planning.astar_planner:astar_planner",
            *(f"{name} = {NAME}.gridworld.planners:{name}" for name in LEARNED_PLANNERS),
        ],
        f"{NAME}.strategy": [
            f"classical = {NAME}.control.classical:ClassicalStrategy",
            f"end_to_end = {NAME}.control.end_to_end:EndToEndStrategy",
            f"heuristic = {NAME}.control.hierarchical:HierarchicalStrategy",
            f"hierarchical = {NAME}.control.hierarchical:HierarchicalStrategy",
        ],
    },
    zip_safe=False,
)
