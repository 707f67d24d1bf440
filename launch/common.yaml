# What every launch file begins with.
launch:
- let: {name: share, value: $(find-pkg-share akbnet)}
- arg: {name: parameters, default: $(var share)/launch/parameters.yaml, description: A ROS parameter file}
- arg:
    name: peers
    default: $(env ROS_STATIC_PEERS '')
    description: The addresses of the other machines of this graph, parted by semicolons

- set_env: {name: ROS_STATIC_PEERS, value: $(var peers)}
- set_env:
    name: FASTRTPS_DEFAULT_PROFILES_FILE
    value: $(env FASTRTPS_DEFAULT_PROFILES_FILE $(var share)/launch/fastdds.xml)
