//! Depth frames, their files and bags, support planes and object clouds.
