use std::path::{Path, PathBuf};

use akb_cli::args::offline::ModelArgs;
use akb_perception::{PhysicsEstimator, PoseEstimator, ShapeEstimator};
use anyhow::Result;

/// `given`, or else the shipped file of that name.
pub fn file(given: Option<&Path>, name: &str) -> PathBuf {
    given.map_or_else(|| akb_files::shipped_model(name), Path::to_path_buf)
}

pub fn pose(given: Option<&Path>) -> Result<PoseEstimator> {
    Ok(PoseEstimator::load(&file(given, "pose.safetensors"))?)
}

pub fn physics(given: Option<&Path>) -> Result<PhysicsEstimator> {
    Ok(PhysicsEstimator::load(&file(given, "physics.safetensors"))?)
}

pub fn shape(given: Option<&Path>) -> Result<ShapeEstimator> {
    Ok(ShapeEstimator::load(&file(given, "shape.safetensors"))?)
}

pub fn both(given: &ModelArgs) -> Result<(PoseEstimator, PhysicsEstimator)> {
    Ok((pose(given.pose.as_deref())?, physics(given.physics.as_deref())?))
}
