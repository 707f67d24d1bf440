# Mass, inertia and friction for the Articulation that has the same header.

std_msgs/Header header
ObjectPhysics[] objects  # in the order of the Articulation's objects
