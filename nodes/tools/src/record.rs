//! Which topics go into a recording.

use std::path::Path;

use akb_node::{Node, Recorder, topics};
use anyhow::Result;

/// The camera, the results and the arm: enough to watch the run in RViz, and to perceive it again.
pub fn start(node: &Node, path: &Path) -> Result<Recorder> {
    let mut recorder = Recorder::create(node, path)?;
    macro_rules! record {
        ($($topic:ident),*) => { $(recorder.record(&topics::$topic)?;)* };
    }
    record!(DEPTH, DEPTH_INFO, COLOR, COLOR_INFO, ARTICULATION, PHYSICS, MARKERS, POINTS);
    record!(ARM_STATE, JOINT_STATES, TF, TF_STATIC, ROBOT_DESCRIPTION, DIAGNOSTICS);
    Ok(recorder)
}
