# Parts, joints and physics from camera topics that something else publishes, such as realsense-ros.
launch:
- include: {file: $(find-pkg-share akbnet)/launch/common.yaml}
- arg:
    name: depth_topic
    default: /camera/camera/aligned_depth_to_color/image_raw
    description: Depth images, in 16UC1 millimetres or 32FC1 metres
- arg:
    name: info_topic
    default: /camera/camera/aligned_depth_to_color/camera_info
    description: The intrinsics of the depth images
- arg:
    name: color_topic
    default: /camera/camera/color/image_raw
    description: Colour images aligned to the depth, for the overlay and a twin's colours
- arg:
    name: cloud_topic
    default: /akb/input_points
    description: Point clouds in a camera's optical frame, for a camera that gives no depth images
- arg:
    name: reliable
    default: "false"
    description: Have lost images sent again. A best-effort camera is then not heard
- arg: {name: box, default: "", description: "Look only inside x0,y0,x1,y1, in pixels"}
- arg: {name: pose_model, default: "", description: Weights to use instead of the shipped pose network}
- arg: {name: physics_model, default: "", description: Weights to use instead of the shipped physics network}
- arg: {name: shape_model, default: "", description: Weights to use instead of the shipped shape network}
- arg: {name: device, default: cpu, description: Where the networks run, choice: [{value: cpu}, {value: cuda}]}
- arg: {name: use_sim_time, default: "false", description: Follow /clock}
- arg: {name: rviz, default: "false", description: Start RViz too}
- arg: {name: fixed_frame, default: camera_link, description: The frame that RViz draws in}

- node:
    pkg: akbnet
    exec: preprocess
    output: screen
    param:
    - from: $(var parameters)
    - {name: use_sim_time, value: $(var use_sim_time)}
    - {name: reliable, value: $(var reliable)}
    - {name: box, value: $(var box), type: str}
    remap:
    - {from: /camera/camera/aligned_depth_to_color/image_raw, to: $(var depth_topic)}
    - {from: /camera/camera/aligned_depth_to_color/camera_info, to: $(var info_topic)}
    - {from: /akb/input_points, to: $(var cloud_topic)}
- node:
    pkg: akbnet
    exec: pose
    output: screen
    param:
    - from: $(var parameters)
    - {name: use_sim_time, value: $(var use_sim_time)}
    - {name: model, value: $(var pose_model), type: str}
    - {name: device, value: $(var device), type: str}
- node:
    pkg: akbnet
    exec: physics
    output: screen
    param:
    - from: $(var parameters)
    - {name: use_sim_time, value: $(var use_sim_time)}
    - {name: model, value: $(var physics_model), type: str}
    - {name: device, value: $(var device), type: str}
- node:
    pkg: akbnet
    exec: twin
    output: screen
    param:
    - from: $(var parameters)
    - {name: use_sim_time, value: $(var use_sim_time)}
    - {name: model, value: $(var shape_model), type: str}
    - {name: device, value: $(var device), type: str}
    remap:
    - {from: /camera/camera/aligned_depth_to_color/camera_info, to: $(var info_topic)}
    - {from: /camera/camera/color/image_raw, to: $(var color_topic)}
- node:
    pkg: akbnet
    exec: overlay
    output: screen
    param:
    - from: $(var parameters)
    - {name: use_sim_time, value: $(var use_sim_time)}
    - {name: reliable, value: $(var reliable)}
    remap:
    - {from: /camera/camera/aligned_depth_to_color/image_raw, to: $(var depth_topic)}
    - {from: /camera/camera/aligned_depth_to_color/camera_info, to: $(var info_topic)}
    - {from: /camera/camera/color/image_raw, to: $(var color_topic)}
- include: {if: $(var rviz), file: $(var share)/launch/viewer.launch.yaml}
