# Perception on a RealSense that is plugged into this machine.
launch:
- arg: {name: serial, default: "", description: "The camera's serial number, if there is more than one"}
- arg: {name: width, default: "1280", description: Of both the depth and the colour stream}
- arg: {name: height, default: "720", description: Of both the depth and the colour stream}
- arg: {name: fps, default: "30", description: Frames a second}

- include:
    file: $(find-pkg-share akbnet)/launch/perception.launch.yaml
    arg: [{name: reliable, value: "true"}]

- node:
    pkg: akbnet
    exec: camera
    output: screen
    param:
    - from: $(var parameters)
    - {name: serial, value: $(var serial), type: str}
    - {name: width, value: $(var width)}
    - {name: height, value: $(var height)}
    - {name: fps, value: $(var fps)}
