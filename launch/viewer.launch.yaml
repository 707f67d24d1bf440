# RViz alone, for a graph that may run on other machines.
launch:
- include: {file: $(find-pkg-share akbnet)/launch/common.yaml}
- arg: {name: fixed_frame, default: panda_link0, description: The frame that RViz draws in}
- arg: {name: use_sim_time, default: "false", description: Follow /clock}

- node:
    pkg: rviz2
    exec: rviz2
    args: -d $(var share)/launch/akbnet.rviz -f $(var fixed_frame)
    param:
    - {name: use_sim_time, value: $(var use_sim_time)}
