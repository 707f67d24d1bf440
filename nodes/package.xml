<?xml version="1.0"?>
<package format="3">
  <name>akbnet</name>
  <version>0.1.0</version>
  <description>Sees an articulated object with a depth camera, and opens it with a Franka Panda</description>
  <maintainer email="akbnet@example.org">The akbnet authors</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>rcl</depend>
  <depend>rcl_action</depend>

  <!-- r2r generates Rust for exactly these, so nested types need their package here too. -->
  <depend>akbnet_msgs</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>rosgraph_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend condition="$ROS_DISTRO != humble">service_msgs</depend>
  <depend>std_msgs</depend>
  <depend>std_srvs</depend>
  <depend>tf2_msgs</depend>
  <depend>visualization_msgs</depend>

  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_yaml</exec_depend>
  <exec_depend>rviz2</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
