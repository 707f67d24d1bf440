<?xml version="1.0"?>
<!--
  The Franka Emika Panda with its hand. Joint frames and limits are Franka's published figures, and the names are
  those of its ROS packages. Masses are rounded and inertias approximate. The visual primitives stand for the body
  everywhere: in RViz, in the simulator's contacts and images, and in clearance checks.
-->
<robot name="panda">
  <material name="white"><color rgba="0.93 0.93 0.93 1"/></material>
  <material name="dark"><color rgba="0.2 0.2 0.22 1"/></material>

  <link name="panda_link0">
    <inertial>
      <origin xyz="-0.04 0 0.05"/><mass value="0.63"/>
      <inertia ixx="0.003" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.045 0 0.03"/><geometry><box size="0.21 0.17 0.06"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0.065"/><geometry><cylinder radius="0.072" length="0.13"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0.1365"/><geometry><cylinder radius="0.06" length="0.013"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="panda_joint1" type="revolute">
    <parent link="panda_link0"/><child link="panda_link1"/><origin xyz="0 0 0.333" rpy="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" effort="87" velocity="2.175"/>
  </joint>
  <link name="panda_link1">
    <inertial>
      <origin xyz="0 -0.03 -0.07"/><mass value="4.97"/>
      <inertia ixx="0.03" iyy="0.03" izz="0.009" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.095"/><geometry><cylinder radius="0.057" length="0.19"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 -0.042 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.058" length="0.076"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 -0.075 0"/><geometry><sphere radius="0.056"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.06" length="0.008"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="panda_joint2" type="revolute">
    <parent link="panda_link1"/><child link="panda_link2"/><origin xyz="0 0 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.7628" upper="1.7628" effort="87" velocity="2.175"/>
  </joint>
  <link name="panda_link2">
    <inertial>
      <origin xyz="0 -0.03 0"/><mass value="0.65"/>
      <inertia ixx="0.008" iyy="0.028" izz="0.026" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.042"/><geometry><cylinder radius="0.058" length="0.076"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0.075"/><geometry><sphere radius="0.056"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 -0.0935 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.056" length="0.187"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 -0.192 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.057" length="0.01"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="panda_joint3" type="revolute">
    <parent link="panda_link2"/><child link="panda_link3"/><origin xyz="0 -0.316 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" effort="87" velocity="2.175"/>
  </joint>
  <link name="panda_link3">
    <inertial>
      <origin xyz="0.03 0.04 -0.07"/><mass value="3.23"/>
      <inertia ixx="0.037" iyy="0.036" izz="0.011" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.0895"/><geometry><cylinder radius="0.055" length="0.059"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 -0.06"/><geometry><sphere radius="0.055"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.0413 0.025 -0.03" rpy="0 1.0144 0.5449"/><geometry><cylinder radius="0.05" length="0.1136"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.0825 0.032 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.055" length="0.056"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.0825 0.058 0"/><geometry><sphere radius="0.054"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_joint4" type="revolute">
    <parent link="panda_link3"/><child link="panda_link4"/><origin xyz="0.0825 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0718" upper="-0.0698" effort="87" velocity="2.175"/>
  </joint>
  <link name="panda_link4">
    <inertial>
      <origin xyz="-0.05 0.1 0.03"/><mass value="3.59"/>
      <inertia ixx="0.026" iyy="0.02" izz="0.028" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><cylinder radius="0.057" length="0.008"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.032"/><geometry><cylinder radius="0.055" length="0.056"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0.058"/><geometry><sphere radius="0.054"/></geometry><material name="white"/></visual>
    <visual><origin xyz="-0.0413 0.03 0.025" rpy="0 2.0265 2.5128"/><geometry><cylinder radius="0.05" length="0.1136"/></geometry><material name="white"/></visual>
    <visual><origin xyz="-0.0825 0.06 0"/><geometry><sphere radius="0.055"/></geometry><material name="white"/></visual>
    <visual><origin xyz="-0.0825 0.089 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.055" length="0.058"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_joint5" type="revolute">
    <parent link="panda_link4"/><child link="panda_link5"/><origin xyz="-0.0825 0.384 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" effort="12" velocity="2.61"/>
  </joint>
  <link name="panda_link5">
    <inertial>
      <origin xyz="-0.01 0.04 -0.04"/><mass value="1.23"/>
      <inertia ixx="0.036" iyy="0.029" izz="0.009" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.261"/><geometry><cylinder radius="0.056" length="0.01"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.223"/><geometry><cylinder radius="0.054" length="0.066"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 -0.19"/><geometry><sphere radius="0.054"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0.047 -0.1" rpy="0 0.3709 1.5708"/><geometry><cylinder radius="0.04" length="0.1931"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0.056 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.05" length="0.052"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0.08 0"/><geometry><sphere radius="0.049"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_joint6" type="revolute">
    <parent link="panda_link5"/><child link="panda_link6"/><origin xyz="0 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.0175" upper="3.7525" effort="12" velocity="2.61"/>
  </joint>
  <link name="panda_link6">
    <inertial>
      <origin xyz="0.06 -0.01 -0.01"/><mass value="1.67"/>
      <inertia ixx="0.002" iyy="0.004" izz="0.005" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.025"/><geometry><cylinder radius="0.051" length="0.01"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.0125"/><geometry><cylinder radius="0.048" length="0.065"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.044 0.005 0.005"/><geometry><box size="0.088 0.08 0.07"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.088 0.0125 0" rpy="0 1.5708 1.5708"/><geometry><cylinder radius="0.044" length="0.125"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_joint7" type="revolute">
    <parent link="panda_link6"/><child link="panda_link7"/><origin xyz="0.088 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" effort="12" velocity="2.61"/>
  </joint>
  <link name="panda_link7">
    <inertial>
      <origin xyz="0.01 0 0.06"/><mass value="0.74"/>
      <inertia ixx="0.013" iyy="0.01" izz="0.005" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.055"/><geometry><cylinder radius="0.045" length="0.01"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.0835"/><geometry><cylinder radius="0.043" length="0.047"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.04 0.04 0.083" rpy="0 0 0.7854"/><geometry><box size="0.07 0.05 0.026"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_joint8" type="fixed">
    <parent link="panda_link7"/><child link="panda_link8"/><origin xyz="0 0 0.107" rpy="0 0 0"/>
  </joint>
  <link name="panda_link8"/>

  <joint name="panda_hand_joint" type="fixed">
    <parent link="panda_link8"/><child link="panda_hand"/><origin xyz="0 0 0" rpy="0 0 -0.7853981634"/>
  </joint>
  <link name="panda_hand">
    <inertial>
      <origin xyz="-0.01 0 0.03"/><mass value="0.73"/>
      <inertia ixx="0.001" iyy="0.0025" izz="0.0017" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.033"/><geometry><box size="0.056 0.204 0.066"/></geometry><material name="white"/></visual>
  </link>

  <joint name="panda_hand_tcp_joint" type="fixed">
    <parent link="panda_hand"/><child link="panda_hand_tcp"/><origin xyz="0 0 0.1034" rpy="0 0 0"/>
  </joint>
  <link name="panda_hand_tcp"/>

  <joint name="panda_finger_joint1" type="prismatic">
    <parent link="panda_hand"/><child link="panda_leftfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.04" effort="70" velocity="0.05"/>
  </joint>
  <link name="panda_leftfinger">
    <inertial>
      <origin xyz="0 0.013 0.022"/><mass value="0.015"/>
      <inertia ixx="5e-6" iyy="5e-6" izz="1e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.016 0.018"/><geometry><box size="0.02 0.016 0.036"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0.0075 0.045"/><geometry><box size="0.018 0.015 0.018"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="panda_finger_joint2" type="prismatic">
    <parent link="panda_hand"/><child link="panda_rightfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.04" effort="70" velocity="0.05"/>
    <mimic joint="panda_finger_joint1"/>
  </joint>
  <link name="panda_rightfinger">
    <inertial>
      <origin xyz="0 -0.013 0.022"/><mass value="0.015"/>
      <inertia ixx="5e-6" iyy="5e-6" izz="1e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.016 0.018"/><geometry><box size="0.02 0.016 0.036"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 -0.0075 0.045"/><geometry><box size="0.018 0.015 0.018"/></geometry><material name="dark"/></visual>
  </link>
</robot>
