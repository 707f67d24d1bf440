# What has really happened to the simulated object. It is for judging a trial: no node acts on it.

std_msgs/Header header
# Radians or metres, as are the next two.
float64 start_opening
float64 change
# The share of the change that came about while both fingers pressed on the moving part.
float64 change_in_grasp
# Metres.
float64 base_shift
# The change in the grasp is as large as the task asks.
bool success
