# A rigid part, as an oriented box.

string name
geometry_msgs/Pose pose  # of the box's centre
geometry_msgs/Vector3 size  # full extents along the pose's axes, in metres
float32[] features  # the pose network's description of the part, from which its physics is estimated
