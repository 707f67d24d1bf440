# All of a real robot's graph but the franka node: the camera, perception and the policy. See docs/machines.md.
launch:
- arg:
    name: calibration
    default: $(env HOME)/.config/akbnet/calibration.yaml
    description: Where the camera is, as `akb calibrate` wrote it. No goal is taken without it
- arg: {name: policy, default: tqc, description: "tqc, sac, scripted, or the path of a policy file"}
- arg: {name: camera, default: "true", description: "Open a RealSense. With false, another driver's topics are used"}
- arg: {name: fixed_frame, default: panda_link0, description: The frame that RViz draws in}

- include: {if: $(var camera), file: $(find-pkg-share akbnet)/launch/camera.launch.yaml}
- include: {unless: $(var camera), file: $(find-pkg-share akbnet)/launch/perception.launch.yaml}

- node:
    pkg: akbnet
    exec: policy
    output: screen
    param:
    - {name: policy, value: $(var policy), type: str}
    - {name: calibration, value: $(var calibration), type: str}
    - {name: device, value: $(var device), type: str}
