# A real Panda and RealSense on one machine. Nothing moves until a goal comes: `akb manipulate`. See docs/robot.md.
launch:
- arg: {name: robot_ip, description: "The address of the robot's control box"}

- include: {file: $(find-pkg-share akbnet)/launch/workstation.launch.yaml}
- include:
    file: $(find-pkg-share akbnet)/launch/arm.launch.yaml
    arg: [{name: robot_ip, value: $(var robot_ip)}]
