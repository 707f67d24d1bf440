//! From a depth frame to one cloud for each thing that stands on a surface.

mod clusters;
mod grid;
mod pixel_box;
mod relief;
mod support;
mod surfaces;

use akb_geometry::{Camera, Cloud, Plane, Solid};
pub use pixel_box::PixelBox;

use self::grid::Grid;
use self::support::Standing;
use self::surfaces::Surfaces;
use crate::{Frame, FrameError};

/// Bounds the work on a rough table.
const MAX_FAINT: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct PreprocessConfig {
    /// With a box, all that stands in it is taken as one object.
    pub region: Option<PixelBox>,
    /// In metres, like the next.
    pub max_depth: f32,
    /// Anything with a longer diagonal is furniture, a person or the robot.
    pub max_object_size: f32,
    /// Past this number, the objects with the fewest points are left out.
    pub max_objects: usize,
    /// The robot's body, in the camera's frame. It is left out.
    pub robot: Vec<Solid>,
}

impl Default for PreprocessConfig {
    fn default() -> Self {
        Self { region: None, max_depth: 2.0, max_object_size: 0.9, max_objects: 16, robot: Vec::new() }
    }
}

/// The visible surface of one object.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectCloud {
    /// One for each occupied 5 mm voxel, or up to four on a small object.
    pub points: Cloud<Camera>,
    /// What it stands on, facing the camera.
    pub support: Plane<Camera>,
    pub bbox: PixelBox,
    /// So low or small that it may be the table's noise. Only its shape can tell.
    pub is_faint: bool,
}

impl ObjectCloud {
    /// With only the points that are `kept`.
    pub fn select(&self, kept: impl Fn(usize) -> bool) -> Self {
        let points: Cloud<Camera> =
            self.points.iter().enumerate().filter(|(index, _)| kept(*index)).map(|(_, point)| *point).collect();
        Self { bbox: self.bbox.narrowed(&self.points, &points), points, ..*self }
    }
}

/// The objects in a frame, those with the most points first and the faint ones last.
pub fn find_objects(frame: &Frame, config: &PreprocessConfig) -> Result<Vec<ObjectCloud>, FrameError> {
    let intrinsics = frame.intrinsics();
    let region = config.region.map(|region| region.within(intrinsics)).transpose()?;
    let grid = Grid::back_project(frame, config.max_depth);
    let surfaces = Surfaces::find(&grid);
    let mut voxels = clusters::voxelize(&grid, &surfaces, region);
    clusters::remove_robot(&mut voxels, &config.robot);
    let mut clusters = clusters::split(voxels);
    clusters.retain(|cluster| clusters::diagonal(cluster) <= config.max_object_size);
    if region.is_some() {
        clusters = vec![clusters.concat()];
    }
    let standing = support::stand_on_surfaces(clusters, &surfaces);
    let mut objects: Vec<_> = (standing.into_iter())
        .map(|Standing { points, support, is_faint }| ObjectCloud {
            bbox: PixelBox::around(&points, intrinsics),
            points,
            support,
            is_faint,
        })
        .collect();
    objects.sort_by_key(|object| (object.is_faint, std::cmp::Reverse(object.points.len())));
    objects.truncate(objects.iter().filter(|object| !object.is_faint).count() + MAX_FAINT);
    objects.truncate(config.max_objects);
    Ok(objects)
}

/// How far a reading may lie from a plane and still belong to it. A stereo camera's error grows with depth squared.
#[inline]
fn tolerance(depth: f32) -> f32 {
    0.004 + 0.006 * depth * depth
}
