use std::path::Path;

use akb_cli::args::offline::EstimateArgs;
use akb_cli::output::{print, report};
use akb_geometry::{Camera, Cloud, Transform};
use akb_perception::{PhysicsEstimator, PoseEstimator, Tracked, Tracker};
use akb_vision::bag::{Bag, RecordedFrame, is_bag};
use akb_vision::{Frame, ObjectCloud, PreprocessConfig, find_objects, write_png};
use anyhow::{Context, Error, Result, bail, ensure};
use serde_json::{Value, json};

use crate::seen::Seen;
use crate::twins;

struct Pipeline {
    config: PreprocessConfig,
    pose: PoseEstimator,
    physics: PhysicsEstimator,
    tracker: Tracker,
    /// Of the last frame.
    clouds: Vec<ObjectCloud>,
}

pub fn run(args: &EstimateArgs) -> Result<()> {
    let (input, is_cloud) = (&args.input, akb_meshes::is_cloud(&args.input));
    let region = args.region.as_deref().map(str::parse).transpose().map_err(Error::msg::<String>)?;
    ensure!(region.is_none() || !is_cloud, "a cloud has no pixels for --box to choose from: crop the cloud");
    ensure!(args.viewpoint.is_empty() || is_cloud, "--viewpoint is only for clouds");
    akb_learn::prepare_runtime(1);
    let (pose, physics) = crate::models::both(&args.models)?;
    let mut pipeline = Pipeline {
        config: PreprocessConfig { region, ..Default::default() },
        pose,
        physics,
        tracker: Tracker::default(),
        clouds: Vec::new(),
    };
    if is_bag(input) {
        return recording(&mut pipeline, args);
    }
    let (frame, camera) = match args.overlay.as_ref().or(args.twin.urdf.as_ref()) {
        _ if is_cloud => cloud_frame(input, &args.viewpoint)?,
        Some(_) => (Frame::read_folder(input)?, None),
        None => (Frame::read_folder_without_color(input)?, None),
    };
    let mut objects = pipeline.objects(&frame, 0.0)?;
    draw(args, &frame, &objects)?;
    twins::make(args, &mut objects, (&frame, &pipeline.clouds), camera)?;
    if let Some(camera) = camera {
        objects.iter_mut().for_each(|object| object.estimate = object.estimate.transformed(&camera));
    }
    if args.output.json {
        report(&document(frame_name(camera), &objects), &args.output)
    } else {
        print(&text(&objects))
    }
}

/// Of the results, given the camera's pose in a cloud's frame.
pub fn frame_name(camera: Option<Transform<Camera, Camera>>) -> &'static str {
    if camera.is_some() { "cloud" } else { "camera_optical" }
}

impl Pipeline {
    fn objects(&mut self, frame: &Frame, time_s: f64) -> Result<Vec<Seen>> {
        self.clouds = find_objects(frame, &self.config)?;
        let tracked = self.tracker.update(time_s, self.clouds.clone(), &self.pose);
        let seen = |Tracked { id, object }| {
            let physics = self.physics.with_intervals(&object.estimate, &object.features)?;
            Ok(Seen { id, physics, bbox: object.cloud.bbox, estimate: object.estimate, urdf: None })
        };
        tracked.into_iter().map(seen).collect()
    }
}

/// It goes on past a bad frame, and fails at the end.
fn recording(pipeline: &mut Pipeline, args: &EstimateArgs) -> Result<()> {
    let (mut frames, mut last, mut faults) = (Vec::new(), None, Vec::new());
    let spinner = akb_report::progress_count("frames");
    for recorded in spinner.wrap_iter(Bag::open(&args.input, None)?) {
        let RecordedFrame { stamp, frame, .. } = match recorded {
            Ok(recorded) => recorded,
            Err(fault) => {
                faults.push(fault);
                continue;
            }
        };
        let objects = pipeline.objects(&frame, stamp as f64 * 1e-9)?;
        if args.output.json {
            frames.push(json!({ "stamp_ns": stamp, "objects": objects.iter().map(Seen::to_json).collect::<Value>() }));
        } else {
            spinner.suspend(|| print(&format!("At {:.3} s:\n{}", stamp as f64 * 1e-9, text(&objects))))?;
        }
        last = Some((frame, objects));
    }
    spinner.finish_and_clear();
    if let Some((frame, mut objects)) = last {
        draw(args, &frame, &objects)?;
        twins::make(args, &mut objects, (&frame, &pipeline.clouds), None)?;
        if !args.output.json && (args.twin.urdf.is_some() || !args.twin.mass.is_empty()) {
            print(&format!("In the end:\n{}", text(&objects)))?;
        }
        let mut document = document(frame_name(None), &objects);
        document["frames"] = frames.into();
        args.output.json.then(|| report(&document, &args.output)).transpose()?;
    }
    match &faults[..] {
        [] => Ok(()),
        [only] => bail!("{only}"),
        [first, rest @ ..] => bail!("{first}; and {} more faults", rest.len()),
    }
}

/// With the camera's pose in the cloud's frame, unless that is the camera's own.
fn cloud_frame(path: &Path, viewpoint: &[f64]) -> Result<(Frame, Option<Transform<Camera, Camera>>)> {
    let loaded = akb_meshes::read_cloud(path)?;
    let cloud = Cloud::<Camera>::new(loaded.points);
    let camera = match *viewpoint {
        [] => Transform::new(loaded.viewpoint),
        // A camera straight above the points has no upright, so it looks a little aside.
        [x, y, z] => Transform::looking_at([x, y, z].into(), cloud.centroid().cast() + nalgebra::Vector3::y() * 1e-4),
        _ => bail!("--viewpoint takes three numbers"),
    };
    let frame = Frame::of_cloud(&cloud.transformed(&camera.inverse())).with_context(|| path.display().to_string())?;
    Ok((frame, Some(camera).filter(|camera| camera.isometry != Default::default())))
}

fn draw(args: &EstimateArgs, frame: &Frame, objects: &[Seen]) -> Result<()> {
    let Some(path) = &args.overlay else { return Ok(()) };
    let estimates: Vec<_> = objects.iter().map(|object| (object.id, object.estimate.clone())).collect();
    Ok(write_png(path, &akb_report::overlay(frame, &estimates).into())?)
}

fn document(frame: &str, objects: &[Seen]) -> Value {
    json!({ "version": 1, "frame": frame, "units": "m", "objects": objects.iter().map(Seen::to_json).collect::<Value>() })
}

fn text(objects: &[Seen]) -> String {
    match objects {
        [] => "No objects. They must be within 2 m of the camera, and under 1.1 m across.".into(),
        _ => objects.iter().map(Seen::to_text).collect::<Vec<_>>().join("\n"),
    }
}
