# The objects found in one depth frame.

std_msgs/Header header  # the capture time and the camera's optical frame
ObjectCloud[] objects
