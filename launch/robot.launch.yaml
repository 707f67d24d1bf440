# A real Panda and RealSense. Nothing moves until a goal comes: `akb manipulate`. See docs/robot.md.
launch:
- arg: {name: robot_ip, description: "The address of the robot's control box"}
- arg:
    name: calibration
    default: $(env HOME)/.config/akbnet/calibration.yaml
    description: Where the camera is, as `akb calibrate` wrote it. No goal is taken without it
- arg: {name: dry_run, default: "false", description: "Show each motion in RViz, and send nothing to the robot"}
- arg: {name: realtime, default: "true", description: Refuse to run without a real-time kernel and priority}
- arg: {name: policy, default: tqc, description: "tqc, sac, scripted, or the path of a policy file"}
- arg: {name: camera, default: "true", description: "Open a RealSense. With false, another driver's topics are used"}
- arg: {name: fixed_frame, default: panda_link0, description: The frame that RViz draws in}

- include: {if: $(var camera), file: $(find-pkg-share akbnet)/launch/camera.launch.yaml}
- include: {unless: $(var camera), file: $(find-pkg-share akbnet)/launch/perception.launch.yaml}

- node:
    pkg: akbnet
    exec: franka
    output: screen
    param:
    - from: $(var parameters)
    - {name: robot_ip, value: $(var robot_ip), type: str}
    - {name: dry_run, value: $(var dry_run)}
    - {name: realtime, value: $(var realtime)}
- node:
    pkg: akbnet
    exec: policy
    output: screen
    param:
    - {name: policy, value: $(var policy), type: str}
    - {name: calibration, value: $(var calibration), type: str}
