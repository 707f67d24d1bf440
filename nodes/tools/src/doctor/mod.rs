//! The part of `akb doctor` that needs ROS or the robot's protocol.

mod graph;
mod robot;

use akb_calibration::{Calibration, Mount, default_path};
use akb_cli::args::DoctorArgs;
use akb_cli::doctor::Finding;
use anyhow::Result;

pub fn examine(args: &DoctorArgs) -> Result<Vec<Finding>> {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.into());
    let (distro, domain) = (setting("ROS_DISTRO", "unknown"), setting("ROS_DOMAIN_ID", "0"));
    let ros = format!("{distro}, domain {domain}, discovery {}", setting("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET"));
    let mut findings =
        vec![Finding::new("ROS", ["humble", "jazzy"].contains(&&*distro), ros, "source Humble or Jazzy")];

    let heard = akb_node::run_to_end("doctor", async |node, _| graph::listen(&node).await)?;
    findings.extend(heard.findings);
    let calibration = Calibration::read(&args.calibration.clone().unwrap_or_else(default_path));
    findings.push(Finding::of("calibration", calibration.map(describe), "run `akb calibrate`, as docs/robot.md shows"));
    findings.extend(robot::examine(heard.arm, args.robot_ip.as_deref()));
    Ok(findings)
}

fn describe(calibration: Calibration) -> String {
    let mount = if calibration.mount == Mount::Hand { "the hand" } else { "a stand" };
    let quality = calibration
        .residual
        .map_or("imported".into(), |residual| format!("{:.1} mm off when it was made", residual.held_out_mm));
    format!("{} is on {mount}, {quality}", calibration.camera_frame)
}
