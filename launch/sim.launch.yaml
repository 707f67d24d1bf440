# The whole graph, with a simulated Panda and camera. Nothing moves until a goal comes: `akb manipulate`.
launch:
- arg:
    name: task
    default: opening
    description: A box with a lid, or a drawer
    choice: [{value: opening}, {value: pulling}]
- arg: {name: seed, default: "0", description: "Chooses the object, its place and the camera's noise"}
- arg:
    name: split
    default: test
    description: No network was trained on the test objects
    choice: [{value: test}, {value: train}]
- arg: {name: policy, default: tqc, description: "tqc, scripted, or the path of a policy file"}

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
- node:
    pkg: akbnet
    exec: policy
    output: screen
    param:
    - {name: policy, value: $(var policy), type: str}
