//! Closed bodies from the meshes that scanners and modellers leave.

use std::hash::BuildHasher;

use nalgebra::{Point3, Vector3};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Mesh, Moments};

/// What a flat sheet is taken to measure.
pub(crate) const SHEET_THICKNESS: f64 = 0.001;
/// A body whose volume is less than this share of the cube on its surface has none.
const FLAT: f64 = 1e-6;

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl Mesh {
    /// Whether each edge is run through as often one way as the other.
    pub fn is_closed(&self) -> bool {
        // Hashes that cancel need neither a table nor an order.
        // Fx alone is linear, so the edges of an open mesh could cancel too.
        let stir = |value: u64| FxBuildHasher.hash_one(value ^ value >> 32);
        let hash = |[from, to]: [u32; 2]| stir(stir(stir(u64::from(from) << 32 | u64::from(to))));
        let all = self.triangles.iter().copied().flat_map(edges);
        all.fold(0u64, |sum, [from, to]| sum.wrapping_add(hash([from, to])).wrapping_sub(hash([to, from]))) == 0
    }

    /// Closed meshes that face outwards. Holes are capped, wrongly wound triangles turned, and sheets given a thickness.
    pub fn bodies(self) -> Vec<Self> {
        if self.is_closed() && !self.is_flat() {
            return vec![self.facing_outwards()];
        }
        let bodies = self.wound_alike().components().into_iter().map(|component| {
            let rim = component.rim();
            let capped = component.clone().capped(&rim);
            if capped.is_flat() { component.thickened(&rim) } else { capped }.facing_outwards()
        });
        bodies.collect()
    }

    pub(crate) fn is_flat(&self) -> bool {
        Moments::within(self).volume.abs() <= FLAT * self.area().powf(1.5)
    }

    /// Without the backs of two-sided faces, and with each patch wound as most of it is.
    pub fn wound_alike(mut self) -> Self {
        let mut seen = FxHashSet::default();
        self.triangles.retain(|&(mut key)| {
            key.sort_unstable();
            seen.insert(key)
        });
        let mut sides: Vec<_> = (self.triangles.iter().zip(0u32..))
            .flat_map(|(&triangle, face)| edges(triangle).map(|[a, b]| ([a.min(b), a.max(b)], face, a < b)))
            .collect();
        sides.sort_unstable();
        // Each face has a front, 2n, and a back, 2n + 1. Those that continue each other are joined.
        let mut faces = UnionFind::<u32>::new(2 * self.triangles.len());
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, first, rises), (_, second, also_rises)] = *shared {
                let turned = u32::from(rises == also_rises);
                faces.union(2 * first, 2 * second + turned);
                faces.union(2 * first + 1, 2 * second + 1 - turned);
            }
        }
        let sheets = faces.into_labeling();
        let mut fronts = vec![0u32; sheets.len()];
        sheets.iter().step_by(2).for_each(|&sheet| fronts[sheet as usize] += 1);
        for (triangle, pair) in self.triangles.iter_mut().zip(sheets.chunks(2)) {
            if (fronts[pair[0] as usize], pair[0]) < (fronts[pair[1] as usize], pair[1]) {
                triangle.swap(0, 1);
            }
        }
        self
    }

    /// The pieces that share no vertex.
    pub fn components(&self) -> Vec<Self> {
        let groups = connected(&self.triangles, self.vertices.len());
        groups.iter().map(|group| Self::from_corners(group.iter().map(|&one| self.corners_of(one)))).collect()
    }

    /// The edges that no other runs against.
    pub fn rim(&self) -> Vec<[u32; 2]> {
        let mut surplus = FxHashMap::<[u32; 2], u32>::default();
        for [from, to] in self.triangles.iter().copied().flat_map(edges) {
            match surplus.remove(&[to, from]) {
                None => *surplus.entry([from, to]).or_default() += 1,
                Some(1) => {}
                Some(count) => _ = surplus.insert([to, from], count - 1),
            }
        }
        surplus.into_iter().flat_map(|(edge, count)| std::iter::repeat_n(edge, count as usize)).collect()
    }

    fn capped(mut self, rim: &[[u32; 2]]) -> Self {
        for hole in connected(rim, self.vertices.len()) {
            let sum: Vector3<f64> = hole.iter().map(|edge| self.vertices[edge[0] as usize].coords).sum();
            let middle = self.vertices.len() as u32;
            self.vertices.push(Point3::from(sum / hole.len() as f64));
            self.triangles.extend(hole.iter().map(|&[from, to]| [to, from, middle]));
        }
        self
    }

    fn thickened(self, rim: &[[u32; 2]]) -> Self {
        let normal = self.corners().map(Self::area_vector).sum::<Vector3<f64>>().try_normalize(0.0);
        let half = normal.unwrap_or_else(Vector3::z) * SHEET_THICKNESS / 2.0;
        let back = self.vertices.len() as u32;
        let mut slab: Self =
            [self.clone().moved(&half.into()), self.flipped().moved(&(-half).into())].into_iter().collect();
        slab.triangles
            .extend(rim.iter().flat_map(|&[from, to]| [[to, from, from + back], [to, from + back, to + back]]));
        slab
    }
}

/// Groups edges or triangles that hang together by their vertices.
fn connected<const N: usize>(items: &[[u32; N]], vertices: usize) -> Vec<Vec<[u32; N]>> {
    let mut sets = UnionFind::<u32>::new(vertices);
    for item in items {
        item[1..].iter().for_each(|&other| _ = sets.union(item[0], other));
    }
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    items.iter().for_each(|&item| groups.entry(sets.find_mut(item[0])).or_default().push(item));
    groups.into_values().collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{Solid, seeded};

    fn volume(mesh: Mesh) -> f64 {
        let bodies = mesh.bodies();
        assert!(bodies.iter().all(Mesh::is_closed));
        bodies.iter().map(|body| Moments::within(body).volume).sum()
    }

    fn brick() -> Mesh {
        Solid::between([1.0; 3], [2.0, 3.0, 4.0]).mesh()
    }

    #[test]
    fn a_brick_keeps_its_volume_with_a_side_missing_and_any_triangles_turned() {
        let mut random = seeded(0, 0);
        for missing in 0..40 {
            let mut mesh = brick();
            mesh.triangles.drain(2 * (missing % 6)..2 * (missing % 6) + missing % 3);
            mesh.triangles.iter_mut().filter(|_| random.random_bool(0.4)).for_each(|triangle| triangle.swap(1, 2));
            assert!((volume(mesh) - 6.0).abs() < 1e-9);
        }
    }

    #[test]
    fn two_sided_faces_count_once_and_a_cavity_stays_empty() {
        let two_sided = Mesh::from_corners(brick().corners().chain(brick().flipped().corners()));
        assert!((volume(two_sided) - 6.0).abs() < 1e-9);
        let cavity = Solid::between([1.2; 3], [1.7; 3]).mesh().flipped();
        assert!((volume([brick(), cavity].into_iter().collect()) - 5.875).abs() < 1e-9);
    }

    #[test]
    fn a_sheet_is_a_millimetre_thick() {
        let side = Mesh::from_corners(brick().corners().take(2));
        assert!((volume(side.clone()) / side.area() - 0.001).abs() < 1e-9);
    }
}
