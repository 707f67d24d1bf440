//! Layers, Adam, checkpoints and off-policy learners on libtorch.
