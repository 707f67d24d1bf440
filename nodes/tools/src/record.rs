//! `akb record`, and which topics go into any recording.

use std::path::Path;
use std::time::{Duration, SystemTime};

use akb_cli::args::tools::RecordArgs;
use akb_cli::output::report;
use akb_node::{Node, Recorder, topics};
use anyhow::{Result, ensure};
use serde_json::json;

/// Between the images of a demo or a trial. At a camera's own rate they would fill 100 MB a second.
pub const SPARSE: Duration = Duration::from_millis(200);

pub fn run(args: &RecordArgs) -> Result<()> {
    let now_s = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let path = args.path.clone().unwrap_or_else(|| format!("recording-{now_s}.mcap").into());
    ensure!(!path.exists(), "{} exists already", path.display());
    let totals = akb_node::run_to_end("record", async |node, mut interrupt| {
        let recorder =
            start(&node, &path, args.image_rate.map_or(Duration::ZERO, |rate| Duration::from_secs(1) / rate))?;
        eprintln!("akb: recording to {}. Ctrl-C ends it.", path.display());
        interrupt.or(tokio::time::sleep(Duration::from_secs(args.seconds.unwrap_or(u32::MAX).into()))).await;
        recorder.finish().await
    })?;
    report(&json!({ "recording": path, "messages": totals }), &args.output)?;
    ensure!(!totals.is_empty(), "nothing was heard: is a graph running, in this ROS domain?");
    Ok(())
}

/// The camera, the results and the arm: enough to watch the run in RViz, and to perceive it again.
pub fn start(node: &Node, path: &Path, image_period: Duration) -> Result<Recorder> {
    let mut recorder = Recorder::create(node, path)?;
    macro_rules! record {
        ($period:expr; $($topic:ident),*) => { $(recorder.record(&topics::$topic, $period)?;)* };
    }
    record!(image_period; DEPTH, COLOR, POINTS);
    record!(Duration::ZERO; DEPTH_INFO, COLOR_INFO, ARTICULATION, PHYSICS, MARKERS, PLAN, DIAGNOSTICS);
    record!(Duration::ZERO; ARM_COMMAND, ARM_STATE, WRENCH, JOINT_STATES, TF, TF_STATIC, ROBOT_DESCRIPTION, SIM_TRUTH);
    Ok(recorder)
}
