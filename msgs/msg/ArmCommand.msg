# Where the arm's compliant controller should go. Answer each ArmState with one: after 0.15 s without a fresh command
# the arm brakes and holds. See docs/safety.md.

# frame_id is the robot's base, panda_link0.
std_msgs/Header header
# A random number, not 0, chosen once for a whole motion. The arm follows one session at a time, and never again one
# that it has stopped.
uint64 session
# Copied from the newest ArmState. A command that was delayed or recorded is known by it, and ignored.
float64 controller_time

# Brake and hold now. Anyone may ask for this, and no other field is needed. Without a session it also ends a goal
# that has yet to move.
bool stop
# Open the fingers and go to the home pose, in place of following the fields below.
bool home

# Of panda_hand_tcp.
geometry_msgs/Pose tool
# Metres between the fingers, up to 0.08. Zero grasps.
float64 gripper_width
# Newtons with which a grasp presses, up to 70.
float64 grip_force
