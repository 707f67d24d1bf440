//! Tests of what `./akb` has installed, used as a researcher would use it. Run them with `./akb test`.

mod camera;
mod entry_script;
mod harness;
mod launcher;
mod perception;
