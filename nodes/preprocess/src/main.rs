//! The preprocess node: each depth image, or camera's cloud, becomes one cloud for each object in it.

mod arrivals;
mod robot;

use std::process::ExitCode;

use akb_geometry::Cloud;
use akb_node::convert::{self, FromMessage, ToMessage};
use akb_node::{IntrinsicsSubscriber, Node, topics};
use akb_vision::{Frame, FrameError, PreprocessConfig, find_objects, readings};
use anyhow::{Result, anyhow, ensure};
use r2r::akbnet_msgs::msg::ObjectClouds;
use serde::{Deserialize, Serialize};

use self::arrivals::Arrivals;
use self::robot::Robot;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    reliable: bool,
    /// x0,y0,x1,y1, or empty for the whole image.
    r#box: String,
    max_depth: f32,
    max_object_size: f32,
    max_objects: usize,
}

impl Default for Settings {
    fn default() -> Self {
        let PreprocessConfig { max_depth, max_object_size, max_objects, .. } = PreprocessConfig::default();
        Self { reliable: false, r#box: String::new(), max_depth, max_object_size, max_objects }
    }
}

impl Settings {
    fn config(&self) -> Result<PreprocessConfig> {
        let Self { max_depth, max_object_size, max_objects, .. } = *self;
        let are_positive = max_depth > 0.0 && max_object_size > 0.0 && max_objects > 0;
        ensure!(are_positive, "max_depth, max_object_size and max_objects must be positive");
        let region =
            (!self.r#box.is_empty()).then(|| self.r#box.parse()).transpose().map_err(|cause: String| anyhow!(cause))?;
        Ok(PreprocessConfig { region, max_depth, max_object_size, max_objects, robot: Vec::new() })
    }
}

fn main() -> ExitCode {
    akb_node::run("preprocess", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: Settings = node.parameters()?;
    let (mut config, robot) = (settings.config()?, Robot::new(&node)?);
    let (output, all_readings) = (node.publisher(&topics::CLOUDS)?, node.publisher(&topics::READINGS)?);
    let mut intrinsics = IntrinsicsSubscriber::new(&node, settings.reliable)?;
    let mut depths = node.newest(&topics::DEPTH.reliable_if(settings.reliable))?;
    let mut arrivals = Arrivals::new(settings.reliable);
    let mut clouds = node.newest(&topics::INPUT_POINTS.reliable_if(settings.reliable))?;
    loop {
        let (header, frame) = tokio::select! {
            depth = depths.next() => (depth.header.clone(), intrinsics.frame(&depth, None).await),
            cloud = clouds.next() => (cloud.header.clone(), Cloud::from_message(&*cloud).and_then(|cloud| Ok(Frame::of_cloud(&cloud)?))),
            _ = arrivals.timer.tick() => {
                arrivals.check(&node, depths.received() + clouds.received(), intrinsics.received());
                continue;
            }
        };
        config.robot = robot.body(&header).await.unwrap_or_default();
        // A camera that is too near to something sees nothing, and those who watch the stream must know that it lives.
        if frame.as_ref().is_err_and(|error| matches!(error.downcast_ref(), Some(FrameError::NoDepth))) {
            node.report(
                output.publish(&ObjectClouds { objects: Vec::new(), header: header.clone() }).map_err(Into::into),
            );
        }
        let publish = |frame| {
            output.publish(&ObjectClouds {
                objects: find_objects(&frame, &config)?.to_message(),
                header: header.clone(),
            })?;
            if all_readings.get_inter_process_subscription_count()? > 0 {
                all_readings.publish(&convert::colored_cloud(
                    &header,
                    readings(&frame).iter().map(|point| (point, [200; 3])),
                ))?;
            }
            Ok(())
        };
        node.report(frame.and_then(publish));
    }
}
