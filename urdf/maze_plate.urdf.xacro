<?xml version="1.0"?>
<!--
  The tilting plate. A gimbal frame rolls about x on the base, and the plate pitches about y inside it.
  The plate, the markers and the camera's height all follow from the largest playing area that the plate takes.
  That is the board's own size, unless plate_width_m and plate_height_m fix it.
-->
<robot name="maze_plate" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="board_width" default="0.2"/>
  <xacro:arg name="board_height" default="0.2"/>
  <xacro:arg name="plate_width_m" default="0"/>
  <xacro:arg name="plate_height_m" default="0"/>
  <!-- How far the markers' white borders stand off the rim. -->
  <xacro:arg name="marker_offset_m" default="0"/>
  <xacro:arg name="max_tilt_deg" default="10"/>
  <xacro:arg name="max_rate_deg_s" default="100"/>
  <!-- The camera's focal length over its image width. The image is 4:3. -->
  <xacro:arg name="focal_ratio" default="1.1"/>

  <xacro:property name="board_width" value="$(arg board_width)"/>
  <xacro:property name="board_height" value="$(arg board_height)"/>
  <xacro:property name="plate_width" value="$(arg plate_width_m)"/>
  <xacro:property name="plate_height" value="$(arg plate_height_m)"/>
  <xacro:property name="marker_offset" value="$(arg marker_offset_m)"/>
  <xacro:property name="built" value="${plate_width > 0}"/>
  <xacro:property name="width" value="${plate_width if built else board_width}"/>
  <xacro:property name="height" value="${plate_height if built else board_height}"/>
  <xacro:property name="focal_ratio" value="$(arg focal_ratio)"/>
  <xacro:property name="max_tilt_deg" value="$(arg max_tilt_deg)"/>
  <xacro:property name="max_rate_deg_s" value="$(arg max_rate_deg_s)"/>
  <xacro:property name="max_tilt" value="${radians(max_tilt_deg)}"/>

  <xacro:property name="rim" value="0.004"/>
  <xacro:property name="thickness" value="0.006"/>

  <!-- A plate of fixed size is one to build: it has a lip to hold the maze, stiffer bars and room for linkages. -->
  <xacro:property name="lip" value="${0.006 if built else 0}"/>
  <xacro:property name="bar" value="${0.01 if built else 0.008}"/>
  <xacro:property name="depth" value="${0.02 if built else bar}"/>
  <xacro:property name="gap" value="${0.012 if built else 0.004}"/>
  <xacro:property name="mast" value="${0.02 if built else bar}"/>
  <xacro:property name="headroom" value="${0.06 if built else 0.03}"/>

  <!-- Markers sit left and right of the board, where a 4:3 image has room. Each has a white border. -->
  <xacro:property name="marker" value="${max(0.016, 0.1 * width, 0.1 * height)}"/>
  <xacro:property name="marker_pad" value="${1.5 * marker}"/>
  <xacro:property name="marker_x" value="${width / 2 + rim + marker_offset + marker_pad / 2}"/>
  <xacro:property name="marker_y" value="${max(height / 2 + rim - marker_pad / 2, marker_pad / 2)}"/>
  <xacro:property name="half_x" value="${marker_x + marker_pad / 2}"/>
  <xacro:property name="half_y" value="${marker_y + marker_pad / 2}"/>

  <xacro:property name="frame_x" value="${half_x + gap + bar / 2}"/>
  <xacro:property name="frame_y" value="${half_y + lip + gap + bar / 2}"/>
  <xacro:property name="post_x" value="${frame_x + gap + bar}"/>
  <xacro:property name="swing" value="${(half_x + half_y) * sin(max_tilt)}"/>
  <!-- The pitch servo hangs from the front of the gimbal and swings with it. -->
  <xacro:property name="servo_swing" value="${(frame_y + 0.04) * sin(max_tilt) + 0.06 if built else 0}"/>
  <xacro:property name="pivot_z" value="${max(swing + 0.02, servo_swing)}"/>
  <xacro:property name="camera_z"
                  value="${pivot_z + swing + thickness + focal_ratio * max(half_x * 2, half_y * 8 / 3)}"/>
  <xacro:property name="mast_y" value="${frame_y + 0.03}"/>

  <material name="grey"><color rgba="0.3 0.32 0.35 1"/></material>
  <material name="orange"><color rgba="0.9 0.45 0.1 1"/></material>
  <material name="wood"><color rgba="0.94 0.89 0.77 1"/></material>
  <material name="black"><color rgba="0.05 0.05 0.05 1"/></material>

  <xacro:macro name="box" params="name size colour at:='0 0 0'">
    <visual name="${name}">
      <origin xyz="${at}"/>
      <geometry><box size="${size}"/></geometry>
      <material name="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="mass" params="kg">
    <inertial>
      <mass value="${kg}"/>
      <inertia ixx="${kg * (half_y * half_y + bar * bar) / 3}" iyy="${kg * (half_x * half_x + bar * bar) / 3}"
               izz="${kg * (half_x * half_x + half_y * half_y) / 3}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <xacro:macro name="fix" params="child parent at:='0 0 0' turn:='0 0 0'">
    <joint name="${child}_mount" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${at}" rpy="${turn}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="hinge" params="name child parent axis z">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="0 0 ${z}"/>
      <axis xyz="${axis}"/>
      <limit lower="${-max_tilt}" upper="${max_tilt}" velocity="${radians(max_rate_deg_s)}" effort="2"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="corner_marker" params="id x y">
    <link name="marker_${id}">
      <xacro:box name="marker" size="${marker} ${marker} 0.0002" colour="black"/>
    </link>
    <xacro:fix child="marker_${id}" parent="plate" at="${x * marker_x} ${y * marker_y} ${thickness / 2}"/>
  </xacro:macro>

  <link name="base">
    <xacro:box name="slab" colour="grey"
               size="${2 * post_x + bar} ${2 * mast_y + bar} ${depth}" at="0 0 ${-depth / 2}"/>
    <xacro:box name="right_post" colour="grey"
               size="${bar} 0.03 ${pivot_z + bar}" at="${post_x} 0 ${(pivot_z + bar) / 2}"/>
    <xacro:box name="left_post" colour="grey"
               size="${bar} 0.03 ${pivot_z + bar}" at="${-post_x} 0 ${(pivot_z + bar) / 2}"/>
    <xacro:box name="mast" colour="grey"
               size="${mast} ${mast} ${camera_z + headroom}" at="0 ${mast_y} ${camera_z / 2 + headroom / 2}"/>
    <xacro:box name="arm" colour="grey"
               size="${mast} ${mast_y} ${mast}" at="0 ${mast_y / 2} ${camera_z + headroom - mast / 2}"/>
  </link>

  <link name="gimbal">
    <xacro:mass kg="0.1"/>
    <xacro:box name="back_bar" size="${2 * frame_x + bar} ${bar} ${depth}" at="0 ${frame_y} 0" colour="orange"/>
    <xacro:box name="front_bar" size="${2 * frame_x + bar} ${bar} ${depth}" at="0 ${-frame_y} 0" colour="orange"/>
    <xacro:box name="right_bar" size="${bar} ${2 * frame_y + bar} ${depth}" at="${frame_x} 0 0" colour="orange"/>
    <xacro:box name="left_bar" size="${bar} ${2 * frame_y + bar} ${depth}" at="${-frame_x} 0 0" colour="orange"/>
  </link>
  <xacro:hinge name="roll" child="gimbal" parent="base" axis="1 0 0" z="${pivot_z}"/>

  <link name="plate">
    <xacro:mass kg="0.4"/>
    <xacro:box name="plate" size="${2 * half_x} ${2 * (half_y + lip)} ${thickness}" colour="wood"/>
    <collision>
      <geometry><box size="${2 * half_x} ${2 * (half_y + lip)} ${thickness}"/></geometry>
    </collision>
  </link>
  <xacro:hinge name="pitch" child="plate" parent="gimbal" axis="0 1 0" z="0"/>

  <!-- The lower left corner of the playing area, on the floor. A board is centred on the plate. -->
  <link name="board"/>
  <xacro:fix child="board" parent="plate" at="${-board_width / 2} ${-board_height / 2} ${thickness / 2}"/>

  <!-- Where the board is when the plate is level. rviz2 puts a clicked goal on its fixed frame's z = 0. -->
  <link name="level_board"/>
  <xacro:fix child="level_board" parent="base" at="${-board_width / 2} ${-board_height / 2} ${pivot_z + thickness / 2}"/>

  <!-- ArUco 4x4 markers, upright, numbered anticlockwise from the board's origin. -->
  <xacro:corner_marker id="0" x="-1" y="-1"/>
  <xacro:corner_marker id="1" x="1" y="-1"/>
  <xacro:corner_marker id="2" x="1" y="1"/>
  <xacro:corner_marker id="3" x="-1" y="1"/>

  <!-- The camera looks straight down with the board's y at the top of the image. -->
  <link name="camera">
    <xacro:box name="camera" size="0.02 0.06 0.025" at="-0.012 0 0" colour="black"/>
  </link>
  <xacro:fix child="camera" parent="base" at="0 0 ${camera_z}" turn="0 ${pi / 2} ${pi / 2}"/>
  <link name="camera_optical"/>
  <xacro:fix child="camera_optical" parent="camera" turn="${-pi / 2} 0 ${-pi / 2}"/>
</robot>
