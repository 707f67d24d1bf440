//! The Panda: kinematics, controller limits and the safety filter.
