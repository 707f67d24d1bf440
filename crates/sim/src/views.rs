//! The cameras that look at a scene: the robot's, and an onlooker's.

use akb_geometry::{Base, Bounds, Camera, Random, Transform};
use akb_objects::Model;
use akb_vision::{DepthImage, Frame, FrameError, Intrinsics};
use image::RgbImage;
use image::imageops::thumbnail;
use nalgebra::{Point3, Vector3};

use crate::camera::{ColoredSolid, Rendering, SensorNoise, render};

/// A RealSense D435 at 1280×720 sees nothing nearer.
const BLIND_RANGE_M: f32 = 0.28;

/// What the depth camera delivers of a scene's solids. It has a RealSense D435's field of view.
pub fn capture(
    solids: &[ColoredSolid],
    camera: &Transform<Camera, Base>,
    with_color: bool,
    random: &mut Random,
) -> Result<Frame, FrameError> {
    let view = view_from(solids, camera);
    let depth = SensorNoise::default().measure(&view, random);
    let meters = depth.meters().iter().map(|&depth| if depth < BLIND_RANGE_M { 0.0 } else { depth }).collect();
    Frame::live(
        DepthImage::new(depth.width(), depth.height(), meters),
        view.intrinsics,
        with_color.then(|| view.color()),
    )
}

/// The same, without the sensor's faults.
pub fn capture_exactly(solids: &[ColoredSolid], camera: &Transform<Camera, Base>) -> Result<Frame, FrameError> {
    let Rendering { intrinsics, depth, .. } = view_from(solids, camera);
    Frame::new(DepthImage::new(intrinsics.width, intrinsics.height, depth), intrinsics, None)
}

fn view_from(solids: &[ColoredSolid], camera: &Transform<Camera, Base>) -> Rendering {
    render(solids, &Intrinsics::centered(640, 360, 460.0), camera)
}

/// A picture of the whole arm and the object, for people. `side` is 1 from the robot's left, and -1 from its right.
pub fn overview(solids: &[ColoredSolid], side: f64) -> RgbImage {
    let onlooker = Transform::looking_at(Point3::new(1.45, 0.72 * side, 0.68), Point3::new(0.38, 0.0, 0.3));
    thumbnail(&render(solids, &Intrinsics::centered(960, 720, 950.0), &onlooker).color(), 480, 360)
}

/// Pictures of an object from one place, with its joints at each of `shares` of the way from closed to open.
pub fn portraits(model: &Model, shares: &[f64], size: [u32; 2]) -> Vec<RgbImage> {
    let motions: Vec<_> = shares.iter().map(|&share| model.part_motions(&model.opened(share))).collect();
    let states: Vec<Vec<_>> = motions.iter().map(|motions| ColoredSolid::of_model(model, motions).collect()).collect();
    portraits_of(&states, size)
}

/// A picture of each set of solids, all from one place.
pub fn portraits_of(states: &[Vec<ColoredSolid>], [width, height]: [u32; 2]) -> Vec<RgbImage> {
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
