rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 18800003000
  files:
  - duration:
      nanoseconds: 18800003000
    message_count: 405
    path: outputs.mcap
    starting_time:
      nanoseconds_since_epoch: 1000
  message_count: 405
  relative_file_paths:
  - outputs.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 95
    topic_metadata:
      name: /skeletons
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 5\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/Skeletons
      type_description_hash: 
        RIHS01_347ed20a300fba30ee545b28999a6b7ac25c8688b777c675a9025316b360118b
  - message_count: 95
    topic_metadata:
      name: /reliability
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 5\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/Reliability
      type_description_hash: 
        RIHS01_e22df5ec4029dc5400f2b8c35e5ee3a4e1db852af8b6ef9f7536082f81f19b8b
  - message_count: 95
    topic_metadata:
      name: /postures
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 5\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/Postures
      type_description_hash: 
        RIHS01_9a26fda7bebe78a1499469a52fbd8aa64b5cb71f2eb842a7d157c0f566d18c16
  - message_count: 95
    topic_metadata:
      name: /identities
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 5\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/Identities
      type_description_hash: 
        RIHS01_a4507605e8dbac20a8402bd4513f715dd96e30ba97246cc5e333347bac9e0300
  - message_count: 4
    topic_metadata:
      name: /alerts
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/Alert
      type_description_hash: 
        RIHS01_b3a5ce23e7e8af95301316234fb60e945b8cc9c895fb574efaf2af7ce34e44bf
  - message_count: 21
    topic_metadata:
      name: /alerts/active
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: kinect_monitor_msgs/msg/ActiveAlerts
      type_description_hash: 
        RIHS01_16909dd3e879ff1942d13f45c1fca240627f4a977144646fae4c60054eb6b2a2
  version: 8
