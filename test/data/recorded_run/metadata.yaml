rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  starting_time: {nanoseconds_since_epoch: 1798915823389818446}
  duration: {nanoseconds: 2073164941}
  message_count: 245
  topics_with_message_count:
  - topic_metadata: {name: /rig/description, type: std_msgs/msg/String, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18}
    message_count: 1
  - topic_metadata: {name: /board/description, type: std_msgs/msg/String, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18}
    message_count: 1
  - topic_metadata: {name: /tf_static, type: tf2_msgs/msg/TFMessage, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087}
    message_count: 1
  - topic_metadata: {name: /plan, type: nav_msgs/msg/Path, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b}
    message_count: 1
  - topic_metadata: {name: /run/status, type: std_msgs/msg/String, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18}
    message_count: 3
  - topic_metadata: {name: /diagnostics, type: diagnostic_msgs/msg/DiagnosticArray,
      serialization_format: cdr, offered_qos_profiles: "- avoid_ros_namespace_conventions:
        false\n  deadline: {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability:
        2\n  history: 1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness:
        1\n  liveliness_lease_duration: {nsec: 854775807, sec: 9223372036}\n  reliability:
        1", type_description_hash: RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e}
    message_count: 10
  - topic_metadata: {name: /plate/command, type: sensor_msgs/msg/JointState, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e}
    message_count: 29
  - topic_metadata: {name: /camera/camera_info, type: sensor_msgs/msg/CameraInfo,
      serialization_format: cdr, offered_qos_profiles: "- avoid_ros_namespace_conventions:
        false\n  deadline: {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability:
        2\n  history: 1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness:
        1\n  liveliness_lease_duration: {nsec: 854775807, sec: 9223372036}\n  reliability:
        1", type_description_hash: RIHS01_b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275}
    message_count: 30
  - topic_metadata: {name: /joint_states, type: sensor_msgs/msg/JointState, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e}
    message_count: 30
  - topic_metadata: {name: /sim/ball_truth, type: nav_msgs/msg/Odometry, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0}
    message_count: 30
  - topic_metadata: {name: /camera/image_raw/compressed, type: sensor_msgs/msg/CompressedImage,
      serialization_format: cdr, offered_qos_profiles: "- avoid_ros_namespace_conventions:
        false\n  deadline: {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability:
        2\n  history: 1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness:
        1\n  liveliness_lease_duration: {nsec: 854775807, sec: 9223372036}\n  reliability:
        1", type_description_hash: RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a}
    message_count: 28
  - topic_metadata: {name: /ball/state, type: nav_msgs/msg/Odometry, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0}
    message_count: 27
  - topic_metadata: {name: /plate/pose, type: geometry_msgs/msg/PoseStamped, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8}
    message_count: 27
  - topic_metadata: {name: /tf, type: tf2_msgs/msg/TFMessage, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087}
    message_count: 15
  - topic_metadata: {name: /map, type: nav_msgs/msg/OccupancyGrid, serialization_format: cdr,
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1", type_description_hash: RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7}
    message_count: 1
  - topic_metadata: {name: /board/markers, type: visualization_msgs/msg/MarkerArray,
      serialization_format: cdr, offered_qos_profiles: "- avoid_ros_namespace_conventions:
        false\n  deadline: {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability:
        1\n  history: 1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness:
        1\n  liveliness_lease_duration: {nsec: 854775807, sec: 9223372036}\n  reliability:
        1", type_description_hash: RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf}
    message_count: 1
  - topic_metadata: {name: /run/markers, type: visualization_msgs/msg/MarkerArray,
      serialization_format: cdr, offered_qos_profiles: "- avoid_ros_namespace_conventions:
        false\n  deadline: {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability:
        2\n  history: 1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness:
        1\n  liveliness_lease_duration: {nsec: 854775807, sec: 9223372036}\n  reliability:
        1", type_description_hash: RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf}
    message_count: 10
  compression_format: ''
  compression_mode: ''
  relative_file_paths: [run_0.mcap]
  files:
  - path: run_0.mcap
    starting_time: {nanoseconds_since_epoch: 1798915823389818446}
    duration: {nanoseconds: 2073164941}
    message_count: 245
  custom_data: {maze_plate_format: '1'}
  ros_distro: jazzy
