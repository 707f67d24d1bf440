# The nodes' parameters that have no launch argument. Each line shows the default; to change one, copy this file and
# pass it as parameters:=FILE.
/akb/camera:
  ros__parameters:
    still_rate: 5.0  # Hz at which a recording of one frame repeats
    publish_tf: true  # camera_link to the optical frame; false if a calibration places the optical frame itself
/akb/preprocess:
  ros__parameters:
    max_depth: 2.0  # m; readings beyond it are ignored
    max_object_size: 0.9  # m; anything with a longer diagonal is furniture, a person or the robot
    max_objects: 16
/akb/pose:
  ros__parameters:
    threads: 1
/akb/physics:
  ros__parameters:
    threads: 1
/akb/overlay:
  ros__parameters:
    max_rate: 10.0  # Hz
