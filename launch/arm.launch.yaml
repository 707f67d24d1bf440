# The franka node alone, for the real-time machine that is cabled to the robot. See docs/machines.md.
launch:
- include: {file: $(find-pkg-share akbnet)/launch/common.yaml}
- arg: {name: robot_ip, description: "The address of the robot's control box"}
- arg: {name: dry_run, default: "false", description: "Show each motion in RViz, and send nothing to the robot"}
- arg: {name: realtime, default: "true", description: Refuse to run without a real-time kernel and priority}

- node:
    pkg: akbnet
    exec: franka
    output: screen
    param:
    - from: $(var parameters)
    - {name: robot_ip, value: $(var robot_ip), type: str}
    - {name: dry_run, value: $(var dry_run)}
    - {name: realtime, value: $(var realtime)}
