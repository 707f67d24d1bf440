# Where the arm's compliant controller should go. Repeat it at 25 Hz: after 0.15 s of silence the arm brakes and holds.

# frame_id is the robot's base, panda_link0.
std_msgs/Header header
# Brake and hold now. The other fields are then ignored.
bool stop
# Of panda_hand_tcp.
geometry_msgs/Pose tool
# Metres between the fingers, up to 0.08.
float64 gripper_width
# Newtons with which the fingers press on what stops them, up to 70.
float64 grip_force
