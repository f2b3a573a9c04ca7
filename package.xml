<?xml version="1.0"?>
<package format="3">
  <name>maze_plate_ros</name>
  <version>0.1.0</version>
  <description>A tilting plate that rolls a ball through any maze: OpenCV, A* and a PPO policy.</description>
  <maintainer email="maintainers@maze-plate-ros.invalid">The maze_plate_ros maintainers</maintainer>
  <license>MIT</license>

  <!-- The Python libraries come from pip: see setup.py and docs/install.md. -->
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>compressed_image_transport</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
