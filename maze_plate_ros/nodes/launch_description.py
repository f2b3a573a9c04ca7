"""A graph as a launch description. Only the launch files import this."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.arguments import Argument, parse_arguments
from maze_plate_ros.nodes.graph import Graph, NodeSpec

Describe = Callable[[Mapping[str, str], str], Graph]


def _end_launch(spec: NodeSpec, event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    """Raising is the only way to give `ros2 launch` an exit status of 1."""
    if context.is_shutdown or not spec.ends_the_launch(event.returncode):
        return None
    if event.returncode:
        raise RuntimeError(f"{event.process_name} ended with status {event.returncode}")
    return Shutdown(reason=f"{event.process_name} ended")


def _nodes(context: LaunchContext, file: str, table: Mapping[str, Argument], describe: Describe) -> list[Node]:
    try:
        if Path(file).name in (Path(word).name for word in sys.argv):  # An including file has its own arguments.
            parse_arguments([word for word in context.argv if not word.startswith("launch-prefix")], table)
        graph = describe({name: context.launch_configurations[name] for name in table}, "python3")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    return [
        Node(
            package=spec.package,
            executable=spec.executable,
            namespace=graph.namespace,
            arguments=list(spec.arguments),
            parameters=[{name: ParameterValue(v, value_type=type(v)) for name, v in spec.parameters.items()}],
            remappings=list(spec.remappings),
            additional_env=graph.environment,
            output="screen",
            on_exit=partial(_end_launch, spec),
        )
        for spec in graph.nodes
    ]


def launch_description(file: str, table: Mapping[str, Argument], describe: Describe) -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value=argument.default, description=argument.help)
        for name, argument in table.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=_nodes, args=[file, table, describe])])
