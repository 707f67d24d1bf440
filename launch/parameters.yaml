# The nodes' parameters that have no launch argument. Each line shows the default; to change one, copy this file and
# pass it as parameters:=FILE.
/akb/camera:
  ros__parameters:
    still_rate: 5.0  # Hz at which a recording of one frame repeats
    publish_tf: true  # camera_link to the optical frame; false if something else places the optical frame
/akb/preprocess:
  ros__parameters:
    max_depth: 2.0  # m; readings beyond it are ignored
    max_object_size: 1.1  # m; anything with a longer diagonal is furniture, a person or the robot
    max_objects: 16
/akb/pose:
  ros__parameters:
    threads: 1
/akb/physics:
  ros__parameters:
    threads: 1
/akb/twin:
  ros__parameters:
    threads: 1
/akb/overlay:
  ros__parameters:
    max_rate: 10.0  # Hz
/akb/franka:
  ros__parameters:
    collision_force: 40.0  # N at which the robot's own reflex stops it
    limits:  # /akb/sim takes the same
      workspace:
        min: [0.2, -0.6, 0.02]  # m in panda_link0; the tool stays in this box
        max: [0.8, 0.6, 0.8]
        table_height: 0.0
        # keep_out: [0.3, 0.3, 0.0, 0.4, 0.4, 1.0]  # two opposite corners of each box that the arm stays out of
      table_clearance: 0.005  # m between the arm and the table or a keep-out box
      speed: 0.3  # m/s; it can only be lowered
      angular_speed: 0.5  # rad/s; likewise
      force: 30.0  # N on the tool, above which the arm stops
