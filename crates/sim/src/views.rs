//! The two cameras that look at a scene: the robot's, and an onlooker's.

use akb_geometry::{Base, Camera, Random, Transform};
use akb_vision::{Frame, FrameError, Intrinsics};
use image::RgbImage;
use image::imageops::thumbnail;
use nalgebra::Point3;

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
