//! Depth frames in which the truth is known: rendered ones, and those that people have labelled.

mod clutter;
mod furnish;
mod labelled;
mod rigid;
mod room;
mod stage;
mod subjects;
pub mod symmetry;

use akb_geometry::{Camera, Solid};
use akb_objects::Estimate;
use akb_vision::{Frame, ObjectCloud, PixelBox, PreprocessConfig, find_objects};
use nalgebra::Point3;

pub use labelled::read_labelled_frames;
pub use rigid::rigid_object;
pub use stage::{Placed, Stage};
pub use subjects::{Subject, read_own_objects};

/// A reading is matched with the true surface within this many pixels, and this many metres at a depth of 1 m.
const SEARCH: i64 = 2;
const MAX_ERROR: f64 = 0.02;

#[derive(Clone)]
pub struct Scene {
    pub frame: Frame,
    pub objects: Vec<Truth>,
    /// What preprocessing is told of the robot's body.
    pub robot: Vec<Solid>,
    /// For each pixel: its depth without noise, and what it sees.
    exact_depth: Vec<f32>,
    owners: Vec<Option<Owner>>,
}

#[derive(Clone)]
pub struct Truth {
    pub name: String,
    pub estimate: Estimate<Camera>,
    /// It is not one of our families, so nothing says which of its sides is its front.
    pub is_foreign: bool,
    /// Neighbours are not: the camera does not aim at them.
    pub is_scored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Owner {
    pub object: u8,
    pub part: u8,
    /// On a handle or a lip.
    pub sticks_out: bool,
}

impl Scene {
    pub fn clouds(&self, region: Option<PixelBox>) -> Vec<ObjectCloud> {
        find_objects(&self.frame, &PreprocessConfig { region, robot: self.robot.clone(), ..Default::default() })
            .unwrap_or_default()
    }

    /// What a reading is of, and the point of its true surface. `None` for all but the articulated objects.
    pub fn owner_at(&self, reading: &Point3<f64>) -> Option<(Owner, Point3<f64>)> {
        let lens = self.frame.intrinsics();
        let (pixel, [width, height]) =
            (lens.project(reading)?.map(|at| (at + 0.5) as i64), [lens.width, lens.height].map(i64::from));
        let around = |at: i64, side: i64| (at - SEARCH).max(0)..(at + SEARCH + 1).min(side);
        let candidates =
            around(pixel.y, height).flat_map(|y| around(pixel.x, width).map(move |x| (x, y))).map(|(x, y)| {
                let index = (y * width + x) as usize;
                (index, Point3::from(lens.ray(x as f64, y as f64) * f64::from(self.exact_depth[index].min(1e3))))
            });
        let (index, surface) = candidates.min_by_key(|(_, surface)| (surface - reading).norm_squared().to_bits())?;
        ((surface - reading).norm() < MAX_ERROR * reading.z.max(0.7)).then_some((self.owners[index]?, surface))
    }

    /// The pixels that see what `is_wanted`, counted as if the focal length were 600.
    pub fn pixels(&self, is_wanted: impl Fn(&Owner) -> bool) -> f64 {
        let lens = self.frame.intrinsics();
        self.owners.iter().flatten().filter(|owner| is_wanted(owner)).count() as f64 * 600.0 * 600.0
            / (lens.fx * lens.fy)
    }

    /// The box that a detector would draw around an object.
    pub fn detection(&self, object: usize) -> PixelBox {
        let width = self.frame.intrinsics().width;
        let own =
            (0..).zip(&self.owners).filter(|(_, owner)| owner.is_some_and(|owner| usize::from(owner.object) == object));
        PixelBox(own.map(|(pixel, _)| (pixel % width, pixel / width)).fold(
            [u32::MAX, u32::MAX, 0, 0],
            |[x0, y0, x1, y1], (x, y)| {
                [x0.min(x.saturating_sub(2)), y0.min(y.saturating_sub(2)), x1.max(x + 3), y1.max(y + 3)]
            },
        ))
    }
}
