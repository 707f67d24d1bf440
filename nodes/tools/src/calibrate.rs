//! `akb calibrate`. It only watches: the operator guides the arm, and a pose is taken whenever it rests in a new one.

use std::path::Path;
use std::time::Duration;

use akb_arm::{ArmState, Panda, pose_error};
use akb_calibration::{Calibration, Mount, Sample, Sighting, default_path, printed_target, solve};
use akb_cli::args::tools::{CalibrateAction, CalibrateArgs, MountName};
use akb_cli::output::report;
use akb_node::convert::{self, nanoseconds};
use akb_node::{ArmClient, Inbox, IntrinsicsSubscriber, Node, topics};
use akb_vision::{Frame, decode_color};
use anyhow::{Context, Result, bail, ensure};
use nalgebra::Isometry3;
use r2r::sensor_msgs::msg::Image;
use serde_json::json;
use tokio::time::timeout;

/// The arm rests when no joint has moved this far for this long.
const REST_RAD: f64 = 0.0005;
const REST_S: f64 = 0.7;
/// A pose is new if it differs from each earlier one by either of these.
const NEW_M: f64 = 0.05;
const NEW_RAD: f64 = 0.17;
const FRAME_PATIENCE: Duration = Duration::from_secs(20);

pub fn run(args: &CalibrateArgs) -> Result<()> {
    let calibration = match &args.action {
        CalibrateAction { print: Some(path), .. } => {
            save_target(path)?;
            return report(&json!({ "target": path }), &args.output);
        }
        CalibrateAction { import: Some(path), .. } => Calibration::import_easy_handeye(path)?,
        CalibrateAction { camera, .. } => akb_node::run_to_end("calibrate", async |node, mut interrupt| {
            let mount = if matches!(camera, Some(MountName::Hand)) { Mount::Hand } else { Mount::Stand };
            interrupt.or(measure(&node, mount, args.poses.into())).await.context("interrupted: nothing was written")?
        })?,
    };
    let path = args.out.clone().unwrap_or_else(default_path);
    calibration.write(&path)?;
    let Calibration { mount, camera_frame, pose, residual } = calibration;
    let figures = json!({
        "calibration": path, "mount": mount, "camera_frame": camera_frame, "translation": pose.translation,
        "rotation_xyzw": pose.rotation, "residual": residual,
    });
    report(&figures, &args.output)
}

fn save_target(path: &Path) -> Result<()> {
    let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => printed_target().svg.into_bytes(),
        Some("png") => printed_target().png,
        _ => bail!("{} must end in .svg or .png", path.display()),
    };
    Ok(akb_files::write_atomically(path, bytes)?)
}

async fn measure(node: &Node, mount: Mount, poses: usize) -> Result<Calibration> {
    let (mut arm, mut camera) = (ArmClient::new(node)?, Camera::new(node)?);
    let (mut samples, mut camera_frame) = (Vec::<Sample>::new(), String::new());
    let mut missed_at = None;
    eprintln!("Guide the arm so that the camera sees the target, and let go. Vary the place, and tilt it every way.");
    while samples.len() < poses {
        let resting = wait_for_rest(&mut arm).await?;
        let hand = Panda::get().link_poses(&resting.joints, 0.0)[Panda::get().hand];
        if !samples.iter().all(|earlier| is_new(&earlier.hand, &hand)) {
            continue;
        }
        let frame;
        (frame, camera_frame) = camera.next_frame(node).await?;
        if has_moved(&resting, &arm.state().await?.0) {
            continue;
        }
        if let Some(sighting) = Sighting::find(&frame) {
            samples.push(Sample { hand, sighting });
            eprintln!("\x07Pose {} of {poses} is taken.", samples.len());
        } else if missed_at.replace(resting).is_none_or(|before| has_moved(&before, &resting)) {
            eprintln!("The target is not clear from here: show most of it, from 0.3 to 0.8 m, without glare.");
        }
    }
    Ok(solve(&samples, mount, &camera_frame)?)
}

async fn wait_for_rest(arm: &mut ArmClient) -> Result<ArmState> {
    let mut since = arm.state().await?.0;
    loop {
        let now = arm.state().await?.0;
        if has_moved(&since, &now) {
            since = now;
        } else if now.time_s - since.time_s > REST_S {
            return Ok(now);
        }
    }
}

fn has_moved(before: &ArmState, now: &ArmState) -> bool {
    (now.joints - before.joints).amax() > REST_RAD
}

fn is_new(earlier: &Isometry3<f64>, now: &Isometry3<f64>) -> bool {
    let (translation, rotation) = pose_error(earlier, now);
    translation.norm() > NEW_M || rotation.norm() > NEW_RAD
}

struct Camera {
    intrinsics: IntrinsicsSubscriber,
    depths: Inbox<Image>,
    colors: Inbox<Image>,
}

impl Camera {
    fn new(node: &Node) -> Result<Self> {
        let (depths, colors) = (node.newest(&topics::DEPTH)?, node.recent(&topics::COLOR, 4)?);
        Ok(Self { intrinsics: IntrinsicsSubscriber::new(node, false)?, depths, colors })
    }

    /// A frame that is captured after this call, and the name of its optical frame.
    async fn next_frame(&mut self, node: &Node) -> Result<(Frame, String)> {
        let start = nanoseconds(&node.now());
        let pair = async {
            loop {
                let depth = self.depths.next().await;
                if nanoseconds(&depth.header.stamp) >= start
                    && let Some(color) = self.colors.at(&depth.header.stamp, Duration::from_secs(1)).await
                {
                    return (depth, color);
                }
            }
        };
        let (depth, color) = (timeout(FRAME_PATIENCE, pair).await.ok())
            .with_context(|| format!("no fresh depth and colour with one stamp came on {}", topics::COLOR.name))?;
        ensure!(depth.header.frame_id == color.header.frame_id, "the depth is not aligned to the colour image");
        let frame = self.intrinsics.frame(&depth, Some(decode_color(convert::raw_image(&color))?)).await?;
        Ok((frame, depth.header.frame_id.clone()))
    }
}
