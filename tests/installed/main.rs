//! Tests of what `./akb` has installed, used as a researcher would use it. Run them with `./akb test`.

mod arm_faults;
mod calibration;
mod camera;
mod doctor;
mod entry_script;
mod fuzz;
mod harness;
mod host;
mod kills;
mod lab;
mod launcher;
mod lift;
mod machines;
mod objects;
mod offline;
mod perception;
mod release;
mod robot;
mod simulation;
mod twin;
