//! Frames in types, clouds, planes, solids and ray casting.
