# The whole graph, with a simulated Panda and camera. Nothing moves until a goal comes: `akb manipulate`.
launch:
- arg:
    name: task
    default: opening
    description: A lid or a door, or a drawer
    choice: [{value: opening}, {value: pulling}]
- arg: {name: seed, default: "0", description: "Chooses the object, its place and the camera's noise"}
- arg:
    name: split
    default: test
    description: No network was trained on the test objects
    choice: [{value: test}, {value: train}]
- arg:
    name: camera
    default: stand
    description: On the wrist, the arm starts where it sees the object
    choice: [{value: stand}, {value: wrist}]
- arg: {name: clamped, default: "false", description: "Fixes the object's base to the table"}
- arg: {name: fps, default: "12.5", description: "The camera's frames a second, up to 50"}
- arg: {name: policy, default: tqc, description: "tqc, sac, scripted, or the path of a policy file"}

- include:
    file: $(find-pkg-share akbnet)/launch/perception.launch.yaml
    arg: [{name: reliable, value: "true"}, {name: fixed_frame, value: panda_link0}]

- node:
    pkg: akbnet
    exec: sim
    output: screen
    param:
    - from: $(var parameters)
    - {name: task, value: $(var task), type: str}
    - {name: seed, value: $(var seed)}
    - {name: split, value: $(var split), type: str}
    - {name: camera, value: $(var camera), type: str}
    - {name: clamped, value: $(var clamped)}
    - {name: fps, value: $(var fps)}
- node:
    pkg: akbnet
    exec: policy
    output: screen
    param:
    - {name: policy, value: $(var policy), type: str}
    - {name: device, value: $(var device), type: str}
