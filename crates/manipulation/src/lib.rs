//! From an estimate and the arm's state to the arm's next command.
