//! The physics node: each estimated part gets a mass, an inertia and a friction.

use std::process::ExitCode;

use akb_geometry::Camera;
use akb_node::convert::{self, FromMessage, ToMessage};
use akb_node::{ModelSettings, Node, topics};
use akb_objects::Estimate;
use akb_perception::PhysicsEstimator;
use anyhow::Result;
use r2r::akbnet_msgs::msg::{ArticulatedObject, Articulation, ObjectPhysics, Physics};

fn main() -> ExitCode {
    akb_node::run("physics", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: ModelSettings = node.parameters()?;
    akb_learn::prepare_runtime(settings.threads.get().into());
    let device = akb_learn::choose_device(settings.device.is_cuda())?;
    let estimator = PhysicsEstimator::load(&settings.weights(&node, "physics.safetensors")?, device)?;
    let output = node.publisher(&topics::PHYSICS)?;

    let physics_of = |object: &ArticulatedObject| {
        let parts =
            estimator.with_intervals(&Estimate::<Camera>::from_message(object)?, &convert::part_features(object))?;
        Ok(ObjectPhysics { parts: parts.to_message() })
    };
    let process = |Articulation { header, objects }: &Articulation| {
        let objects = objects.iter().map(physics_of).collect::<Result<_>>()?;
        Ok(output.publish(&Physics { header: header.clone(), objects })?)
    };
    let mut articulations = node.newest(&topics::ARTICULATION)?;
    loop {
        node.report(process(&*articulations.next().await));
    }
}
