"""The simulated rig. `maze_plate_ros.nodes.graph` describes the nodes and the arguments."""

from launch import LaunchDescription

from maze_plate_ros.nodes.arguments import SIM_ARGUMENTS
from maze_plate_ros.nodes.graph import sim_graph
from maze_plate_ros.nodes.launch_description import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(__file__, SIM_ARGUMENTS, sim_graph)
