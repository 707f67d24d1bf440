//! The part of `akb doctor` that needs libtorch.

use akb_cli::doctor::Finding;
use akb_experiments::pose::bench;
use akb_learn::Device;
use akb_manipulation::Policy;
use akb_vision::{PreprocessConfig, find_objects};
use anyhow::{Context, Result};

use crate::models;

pub fn examine() -> Vec<Finding> {
    akb_learn::prepare_runtime(1);
    let remedy = "restore models/ from the repository. After `akb train pose`, train the physics again too";
    vec![Finding::of("models", try_the_shipped_models(), remedy)]
}

fn try_the_shipped_models() -> Result<&'static str> {
    let (pose, physics) = (models::pose(None, Device::Cpu)?, models::physics(None, Device::Cpu)?);
    let objects = pose.estimate(&find_objects(&bench::generated_frame()?, &PreprocessConfig::default())?);
    let object = objects.first().context("the pose network finds nothing in a generated frame")?;
    physics.estimate(&object.estimate, &object.features)?;
    models::shape(None, Device::Cpu)?;
    Policy::named("tqc", Device::Cpu)?;
    Ok("the shipped pose, shape, physics and policy weights load and fit together")
}
