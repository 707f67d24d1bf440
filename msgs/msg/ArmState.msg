# frame_id is the robot's base, panda_link0.
std_msgs/Header header
# Seconds on the controller's own monotonic clock. A simulator that is short of CPU runs it slower than the wall's.
float64 controller_time
# Radians, from the base outwards.
float64[7] joints
# Of panda_hand_tcp.
geometry_msgs/Pose tool
geometry_msgs/Vector3 tool_velocity
# Metres between the fingers.
float64 gripper_width
# The fingers have closed on something.
bool grasping
# The arm follows a command, rather than holding its pose.
bool following
# Why the last command was rejected; empty if it was accepted.
string fault
