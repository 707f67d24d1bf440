use std::hint::black_box;
use std::time::{Duration, Instant};

use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_vision::{DepthImage, Frame, Intrinsics, PreprocessConfig, RawImage, find_objects};
use anyhow::{Context, Result};
use serde::Serialize;
use tch::Device;

use super::{OwnData, PoseTask, PoseTraining};
use crate::median;
use crate::scenes::Stage;
use crate::supervised::{Task, take_step, use_one_thread_per_operation};

const FRAME_TIME: Duration = Duration::from_secs(3);
const TRAIN_TIME: Duration = Duration::from_secs(5);

/// Medians. Nothing is carried from one frame to the next.
#[derive(Serialize)]
pub struct FrameTimes {
    pub objects: usize,
    /// From the camera's 16-bit image to the objects' clouds.
    pub preprocess_ms: f64,
    /// The network and the solver.
    pub pose_ms: f64,
    /// Both, and the physics.
    pub frame_ms: f64,
}

/// Five objects on a table, through a RealSense's lens.
pub fn generated_frame() -> Result<Frame> {
    Ok(Stage::busy_table(0).shoot(true, &mut akb_geometry::seeded(0, 0)).context("the scene is empty")?.frame)
}

pub fn frame(frame: &Frame, pose: &PoseEstimator, physics: &PhysicsEstimator) -> Result<FrameTimes> {
    let data: Vec<_> = frame.depth().millimeters().into_iter().flat_map(u16::to_le_bytes).collect();
    let Intrinsics { width, height, .. } = *frame.intrinsics();
    let raw = RawImage { encoding: "16UC1", width, height, step: 2 * width, big_endian: false, data: &data };
    let (began, mut times, mut objects) = (Instant::now(), Vec::new(), 0);
    while began.elapsed() < FRAME_TIME {
        let start = Instant::now();
        let clouds = find_objects(
            &Frame::new(DepthImage::decode(raw)?, *frame.intrinsics(), None)?,
            &PreprocessConfig::default(),
        )?;
        let preprocessed = start.elapsed();
        let perceived = pose.estimate(&clouds);
        let posed = start.elapsed();
        for one in &perceived {
            black_box(physics.estimate(&one.estimate, &one.features)?);
        }
        times.push([preprocessed, posed - preprocessed, start.elapsed()]);
        objects = perceived.len();
    }
    let [preprocess_ms, pose_ms, frame_ms] = [0, 1, 2]
        .map(|stage| median(&mut times.iter().map(|time| time[stage].as_secs_f64() * 1e3).collect::<Vec<_>>()));
    Ok(FrameTimes { objects, preprocess_ms, pose_ms, frame_ms })
}

/// Samples a second, with the rendering of their scenes.
pub fn train(config: &PoseTraining) -> Result<f64> {
    use_one_thread_per_operation();
    // A small pool, because filling it happens once in a training and is not what is timed.
    let mut task = PoseTask::new(&PoseTraining { pool: 1000, ..config.clone() }, OwnData::default(), Device::Cpu)?;
    let mut adam = config.schedule.optimizer(task.parameters());
    take_step(&mut task, &mut adam, 0, 1e-4)?;
    let (began, mut steps) = (Instant::now(), 0);
    while began.elapsed() < TRAIN_TIME {
        steps += 1;
        take_step(&mut task, &mut adam, steps, 1e-4)?;
    }
    Ok(steps as f64 * config.schedule.batch as f64 / began.elapsed().as_secs_f64())
}
