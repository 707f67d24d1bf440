//! The preprocess node: each depth image becomes one cloud for each object in it.

mod arrivals;
mod robot;

use std::process::ExitCode;

use akb_node::convert::ToMessage;
use akb_node::{IntrinsicsSubscriber, Node, topics};
use akb_vision::{PreprocessConfig, find_objects};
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
    let output = node.publisher(&topics::CLOUDS)?;
    let mut intrinsics = IntrinsicsSubscriber::new(&node, settings.reliable)?;
    let mut depths = node.newest(&topics::DEPTH.reliable_if(settings.reliable))?;
    let mut arrivals = Arrivals::new(settings.reliable);
    loop {
        tokio::select! {
            depth = depths.next() => {
                config.robot = robot.body(&depth.header).await.unwrap_or_default();
                let outcome = intrinsics.frame(&depth, None).await.and_then(|frame| {
                    let objects = find_objects(&frame, &config)?.to_message();
                    Ok(output.publish(&ObjectClouds { header: depth.header.clone(), objects })?)
                });
                node.report(outcome);
            }
            _ = arrivals.timer.tick() => arrivals.check(&node, depths.received(), intrinsics.received()),
        }
    }
}
