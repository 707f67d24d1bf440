//! From an object's cloud to its parts, joints and physics.
