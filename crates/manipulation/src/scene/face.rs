//! A flat side of something, measured in the depth, and the handles on it.

use std::ops::Range;

use akb_vision::touching_groups;
use nalgebra::{Isometry3, Matrix3, Point3, Translation3, UnitQuaternion, Vector2, Vector3};

use super::Survey;
use super::statistics::{densest, quantile, thinned};

/// Readings within this of a plane lie on it.
pub const FLATNESS_M: f64 = 0.0035;
const SLOPE_STEP: f64 = 0.025;
/// How far a handle stands out.
const HANDLE_REACH_M: Range<f64> = 0.0055..0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// At its middle. y points out of it, and z up or away from its hinge.
    pub frame: Isometry3<f64>,
    /// Along x and z.
    pub half: Vector2<f64>,
}

/// A knob, bar or lip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    /// Its outline on the face that it stands out of.
    pub foot: Face,
    pub reach_m: f64,
}

impl Face {
    /// `outward` and `up` are perpendicular unit vectors.
    pub fn new(middle: Point3<f64>, outward: Vector3<f64>, up: Vector3<f64>, half: Vector2<f64>) -> Self {
        let rotation = UnitQuaternion::from_basis_unchecked(&[outward.cross(&up), outward, up]);
        Self { frame: Isometry3::from_parts(middle.into(), rotation), half }
    }

    pub fn middle(&self) -> Point3<f64> {
        self.frame.translation.vector.into()
    }

    pub fn outward(&self) -> Vector3<f64> {
        self.frame * Vector3::y()
    }

    /// In its own frame: the points that lie at these heights over it, and up to `margin_m` beyond its edges.
    pub fn over(&self, points: &[Point3<f64>], heights: Range<f64>, margin_m: f64) -> Vec<Point3<f64>> {
        let (to_face, reach) = (self.frame.inverse().to_homogeneous(), self.half.add_scalar(margin_m));
        let local = points.iter().map(|point| (to_face * point.to_homogeneous()).xyz().into());
        local
            .filter(|at: &Point3<f64>| heights.contains(&at.y) && at.x.abs() < reach.x && at.z.abs() < reach.y)
            .collect()
    }

    /// Moved onto the plane that holds the most points at these heights, and tilted by up to `slopes` along x and z.
    pub fn settled(
        &self,
        points: &[Point3<f64>],
        heights: Range<f64>,
        slopes: [f64; 2],
        survey: &Survey,
    ) -> Option<Self> {
        let near = self.over(points, heights, -0.1 * self.half.min());
        let sample: Vec<_> = thinned(&near, 500).collect();
        let [across, along] = slopes.map(|most| (most / SLOPE_STEP) as i32).map(|steps| -steps..=steps);
        let planes = across.flat_map(|a| along.clone().map(move |b| [a, b].map(|step| f64::from(step) * SLOPE_STEP)));
        let rated = planes.map(|[a, b]| {
            let (height, count) = densest(sample.iter().map(|at| at.y - a * at.x - b * at.z));
            (count as f64 * (1.0 - a.abs() - b.abs()), Vector3::new(a, height, b))
        });
        let mut plane = rated.max_by(|a, b| a.0.total_cmp(&b.0))?.1;
        for _ in 0..2 {
            let terms = near.iter().map(|at| (Vector3::new(at.x, 1.0, at.z), at.y));
            let on_it: Vec<_> =
                terms.filter(|(terms, height)| (terms.dot(&plane) - height).abs() < FLATNESS_M).collect();
            if !survey.is_enough(on_it.len() / 10) {
                return None;
            }
            // A narrow strip of readings does not tell its slope across.
            let prior = Matrix3::from_diagonal(&Vector3::new(1e-5, 0.0, 1e-5)) * on_it.len() as f64;
            let normal = on_it.iter().map(|(terms, _)| terms * terms.transpose()).sum::<Matrix3<f64>>() + prior;
            plane = normal.cholesky()?.solve(&on_it.iter().map(|(terms, height)| terms * *height).sum());
        }
        let tilt = UnitQuaternion::rotation_between(&Vector3::y(), &Vector3::new(-plane.x, 1.0, -plane.z))?;
        Some(Self { frame: self.frame * Translation3::new(0.0, plane.y, 0.0) * tilt, ..*self })
    }

    /// What stands out of it.
    pub fn handles(&self, points: &[Point3<f64>], survey: &Survey) -> Vec<Handle> {
        let standing = self.over(points, HANDLE_REACH_M, 0.003);
        let groups = touching_groups(standing, |at| at.cast(), 0.005);
        let handles = groups.into_iter().filter(|group| survey.is_enough(group.len())).filter_map(|group| {
            let reach_m = quantile(group.iter().map(|at| at.y), 0.95)?;
            // The camera's blur widens its foot.
            let tips = || group.iter().filter(|at| at.y > 0.65 * reach_m);
            let ends = |axis: usize, share| quantile(tips().map(|at| at[axis]), share);
            let [low, high] = [0.02, 0.98].map(|share| Some(Vector2::new(ends(0, share)?, ends(2, share)?)));
            let (middle, half) = ((high? + low?) / 2.0, (high? - low?) / 2.0);
            let foot = Self { frame: self.frame * Translation3::new(middle.x, 0.0, middle.y), half };
            Some(Handle { foot, reach_m })
        });
        handles.collect()
    }
}
