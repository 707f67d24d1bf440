# The parts and joints of the objects in one depth frame. An empty scene has no objects.

std_msgs/Header header  # the capture time and the camera's optical frame
ArticulatedObject[] objects
