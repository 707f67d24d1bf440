# Perception on a recording. Only its images are played, so it can never command an arm.
launch:
- arg: {name: path, description: "An MCAP, a rosbag2 folder, a RealSense .bag or a frame folder"}
- arg: {name: loop, default: "true", description: Start again at the end}
- arg: {name: recorded_topic, default: "", description: "The depth topic to play, if the MCAP has several"}

- include:
    file: $(find-pkg-share akbnet)/launch/perception.launch.yaml
    arg: [{name: reliable, value: "true"}]

- node:
    pkg: akbnet
    exec: camera
    output: screen
    param:
    - from: $(var parameters)
    - {name: path, value: $(var path), type: str}
    - {name: loop, value: $(var loop)}
    - {name: recorded_topic, value: $(var recorded_topic), type: str}
