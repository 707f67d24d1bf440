use std::path::Path;
use std::time::{Duration, Instant};

use akb_perception::{PhysicsEstimator, PoseEstimator, ShapeEstimator};
use akb_twin::{Photo, Twin};
use akb_vision::{Frame, PreprocessConfig, find_objects};
use anyhow::{Context, Result};
use serde::Serialize;

const TIME: Duration = Duration::from_secs(3);

/// Medians, for the most confident object.
#[derive(Serialize)]
pub struct TwinTimes {
    /// The shape network.
    pub shape_ms: f64,
    /// From the frame to the saved URDF.
    pub twin_ms: f64,
}

/// The twin is saved in `folder`, again and again.
pub fn bench(
    frame: &Frame,
    models: (&PoseEstimator, &PhysicsEstimator, &ShapeEstimator),
    folder: &Path,
) -> Result<TwinTimes> {
    let ((pose, physics, shape), began, mut times) = (models, Instant::now(), [Vec::new(), Vec::new()]);
    while began.elapsed() < TIME {
        let start = Instant::now();
        let clouds = find_objects(frame, &PreprocessConfig::default())?;
        let object = pose.estimate(&clouds).into_iter().next().context("the frame shows no object")?;
        let (physics, posed) = (physics.with_intervals(&object.estimate, &object.features)?, Instant::now());
        let reconstruction = shape.reconstruct(&object.estimate, &clouds);
        times[0].push(posed.elapsed().as_secs_f64());
        Twin::new(1, &reconstruction, &physics, Photo::of(frame)).write(folder, "camera_optical")?;
        times[1].push(start.elapsed().as_secs_f64());
    }
    let [shape_ms, twin_ms] = times.map(|mut times| 1e3 * crate::median(&mut times));
    Ok(TwinTimes { shape_ms, twin_ms })
}
