"""What a bag of ours holds. Names are relative to the rig's namespace."""

from typing import NamedTuple

from rosbags.typesys import Stores, get_typestore

TYPES = get_typestore(Stores.ROS2_JAZZY)

RAW_IMAGE, IMAGE, ANNOTATED = "camera/image_raw", "camera/image_raw/compressed", "camera/annotated/compressed"


class Topic(NamedTuple):
    kind: str
    latched: bool = False


COPIED = {
    ANNOTATED: Topic("sensor_msgs/msg/CompressedImage"),
    "camera/camera_info": Topic("sensor_msgs/msg/CameraInfo"),
    "ball/state": Topic("nav_msgs/msg/Odometry"),
    "plate/command": Topic("sensor_msgs/msg/JointState"),
    "plate/pose": Topic("geometry_msgs/msg/PoseStamped"),
    "joint_states": Topic("sensor_msgs/msg/JointState"),
    "sim/ball_truth": Topic("nav_msgs/msg/Odometry"),
    "diagnostics": Topic("diagnostic_msgs/msg/DiagnosticArray"),
    "run/markers": Topic("visualization_msgs/msg/MarkerArray"),
    "quest/state": Topic("std_msgs/msg/String"),
    "run/status": Topic("std_msgs/msg/String", latched=True),
    "rig/description": Topic("std_msgs/msg/String", latched=True),
    "board/description": Topic("std_msgs/msg/String", latched=True),
    "board/markers": Topic("visualization_msgs/msg/MarkerArray", latched=True),
    "map": Topic("nav_msgs/msg/OccupancyGrid", latched=True),
    "value_map": Topic("nav_msgs/msg/OccupancyGrid", latched=True),
    "plan": Topic("nav_msgs/msg/Path", latched=True),
}
"""Stored as they arrive. What a user sends to the rig, such as goals and steering, is left out."""

MADE = {
    IMAGE: Topic("sensor_msgs/msg/CompressedImage"),
    "tf": Topic("tf2_msgs/msg/TFMessage"),
    "tf_static": Topic("tf2_msgs/msg/TFMessage", latched=True),
    "robot_description": Topic("std_msgs/msg/String", latched=True),
}
"""Made by the recorder, so that a bag plays in rviz2 even if it was recorded without a ROS install."""
