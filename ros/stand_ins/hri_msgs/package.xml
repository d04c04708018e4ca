<?xml version="1.0"?>
<package format="3">
  <name>hri_msgs</name>
  <version>0.1.0</version>
  <description>Three messages of REP 155, for the ROS wheels, which lack them. Never built beside a real ROS installation.</description>
  <maintainer email="maintainers@users.noreply.kinectmonitor.example">kinect_monitor maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <depend>std_msgs</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
