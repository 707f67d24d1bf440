//! Convex pieces that stand in for a mesh in collisions.

use nalgebra::{Point3, Vector3};
use parry3d::math::Vector;
use parry3d::transformation::try_convex_hull;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use crate::repair::SHEET_THICKNESS;
use crate::{Mesh, Moments};

/// A body that fills this much of its hull is taken as convex.
const NEARLY_CONVEX: f64 = 0.95;
/// A mesh that falls into more bodies is decomposed as a whole.
const MAX_BODIES: usize = 64;
const MAX_TRIANGLES: usize = 5000;

impl Mesh {
    /// The convex hull of its vertices, unless they lie in a plane.
    pub fn hull(&self) -> Option<Self> {
        hull(&self.parry_vertices())
    }

    /// Convex meshes that cover it and leave its hollows free. Details below `tolerance` may be filled in.
    pub fn convex_pieces(&self, tolerance: f64) -> Vec<Self> {
        let mesh = if self.triangles.len() > MAX_TRIANGLES { self.simplified(tolerance / 2.0) } else { self.clone() };
        let bodies = Some(mesh.components()).filter(|bodies| bodies.len() <= MAX_BODIES).unwrap_or_else(|| vec![mesh]);
        bodies.iter().flat_map(|body| body.decomposed(tolerance)).collect()
    }

    fn decomposed(&self, tolerance: f64) -> Vec<Self> {
        let (points, size) = (self.parry_vertices(), self.bounds().size().max());
        // An open mesh may be the skin of a hollow thing, whatever it would enclose if it were capped.
        let volume = if self.is_closed() { Moments::within(self).volume.abs() } else { 0.0 };
        let is_enough = |hull: &Self| size < 4.0 * tolerance || volume > NEARLY_CONVEX * Moments::within(hull).volume;
        if let Some(hull) = thick_hull(&points).filter(is_enough) {
            return vec![hull];
        }
        let resolution = ((size / tolerance) as u32).clamp(16, 96);
        let parameters = VHACDParameters { resolution, concavity: 0.004, ..Default::default() };
        let clouds = VHACD::decompose(&parameters, &points, &self.triangles, true)
            .compute_primitive_intersections(&points, &self.triangles);
        clouds.iter().filter_map(|cloud| thick_hull(cloud)).collect()
    }
}

fn hull(points: &[Vector]) -> Option<Mesh> {
    let (vertices, triangles) = try_convex_hull(points).ok()?;
    let vertices = vertices.iter().map(|vertex| Point3::from(Vector3::from(vertex.to_array()).cast())).collect();
    Some(Mesh { vertices, triangles }).filter(|hull| !hull.is_flat())
}

/// That of points in a plane is as thick as a sheet.
fn thick_hull(points: &[Vector]) -> Option<Mesh> {
    let steps = Vector::AXES.map(|axis| axis * SHEET_THICKNESS as f32 / 2.0);
    let around = |&point: &Vector| steps.into_iter().flat_map(move |step| [point - step, point + step]);
    hull(points).or_else(|| hull(&points.iter().flat_map(around).collect::<Vec<_>>()))
}
