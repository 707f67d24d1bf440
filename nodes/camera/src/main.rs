//! The camera node: a RealSense or a recording, on the topics of realsense-ros.

mod clock;
mod live;
mod realsense;
mod recording;

use std::f64::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use akb_node::tf::{Broadcaster, CAMERA_FRAME, Link};
use akb_node::{CameraPublisher, Node, convert, topics};
use akb_vision::{Frame, bag};
use anyhow::{Result, ensure};
use nalgebra::{Isometry3, Translation3, UnitQuaternion};
use r2r::std_msgs::msg::Header;
use serde::{Deserialize, Serialize};

const BODY_FRAME: &str = "camera_link";

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// A recording to play. Without one, a RealSense is opened.
    path: Option<PathBuf>,
    r#loop: bool,
    recorded_topic: String,
    /// How often a recording of one frame is repeated, in Hz.
    still_rate: f64,
    serial: String,
    width: u16,
    height: u16,
    fps: u16,
    /// Turn it off when something else places the optical frame itself: a frame has only one parent.
    publish_tf: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: None,
            r#loop: true,
            recorded_topic: String::new(),
            still_rate: 5.0,
            serial: String::new(),
            width: 1280,
            height: 720,
            fps: 30,
            publish_tf: true,
        }
    }
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|command| command == "doctor") {
        return akb_cli::exit_code(realsense::examine().and_then(|findings| akb_cli::doctor::hand_in(&findings)));
    }
    akb_node::run("camera", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: Settings = node.parameters()?;
    ensure!((0.01..=1000.0).contains(&settings.still_rate), "still_rate must be between 0.01 and 1000 Hz");
    // Some recordings are stamped with the present. This tells the policy node not to act on them.
    let announcement = settings.path.as_ref().map(|_| node.publisher(&topics::RECORDING)).transpose()?;
    let mut output = Output::new(&node, settings.publish_tf)?;
    let Some(path) = &settings.path else { return realsense::stream(&node, &settings, &mut output).await };

    let data = path.display().to_string();
    announcement.as_ref().map(|topic| topic.publish(&r2r::std_msgs::msg::String { data })).transpose()?;
    let is_folder = fs_err::metadata(path)?.is_dir();
    if !settings.r#loop {
        output.wait_for_listener().await?;
    }
    if path.extension().is_some_and(|extension| extension == "bag") && !is_folder {
        realsense::play(path, settings.r#loop, &mut output).await?;
    } else if is_folder && !bag::is_bag(path) {
        recording::play_frame_folder(&node, path, &settings, &mut output).await?;
    } else {
        recording::play_bag(&node, path, &settings, &mut output).await?;
    }
    node.info(format_args!("{} has ended", path.display()));
    // A publisher that goes away takes its undelivered messages with it.
    tokio::time::sleep(Duration::from_secs(1)).await;
    Ok(())
}

struct Output {
    node: Node,
    images: CameraPublisher,
    tf: Option<Broadcaster>,
    optical_frame: String,
}

impl Output {
    fn new(node: &Node, publish_tf: bool) -> Result<Self> {
        let tf = publish_tf.then(|| Broadcaster::new(node)).transpose()?;
        Ok(Self { node: node.clone(), images: CameraPublisher::new(node)?, tf, optical_frame: String::new() })
    }

    /// So that a recording that plays once is not over before the other nodes have found this one.
    async fn wait_for_listener(&self) -> Result<()> {
        self.images.wait_for_depth_subscriber().await?;
        tokio::time::sleep(Duration::from_secs(2)).await;
        Ok(())
    }

    fn publish(&mut self, header: &Header, frame: &Frame) -> Result<()> {
        if let Some(tf) = self.tf.as_ref().filter(|_| self.optical_frame != header.frame_id) {
            tf.publish_static([Link { parent: BODY_FRAME, child: &header.frame_id, pose: optical_in_body() }])?;
            self.optical_frame.clone_from(&header.frame_id);
        }
        self.images.publish(header, frame)
    }
}

impl live::Sink for Output {
    fn now(&self) -> i64 {
        convert::nanoseconds(&self.node.now())
    }

    fn take(&mut self, frame: Result<(i64, Frame)>) {
        let outcome = frame
            .and_then(|(stamp, frame)| self.publish(&convert::header(convert::stamp(stamp), CAMERA_FRAME), &frame));
        self.node.report(outcome);
    }

    fn warn(&mut self, problem: String) {
        self.node.warn(problem);
    }
}

/// A body's x is forward and its z up. An optical frame's z is forward and its y down.
fn optical_in_body() -> Isometry3<f64> {
    Isometry3::from_parts(Translation3::identity(), UnitQuaternion::from_euler_angles(-FRAC_PI_2, 0.0, -FRAC_PI_2))
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn optical_frame() {
        assert!((optical_in_body() * Vector3::z() - Vector3::x()).norm() < 1e-12);
        assert!((optical_in_body() * Vector3::y() + Vector3::z()).norm() < 1e-12);
    }
}
