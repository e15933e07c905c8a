rosbag2_bagfile_information:
  version: 9
  storage_identifier: mcap
  duration:
    nanoseconds: 4540000000
  starting_time:
    nanoseconds_since_epoch: 0
  message_count: 698
  topics_with_message_count:
  - topic_metadata:
      name: /session/manifest
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /internal/latch
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 226
  - topic_metadata:
      name: /session/snapshot
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 3
  - topic_metadata:
      name: /session/summary
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /clock
      type: rosgraph_msgs/msg/Clock
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_692f7a66e93a3c83e71765d033b60349ba68023a8c689a79e48078bcb5c58564
    message_count: 228
  - topic_metadata:
      name: /tf_static
      type: tf2_msgs/msg/TFMessage
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
    message_count: 1
  - topic_metadata:
      name: /object_names
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /diagnostics
      type: diagnostic_msgs/msg/DiagnosticArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e
    message_count: 41
  - topic_metadata:
      name: /session/status
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 29
  - topic_metadata:
      name: /session/events
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 3
  - topic_metadata:
      name: /rov/robot_description
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 1
        reliability: reliable
        durability: transient_local
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /tf
      type: tf2_msgs/msg/TFMessage
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
    message_count: 11
  - topic_metadata:
      name: /session/sticks
      type: sensor_msgs/msg/JointState
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
    message_count: 7
  - topic_metadata:
      name: /rov/navigation/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 11
  - topic_metadata:
      name: /rov/navigation/altitude
      type: sensor_msgs/msg/Range
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_b42b62562e93cbfe9d42b82fe5994dfa3d63d7d5c90a317981703f7388adff3a
    message_count: 24
  - topic_metadata:
      name: /rov/lamps/state
      type: sensor_msgs/msg/JointState
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
    message_count: 24
  - topic_metadata:
      name: /rov/ground_truth/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 11
  - topic_metadata:
      name: /rov/ground_truth/accel
      type: geometry_msgs/msg/AccelStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_ef1df9eabae0a708cc049a061ebcddc4e2a5f745730100ba680e086a9698b165
    message_count: 11
  - topic_metadata:
      name: /rov/joint_states
      type: sensor_msgs/msg/JointState
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
    message_count: 11
  - topic_metadata:
      name: /rov/thrusters/state
      type: sensor_msgs/msg/JointState
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
    message_count: 11
  - topic_metadata:
      name: /rov/forces/thrust
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  - topic_metadata:
      name: /rov/forces/drag
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  - topic_metadata:
      name: /rov/forces/buoyancy
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  - topic_metadata:
      name: /rov/forces/weight
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  - topic_metadata:
      name: /rov/forces/added_mass
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  - topic_metadata:
      name: /rov/forces/contact
      type: geometry_msgs/msg/WrenchStamped
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 100
        reliability: reliable
        durability: volatile
        deadline:
          sec: 9223372036
          nsec: 854775807
        lifespan:
          sec: 9223372036
          nsec: 854775807
        liveliness: automatic
        liveliness_lease_duration:
          sec: 9223372036
          nsec: 854775807
        avoid_ros_namespace_conventions: false
      type_description_hash: 
        RIHS01_8dc3deaf06b2ab281f9f9a742a8961c328ca7cec16e3fd6586d3a5c83fa78f77
    message_count: 7
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - rewound_0.mcap
  files:
  - path: rewound_0.mcap
    duration:
      nanoseconds: 4540000000
    starting_time:
      nanoseconds_since_epoch: 0
    message_count: 698
  custom_data:
    rov_sim_version: 0.2.0
  ros_distro: kilted
