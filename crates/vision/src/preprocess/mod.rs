//! From a depth frame to one cloud for each thing that stands on a surface.

mod cells;
mod clusters;
mod grid;
mod pixel_box;
mod relief;
mod support;
mod surfaces;

use akb_geometry::{Camera, Cloud, Plane, Solid};
pub use clusters::split as touching_groups;
pub use pixel_box::PixelBox;

use self::clusters::{BLOCK_SIZE, MAX_BREAK, TIGHT_BLOCK_SIZE, Voxel};
use self::grid::Grid;
use self::support::Standing;
use self::surfaces::Surfaces;
use crate::{Frame, FrameError};

/// Bounds the work on a rough table.
const MAX_FAINT: usize = 4;
const MIN_PIECE_POINTS: usize = 50;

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
        Self { region: None, max_depth: 2.0, max_object_size: 1.1, max_objects: 16, robot: Vec::new() }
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
    /// So low, small or near the image's edge that it may be noise. Only its shape can tell.
    pub is_faint: bool,
}

impl ObjectCloud {
    /// With only some of its points.
    pub fn with(&self, points: Cloud<Camera>) -> Self {
        let high = points.iter().filter(|point| self.support.height(point) > 0.005 + tolerance(point.z)).count();
        let stands = points.iter().any(|point| self.support.height(point) < 0.01 + tolerance(point.z));
        let is_faint = self.is_faint || high < MIN_PIECE_POINTS || !stands;
        Self { bbox: self.bbox.narrowed(&self.points, &points), points, is_faint, ..*self }
    }

    /// The nearest of `others`, if it is near enough to be more of the same object.
    pub fn neighbor<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Option<usize> {
        let gaps = others.into_iter().map(|other| clusters::gap(&self.points, &other.points, |point| *point));
        gaps.enumerate().filter(|(_, gap)| *gap < MAX_BREAK).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Both as one, on the support of the larger.
    pub fn joined(&self, other: &Self) -> Self {
        Self {
            points: self.points.iter().chain(other.points.iter()).copied().collect(),
            support: std::cmp::max_by_key(self, other, |cloud| cloud.points.len()).support,
            bbox: self.bbox.union(&other.bbox),
            is_faint: self.is_faint && other.is_faint,
        }
    }

    /// Those that a centimetre or so parts, the largest first. They may be neighbours, or pieces of one object.
    pub fn pieces(&self) -> Vec<Self> {
        // The blur around an object's foot would join it to the next.
        let clear =
            self.points.iter().filter(|point| self.support.height(point) > tolerance(point.z) / 2.0).copied().collect();
        let block_size = TIGHT_BLOCK_SIZE * self.points.centroid().z.max(1.0);
        let mut pieces = clusters::split(clear, |point| *point, block_size);
        pieces.retain(|piece| piece.len() >= MIN_PIECE_POINTS);
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces.into_iter().map(|piece| self.with(Cloud::new(piece))).collect()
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
    // A table's edge would join all that stands near it. But the top of a lid beside a stair lies there too.
    let edges = voxels.extract_if(.., |voxel| surfaces.is_just_below(voxel.near, &voxel.center)).collect();
    let fits = |cluster: &Vec<Voxel>| clusters::diagonal(cluster) <= config.max_object_size;
    let (mut clusters, large): (Vec<_>, Vec<_>) =
        clusters::split(voxels, |voxel| voxel.center, BLOCK_SIZE).into_iter().partition(fits);
    // Things that stand close together, or close to a ledge, make one large cluster.
    clusters.extend(clusters::split(large.concat(), |voxel| voxel.center, TIGHT_BLOCK_SIZE).into_iter().filter(fits));
    clusters::attach(&mut clusters, edges);
    if region.is_some() {
        clusters = vec![clusters.concat()];
    }
    let standing = support::stand_on_surfaces(clusters, &surfaces);
    let mut objects: Vec<_> = (standing.into_iter())
        .map(|Standing { points, support, is_faint }| {
            let bbox = PixelBox::around(&points, intrinsics);
            // A stereo camera's depth curls up at the edges of its image.
            let is_faint = is_faint || region.is_none() && bbox.is_at_edge(intrinsics);
            ObjectCloud { bbox, points, support, is_faint }
        })
        .collect();
    objects.sort_by_key(|object| (object.is_faint, std::cmp::Reverse(object.points.len())));
    objects.truncate(objects.iter().filter(|object| !object.is_faint).count() + MAX_FAINT);
    objects.truncate(config.max_objects);
    Ok(objects)
}

/// All that a frame shows, about 1.5 mm apart at 0.7 m, without the readings that hang in the air at edges.
pub fn readings(frame: &Frame) -> Cloud<Camera> {
    const FOCAL_LENGTH: f64 = 460.0;
    let grid = Grid::thinned(frame, PreprocessConfig::default().max_depth, FOCAL_LENGTH);
    let is_real = |&(index, point): &(usize, &nalgebra::Point3<f32>)| {
        point.z > 0.0 && !grid.is_flying(index % grid.width, index / grid.width)
    };
    grid.points.iter().enumerate().filter(is_real).map(|(_, point)| *point).collect()
}

/// How far a reading may lie from a plane and still belong to it. A stereo camera's error grows with depth squared.
#[inline]
fn tolerance(depth: f32) -> f32 {
    0.004 + 0.006 * depth * depth
}
