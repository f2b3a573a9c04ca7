"""The physical rig. `maze_plate_ros.nodes.graph` describes the nodes and the arguments."""

from launch import LaunchDescription

from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS
from maze_plate_ros.nodes.graph import hardware_graph
from maze_plate_ros.nodes.launch_description import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(__file__, HARDWARE_ARGUMENTS, hardware_graph)
