# A joint between two parts of an object.

uint8 FIXED=0
uint8 PRISMATIC=1
uint8 REVOLUTE=2
uint8 SCREW=3

uint8 kind
uint32 parent  # an index into the object's parts
uint32 child
geometry_msgs/Vector3 axis  # unit; moving along it, or a right-handed turn about it, opens the joint
geometry_msgs/Point point  # on the axis
float64 opening  # from closed, in metres if prismatic and otherwise in radians
