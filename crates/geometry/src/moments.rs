//! The integrals over a volume that give its mass, centre and inertia.

use std::iter::Sum;
use std::ops::{Add, Mul};

use nalgebra::{Isometry3, Matrix3, Point3, Vector3};

use crate::{Bounds, Mesh, Solid, rasterize};

/// Overlaps are measured along this many rays, squared.
const RAYS: usize = 128;

/// The integrals of 1, x and x xᵀ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    pub volume: f64,
    first: Vector3<f64>,
    second: Matrix3<f64>,
}

impl Moments {
    /// `spread` is the covariance about the centre.
    pub fn new(volume: f64, center: &Point3<f64>, spread: &Matrix3<f64>) -> Self {
        let center = center.coords;
        Self { volume, first: volume * center, second: volume * (spread + center * center.transpose()) }
    }

    /// Of what a closed mesh encloses; negative if it faces inwards.
    pub fn within(mesh: &Mesh) -> Self {
        // Tetrahedra from a point nearby, since those from a distant origin would cancel with few digits left.
        let apex = mesh.vertices.first().copied().unwrap_or_default();
        let tetrahedra = mesh.corners().map(|corners| {
            let [a, b, c] = corners.map(|corner| corner - apex);
            let (volume, sum) = (a.dot(&b.cross(&c)) / 6.0, a + b + c);
            let squares = a * a.transpose() + b * b.transpose() + c * c.transpose() + sum * sum.transpose();
            Self { volume, first: sum * volume / 4.0, second: squares * volume / 20.0 }
        });
        tetrahedra.sum::<Self>().moved(&apex.coords.into())
    }

    /// Of all that is inside any of the solids. It is exact where they do not overlap, and open meshes are closed first.
    pub fn of_union<'a>(solids: impl IntoIterator<Item = &'a Solid>) -> Self {
        let (exact, bodies): (Vec<_>, Vec<_>) = solids.into_iter().flat_map(Solid::bodies).unzip();
        let unshared = exact.iter().zip(overlaps(bodies)).map(|(&exact, (sampled_volume, shared))| {
            // Scaled so that a body inside another adds no volume, however few rays have met it.
            if shared.volume > 0.0 { exact + shared * (-exact.volume / sampled_volume) } else { exact }
        });
        unshared.sum()
    }

    pub fn center(&self) -> Point3<f64> {
        (self.first / self.volume).into()
    }

    pub fn spread(&self) -> Matrix3<f64> {
        let center = self.center().coords;
        self.second / self.volume - center * center.transpose()
    }

    pub fn moved(&self, motion: &Isometry3<f64>) -> Self {
        let (turn, shift) = (motion.rotation.to_rotation_matrix(), motion.translation.vector);
        let first = turn * self.first;
        let mixed = (first + self.volume / 2.0 * shift) * shift.transpose();
        let second = turn * self.second * turn.transpose() + mixed + mixed.transpose();
        Self { volume: self.volume, first: first + self.volume * shift, second }
    }
}

/// For each closed body: its volume as rays find it, and the moments of what it shares with earlier ones.
fn overlaps(bodies: Vec<Mesh>) -> Vec<(f64, Moments)> {
    let mut found = vec![(0.0, Moments::default()); bodies.len()];
    if bodies.len() < 2 {
        return found;
    }
    // Askew, so that no thin wall lies between two rows of rays.
    let askew = Isometry3::rotation(Vector3::new(0.61, 0.83, 0.29));
    let bodies: Vec<_> = bodies.into_iter().map(|body| body.moved(&askew)).collect();
    let bounds = Bounds::enclosing(bodies.iter().map(Mesh::bounds));
    let cell = bounds.size().xy() / (RAYS - 1) as f64;
    let mut crossings = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        for corners in body.corners() {
            let heights = Vector3::from(corners.map(|corner| corner.z));
            let step = if Mesh::area_vector(corners).z < 0.0 { 1 } else { -1 };
            let flat = corners.map(|corner| (corner - bounds.min).xy().component_div(&cell).push(1.0));
            rasterize(flat, [RAYS; 2], |ray, weights| crossings.push((ray, weights.dot(&heights), index, step)));
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for ray in crossings.chunk_by(|a, b| a.0 == b.0) {
        let (column, row) = ((ray[0].0 % RAYS) as f64, (ray[0].0 / RAYS) as f64);
        let mut windings = std::collections::BTreeMap::new();
        for (&(_, from, body, step), &(_, to, ..)) in ray.iter().zip(&ray[1..]) {
            *windings.entry(body).or_insert(0) += step;
            windings.retain(|_, winding| *winding != 0);
            let middle = Point3::new(bounds.min.x + column * cell.x, bounds.min.y + row * cell.y, (from + to) / 2.0);
            let spread = Matrix3::from_diagonal(&Vector3::new(0.0, 0.0, (to - from).powi(2) / 12.0));
            let stretch = Moments::new(cell.product() * (to - from), &middle, &spread);
            for (rank, (&body, _)) in windings.iter().filter(|(_, winding)| **winding > 0).enumerate() {
                found[body].0 += stretch.volume;
                if rank > 0 {
                    found[body].1 = found[body].1 + stretch;
                }
            }
        }
    }
    found.into_iter().map(|(volume, shared)| (volume, shared.moved(&askew.inverse()))).collect()
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { volume: self.volume + other.volume, first: self.first + other.first, second: self.second + other.second }
    }
}

impl Mul<f64> for Moments {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { volume: self.volume * factor, first: self.first * factor, second: self.second * factor }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::add)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::seeded;

    fn assert_close(found: Moments, wanted: Moments, tolerance: f64) {
        assert!((found.volume / wanted.volume - 1.0).abs() < tolerance, "{} {}", found.volume, wanted.volume);
        assert!((found.center() - wanted.center()).norm() < tolerance);
        assert!((found.spread() - wanted.spread()).norm() < tolerance * wanted.spread().norm());
    }

    #[test]
    fn a_mesh_has_the_moments_of_its_solid_wherever_it_is() {
        let mut random = seeded(0, 0);
        let mut vector = || Vector3::from_fn(|_, _| random.random_range(0.1..2.0));
        for _ in 0..50 {
            let solid = Solid::between(-vector(), vector()).moved(&Isometry3::new(9.0 * vector(), vector()));
            assert_close(Moments::within(&solid.mesh()), solid.moments(), 1e-9);
        }
    }

    #[test]
    fn what_solids_share_counts_once() {
        let bar = |from, to| Solid::between([from, 0.0, 0.0], [to, 0.5, 0.02]);
        let whole = bar(0.0, 1.0).moments();
        assert_close(Moments::of_union(&[bar(0.0, 0.3), bar(0.3, 1.0)]), whole, 1e-9);
        assert_close(Moments::of_union(&[bar(0.0, 0.7), bar(0.2, 1.0), bar(0.4, 0.5)]), whole, 0.005);
        assert_close(Moments::of_union(&vec![bar(0.0, 1.0); 5]), whole, 0.02);
    }
}
