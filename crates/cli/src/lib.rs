//! The akb command: its arguments and its launcher.
