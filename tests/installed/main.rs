//! Tests of what `./akb` has installed, used as a researcher would use it. Run them with `./akb test`.

mod arm_faults;
mod calibration;
mod camera;
mod doctor;
mod entry_script;
mod harness;
mod kills;
mod lab;
mod launcher;
mod lift;
mod objects;
mod offline;
mod perception;
mod robot;
mod simulation;
mod twin;
