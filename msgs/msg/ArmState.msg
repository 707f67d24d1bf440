# frame_id is the robot's base, panda_link0.
std_msgs/Header header
# Seconds on the controller's own monotonic clock. A simulator that is short of CPU runs it slower than the wall's.
float64 controller_time
# Radians, from the base outwards.
float64[7] joints
# Of panda_hand_tcp.
geometry_msgs/Pose tool
geometry_msgs/Vector3 tool_velocity
# What the surroundings exert on the tool, in the base's axes. A real arm estimates it from its joint torques.
geometry_msgs/Wrench wrench
# Metres between the fingers.
float64 gripper_width
# The fingers have closed on something.
bool grasping

# The session that the arm follows, or else the last one that it stopped or refused.
uint64 session
bool following
# Why that session was stopped or refused.
string stop_cause
# What keeps the robot itself from moving, such as its stop button or a collision. Empty when it is ready.
string robot_fault
# What went wrong with the last command to the fingers.
string hand_fault
# Commands are shown on /akb/plan, and nothing is sent to the robot.
bool dry_run

# The corners of the box that the tool is kept in, and the height of the table.
geometry_msgs/Point workspace_min
geometry_msgs/Point workspace_max
float64 table_height
# Boxes that no moving link enters: x, y and z of two opposite corners, for each in turn.
float64[] keep_out
