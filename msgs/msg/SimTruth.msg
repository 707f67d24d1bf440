# What has really happened to the simulated object. It is for judging a trial: no node acts on it.

std_msgs/Header header
# These three are of the joint that the scene is about, in the unit "rad" or "m".
float64 start
float64 opening
float64 goal
string unit
# Metres.
float64 base_shift
# The fingers pinch the part.
bool held
# The opening is within 10 % of the joint's range from the goal, and the base has moved less than 3 cm.
bool success
