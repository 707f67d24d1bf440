//! The union of some solids: its signed distance, and its surface without what lies inside it.

use akb_geometry::{Bounds, Mesh, Random, Shape, Solid, Surface, seeded};
use nalgebra::{Point3, Vector3};

/// Solids that are nearer than this touch, in metres.
const TOUCHING: f64 = 1e-4;
/// On each of two surfaces, for the distance between them.
const PROBES: usize = 1500;

pub struct Body {
    pieces: Vec<Piece>,
    mesh: Mesh,
}

struct Piece {
    solid: Solid,
    /// Its bounds, as a solid.
    around: Solid,
    /// Those of a convex mesh: the outward normal, and the offset along it.
    planes: Vec<(Vector3<f64>, f64)>,
}

impl Body {
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Self {
        let (pieces, meshes): (Vec<_>, Vec<_>) = solids.into_iter().map(Piece::with_mesh).unzip();
        Self { pieces, mesh: meshes.into_iter().collect() }
    }

    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds()
    }

    /// Negative inside. Beside a convex mesh's edge, and inside at a seam, it is too small.
    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        let nearer = |least: f64, piece: &Piece| match piece.around.distance(point) {
            far if far >= least => least,
            far => least.min(piece.distance(point).max(far)),
        };
        self.pieces.iter().fold(f64::INFINITY, nearer)
    }

    /// At most `count` points with their normals. Those on faces that other solids cover are left out.
    pub fn surface(&self, count: usize, random: &mut Random) -> Vec<(Point3<f64>, Vector3<f64>)> {
        let mut points = self.mesh.sample_with_normals(count, random);
        let is_covered = |at: Point3<f64>| {
            let mut near = self.pieces.iter().filter(|piece| piece.is_convex() && piece.around.distance(&at) < 0.0);
            // A round solid's mesh lies a little inside it, but by no more than this.
            near.any(|piece| piece.distance(&at) < if piece.is_round() { -5.0 * TOUCHING } else { 0.0 })
        };
        points.retain(|(point, normal)| !is_covered(point + normal * TOUCHING));
        points
    }
}

impl Piece {
    fn with_mesh(solid: Solid) -> (Self, Mesh) {
        let (mesh, mut planes) = (solid.mesh(), Vec::new());
        if matches!(&solid.shape, Shape::Mesh(surface) if surface.is_convex) {
            let plane = |corners| Some((Mesh::area_vector(corners).try_normalize(1e-12)?, corners[0]));
            planes.extend(mesh.corners().filter_map(plane).map(|(normal, at)| (normal, normal.dot(&at.coords))));
            planes.dedup_by(|a, b| a.0.dot(&b.0) > 1.0 - 1e-9);
        }
        let Bounds { min, max } = solid.bounds();
        (Self { around: Solid::between(min.coords, max.coords), solid, planes }, mesh)
    }

    fn is_round(&self) -> bool {
        matches!(self.solid.shape, Shape::Cylinder { .. } | Shape::Ellipsoid { .. })
    }

    fn is_convex(&self) -> bool {
        !matches!(self.solid.shape, Shape::Mesh(_)) || !self.planes.is_empty()
    }

    fn distance(&self, point: &Point3<f64>) -> f64 {
        match &self.solid.shape {
            Shape::Mesh(_) if self.is_convex() => {
                self.planes.iter().map(|(normal, offset)| normal.dot(&point.coords) - offset).fold(f64::MIN, f64::max)
            }
            Shape::Mesh(surface) => {
                let (local, askew) = (self.solid.pose.inverse_transform_point(point), Vector3::new(0.48, 0.6, 0.64));
                let beyond = |from: &Point3<f64>| Some(from + askew * (surface.cast_ray(from, &askew, 10.0)? + 1e-5));
                let crossings = std::iter::successors(beyond(&local), beyond).take(100).count();
                surface.distance(&local) * if crossings % 2 == 1 { -1.0 } else { 1.0 }
            }
            _ => self.solid.distance(point),
        }
    }
}

/// Chamfer-L1: the mean distance from each surface to the other, averaged over both ways. Distances are to triangles,
/// so equal surfaces score zero however few points are taken.
pub fn chamfer(a: &Body, b: &Body) -> f64 {
    let one_way = |from: &Body, to: &Body| {
        let (points, to) = (from.surface(PROBES, &mut seeded(0, 0)), Surface::new(to.mesh.clone(), false));
        points.iter().map(|(point, _)| to.distance(point)).sum::<f64>() / points.len().max(1) as f64
    };
    (one_way(a, b) + one_way(b, a)) / 2.0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn all_three_forms_of_a_block_have_its_signed_distances() {
        let block = Solid::between([0.0; 3], [0.1, 0.2, 0.3]);
        let (mut random, mut inside) = (seeded(0, 0), 0);
        let forms =
            [block.clone(), Solid::convex(block.mesh()), Solid::of_mesh(block.mesh())].map(|one| Body::new([one]));
        for _ in 0..500 {
            let point = Point3::from(Vector3::from_fn(|_, _| random.random_range(-0.05..0.3)));
            assert!(forms.iter().all(|body| (body.distance(&point) - block.distance(&point)).abs() < 1e-6), "{point}");
            inside += usize::from(block.distance(&point) < 0.0);
        }
        assert!(inside > 30);
    }

    #[test]
    fn a_seam_is_no_surface_and_a_shift_is_measured_exactly() {
        let slab = |from, to, z: f64| Solid::between([from, 0.0, z], [to, 1.0, z + 1e-4]);
        let halves = Body::new([Solid::between([0.0; 3], [1.0; 3]), Solid::between([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])]);
        assert!(chamfer(&halves, &Body::new([Solid::between([0.0; 3], [2.0, 1.0, 1.0])])) < 1e-6);
        let apart = chamfer(&Body::new([slab(0.0, 1.0, 0.0)]), &Body::new([slab(0.0, 1.0, 0.02)]));
        assert!((apart - 0.01995).abs() < 1e-5, "{apart}");
    }
}
