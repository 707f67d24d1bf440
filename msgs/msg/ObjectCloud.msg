# The visible surface of one object, without the plane that it stands on.

float32[] points  # x, y, z of each point in turn, in metres
geometry_msgs/Vector3 support_normal  # unit, from the plane towards the object
geometry_msgs/Point support_point  # any point of the plane
uint32[4] bbox  # x0, y0, x1, y1 in pixels; x1 and y1 are exclusive
bool faint  # so low or small that it may be the table's noise
