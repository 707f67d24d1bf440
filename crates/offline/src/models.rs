use std::path::{Path, PathBuf};

use akb_cli::args::offline::{DeviceName, ModelArgs};
use akb_learn::Device;
use akb_perception::{PhysicsEstimator, PoseEstimator, ShapeEstimator};
use anyhow::Result;

pub fn device(name: DeviceName) -> Result<Device> {
    Ok(akb_learn::choose_device(name == DeviceName::Cuda)?)
}

/// `given`, or else the shipped file of that name.
pub fn file(given: Option<&Path>, name: &str) -> PathBuf {
    given.map_or_else(|| akb_files::shipped_model(name), Path::to_path_buf)
}

pub fn pose(given: Option<&Path>, device: Device) -> Result<PoseEstimator> {
    Ok(PoseEstimator::load(&file(given, "pose.safetensors"), device)?)
}

pub fn physics(given: Option<&Path>, device: Device) -> Result<PhysicsEstimator> {
    Ok(PhysicsEstimator::load(&file(given, "physics.safetensors"), device)?)
}

pub fn shape(given: Option<&Path>, device: Device) -> Result<ShapeEstimator> {
    Ok(ShapeEstimator::load(&file(given, "shape.safetensors"), device)?)
}

pub fn both(given: &ModelArgs) -> Result<(PoseEstimator, PhysicsEstimator)> {
    let device = device(given.device)?;
    Ok((pose(given.pose.as_deref(), device)?, physics(given.physics.as_deref(), device)?))
}
