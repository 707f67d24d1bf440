//! The `akb` command: its arguments, where its programs are installed, and its launcher. Links nothing native.

pub mod args;
pub mod install;
pub mod launch;
