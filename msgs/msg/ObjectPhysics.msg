PartPhysics[] parts  # in the order of the ArticulatedObject's parts
