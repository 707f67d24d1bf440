//! The cameras that look at a scene: the robot's, and an onlooker's.

use akb_geometry::{Base, Bounds, Camera, Random, Transform};
use akb_objects::Model;
use akb_vision::{Frame, FrameError, Intrinsics};
use image::RgbImage;
use image::imageops::thumbnail;
use nalgebra::{Point3, Vector3};

use crate::camera::{ColoredSolid, SensorNoise, render};

/// The stand is across the table from the robot, off to the object's side: from the front an ajar lid is edge-on.
pub fn camera_pose() -> Transform<Camera, Base> {
    Transform::looking_at(Point3::new(0.9, -0.25, 0.66), Point3::new(0.53, 0.05, 0.08))
}

/// What the depth camera delivers of a scene's solids. It has a RealSense D435's field of view.
pub fn capture(solids: &[ColoredSolid], with_color: bool, random: &mut Random) -> Result<Frame, FrameError> {
    let view = render(solids, &Intrinsics::centered(640, 360, 460.0), &camera_pose());
    SensorNoise::default().capture(&view, with_color, random)
}

/// A picture of the whole arm and the object, for people.
pub fn overview(solids: &[ColoredSolid]) -> RgbImage {
    let onlooker = Transform::looking_at(Point3::new(1.45, -0.72, 0.68), Point3::new(0.38, 0.02, 0.3));
    thumbnail(&render(solids, &Intrinsics::centered(960, 720, 950.0), &onlooker).color(), 480, 360)
}

/// Pictures of an object from one place, with its joints at each of `shares` of the way from closed to open.
pub fn portraits(model: &Model, shares: &[f64], [width, height]: [u32; 2]) -> Vec<RgbImage> {
    let motions: Vec<_> = shares.iter().map(|&share| model.part_motions(&model.opened(share))).collect();
    let states: Vec<Vec<_>> = motions.iter().map(|motions| ColoredSolid::of_model(model, motions).collect()).collect();
    let bounds = Bounds::enclosing(states.iter().flatten().map(|one| one.solid.bounds()));
    let eye = bounds.center() + Vector3::new(1.7, -1.9, 1.55) * bounds.size().norm().max(0.01);
    let camera = Transform::looking_at(eye, bounds.center());
    // Drawn at twice the size and then shrunk, for smooth edges.
    let seen =
        states.iter().flatten().flat_map(|one| one.solid.corners()).map(|corner| camera.inverse().isometry * corner);
    let longest_fit = |at: Point3<f64>| (f64::from(width) / at.x.abs()).min(f64::from(height) / at.y.abs()) * at.z;
    let lens = Intrinsics::centered(2 * width, 2 * height, 0.9 * seen.map(longest_fit).fold(1e6, f64::min));
    states.iter().map(|solids| thumbnail(&render(solids, &lens, &camera).color(), width, height)).collect()
}
