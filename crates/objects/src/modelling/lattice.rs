//! A part's signed distances on a grid that is dense along the faces of its box, where thin walls are.

use akb_geometry::Mesh;
use nalgebra::{Isometry3, IsometryMatrix3, Matrix3, Point3, Vector3};

use super::reconstruct::surface_of_samples;

/// The planes of the grid around each face, in metres inwards. The outer ones hold handles.
const AROUND_FACE: [f64; 9] = [-0.042, -0.032, -0.023, -0.015, -0.009, -0.0045, -0.0012, 0.0012, 0.004];
/// Between the faces, a side is divided into at most so many cells, and the diagonal into so many.
const CELLS_ON_A_SIDE: f64 = 32.0;
const CELLS_ON_THE_DIAGONAL: f64 = 80.0;
const FINEST: f64 = 0.0015;
/// How far inside a node is put that stands for a wall or a wire between the nodes, in metres.
const JUST_INSIDE: f32 = -0.0008;
/// A valley stands for a wall if its distances are under this share of the diagonal, bend across it by this much a
/// metre, and rise along it by less than this.
const VALLEY_HEIGHT: f64 = 0.02;
const VALLEY_BEND: f64 = 20.0;
const VALLEY_SLOPE: f64 = 0.25;
/// A body with a smaller share of the nodes than this, beside the largest, is a speck.
const SPECK: f64 = 0.02;

#[derive(Clone)]
pub struct Lattice {
    /// The places of the grid's planes along each axis, in rising order.
    pub(super) planes: [Vec<f64>; 3],
    /// In metres, and negative inside. x runs fastest.
    pub(super) values: Vec<f32>,
}

impl Lattice {
    /// Samples `distances` in and around a box about the origin. Something of it is always inside.
    pub fn around_box(size: &Vector3<f64>, distances: impl FnOnce(&[Point3<f64>]) -> Vec<f32>) -> Self {
        let planes = [0, 1, 2].map(|axis| planes(size[axis], size.norm()));
        let mut lattice = Self { planes, values: Vec::new() };
        let nodes: Vec<_> =
            (0..lattice.counts().iter().product()).map(|node| lattice.place(lattice.node(node))).collect();
        lattice.values = distances(&nodes);
        lattice.close_border();
        lattice.keep_thin_walls(size);
        lattice.drop_specks();
        lattice.thicken_pinches();
        lattice
    }

    /// Closed, and facing outwards.
    pub fn mesh(&self) -> Mesh {
        let mut mesh = surface_of_samples(self.counts().map(|count| count as u32), &self.values);
        for vertex in &mut mesh.vertices {
            for (steps, planes) in vertex.iter_mut().zip(&self.planes) {
                let below = (*steps as usize).min(planes.len() - 2);
                *steps = planes[below] + (*steps - below as f64) * (planes[below + 1] - planes[below]);
            }
        }
        mesh
    }

    pub(super) fn counts(&self) -> [usize; 3] {
        self.planes.each_ref().map(Vec::len)
    }

    /// From one node to the next, along each axis.
    pub(super) fn strides(&self) -> [usize; 3] {
        let [columns, rows, _] = self.counts();
        [1, columns, columns * rows]
    }

    pub(super) fn node(&self, index: usize) -> [usize; 3] {
        let [columns, rows, _] = self.counts();
        [index % columns, index / columns % rows, index / columns / rows]
    }

    pub(super) fn place(&self, node: [usize; 3]) -> Point3<f64> {
        std::array::from_fn(|axis| self.planes[axis][node[axis]]).into()
    }

    /// Surface nets leave out the last layer of cells, so the border is two nodes deep on that side.
    fn is_at_border(&self, index: usize) -> bool {
        self.node(index).into_iter().zip(self.counts()).any(|(at, count)| at == 0 || at + 2 >= count)
    }

    fn close_border(&mut self) {
        for index in 0..self.values.len() {
            if self.is_at_border(index) {
                self.values[index] = self.values[index].max(FINEST as f32);
            }
        }
        // A wire whose place is unsure has no inside anywhere, so its likeliest places are taken.
        let least = self.values.iter().copied().fold(f32::MAX, f32::min);
        let excess = (least - JUST_INSIDE).max(0.0);
        for index in 0..self.values.len() {
            if !self.is_at_border(index) {
                self.values[index] -= excess;
            }
        }
    }

    /// A wall that passes between two nodes, or whose place is unsure, shows only as a valley of the distances.
    /// Outside the box, a valley is more often a flap or a handle that is not there.
    fn keep_thin_walls(&mut self, size: &Vector3<f64>) {
        let (values, strides, highest) = (&self.values, self.strides(), (VALLEY_HEIGHT * size.norm()) as f32);
        let is_in_box = |index: usize| (self.place(self.node(index)).coords.abs() - size / 2.0).max() < FINEST;
        let is_wall = |&index: &usize| {
            let here = values[index];
            let is_lowest = |axis: usize| values[index - strides[axis]].min(values[index + strides[axis]]) >= here;
            if !(JUST_INSIDE..highest).contains(&here) || !is_in_box(index) || !(0..3).any(is_lowest) {
                return false;
            }
            let (slope, curvature) = self.derivatives(index);
            let principal = curvature.symmetric_eigen();
            let (sharpest, bend) = principal.eigenvalues.argmax();
            let across = principal.eigenvectors.column(sharpest);
            // Beyond a wall's edge the valley goes on, but uphill.
            bend > VALLEY_BEND && is_lowest(across.iamax()) && slope.cross(&across).norm() < VALLEY_SLOPE
        };
        for index in (0..values.len()).filter(is_wall).collect::<Vec<_>>() {
            self.values[index] = JUST_INSIDE;
        }
    }

    /// The first and the second, at a node that is not at the border.
    fn derivatives(&self, index: usize) -> (Vector3<f64>, Matrix3<f64>) {
        let (node, strides, value) = (self.node(index), self.strides(), |index: usize| f64::from(self.values[index]));
        let step = |axis: usize, from: usize| self.planes[axis][from + 1] - self.planes[axis][from];
        let span = |axis: usize| step(axis, node[axis] - 1) + step(axis, node[axis]);
        let slope = |axis: usize, at: usize| (value(at + strides[axis]) - value(at - strides[axis])) / span(axis);
        let curvature = Matrix3::from_fn(|a, b| match a == b {
            true => {
                let rise = |to: usize, from: usize| (value(to) - value(index)) / step(a, from);
                2.0 * (rise(index + strides[a], node[a]) + rise(index - strides[a], node[a] - 1)) / span(a)
            }
            false => (slope(a, index + strides[b]) - slope(a, index - strides[b])) / span(b),
        });
        (Vector3::from_fn(|axis, _| slope(axis, index)), curvature)
    }

    /// Without what comes within `clearance` of `other` at any of its `poses`, unless that leaves nothing.
    pub fn cleared_of(&self, other: &Self, poses: &[Isometry3<f64>], clearance: f64) -> Self {
        let to_other: Vec<IsometryMatrix3<f64>> = poses.iter().map(|pose| nalgebra::convert(pose.inverse())).collect();
        let clear = |(index, &value): (usize, &f32)| {
            let distances =
                to_other.iter().filter_map(|motion| other.distance(&(motion * self.place(self.node(index)))));
            if value < 0.0 {
                distances.fold(value, |value, distance| value.max(clearance as f32 - distance))
            } else {
                value
            }
        };
        let values: Vec<_> = self.values.iter().enumerate().map(clear).collect();
        let is_left = values.iter().any(|&value| value < 0.0);
        Self { planes: self.planes.clone(), values: if is_left { values } else { self.values.clone() } }
    }

    /// Between the nodes. `None` beyond them.
    fn distance(&self, point: &Point3<f64>) -> Option<f32> {
        let (mut first, mut shares, strides) = (0, [0.0; 3], self.strides());
        for (axis, planes) in self.planes.iter().enumerate() {
            let above = planes.partition_point(|&plane| plane < point[axis]);
            let (low, high) = (planes.get(above.checked_sub(1)?)?, planes.get(above)?);
            (first, shares[axis]) = (first + (above - 1) * strides[axis], ((point[axis] - low) / (high - low)) as f32);
        }
        let corner = |bits: usize| {
            let along = |(index, weight): (usize, f32), axis: usize| match bits >> axis & 1 {
                0 => (index, weight * (1.0 - shares[axis])),
                _ => (index + strides[axis], weight * shares[axis]),
            };
            let (index, weight) = (0..3).fold((first, 1.0), along);
            weight * self.values[index]
        };
        Some((0..8).map(corner).sum())
    }

    /// Where matter or air meets only along an edge or at a corner, a mesh would be no manifold. Matter is added there.
    fn thicken_pinches(&mut self) {
        let [x, y, z] = self.strides();
        let corners = [0, x, y, x + y, z, z + x, z + y, z + x + y];
        let cells = 0..self.values.len() - corners[7];
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for cell in cells.clone() {
                let inside = (0..8).fold(0, |bits, n| bits | u8::from(self.values[cell + corners[n]] < 0.0) << n);
                let Some(pinch) = pinch(inside) else { continue };
                let air = (0..8).filter(|n| (pinch & !inside) >> n & 1 == 1).map(|n| cell + corners[n]);
                let nearest =
                    air.filter(|&node| !self.is_at_border(node)).min_by_key(|&node| self.values[node].to_bits());
                if let Some(node) = nearest {
                    (self.values[node], is_changed) = (JUST_INSIDE, true);
                }
            }
        }
    }

    fn drop_specks(&mut self) {
        let (mut is_seen, mut bodies) = (vec![false; self.values.len()], Vec::new());
        let [x, y, z] = self.strides().map(|stride| stride as isize);
        let steps: Vec<_> = (0..27).map(|n| (n % 3 - 1) * x + (n / 3 % 3 - 1) * y + (n / 9 - 1) * z).collect();
        for first in 0..self.values.len() {
            let mut is_new =
                |index: &usize| self.values[*index] < 0.0 && !std::mem::replace(&mut is_seen[*index], true);
            let (mut body, mut done) = (Vec::from_iter([first].into_iter().filter(&mut is_new)), 0);
            while let Some(&index) = body.get(done) {
                body.extend(steps.iter().map(|&step| index.wrapping_add_signed(step)).filter(&mut is_new));
                done += 1;
            }
            bodies.extend((!body.is_empty()).then_some(body));
        }
        let least = SPECK * bodies.iter().map(Vec::len).max().unwrap_or(0) as f64;
        for index in bodies.into_iter().filter(|body| (body.len() as f64) < least).flatten() {
            self.values[index] = -JUST_INSIDE;
        }
    }
}

/// The corners of a cell that share in a pinch, given those that are inside. Each corner is a bit, and x runs fastest.
fn pinch(inside: u8) -> Option<u8> {
    /// The two diagonals of each face.
    const FACES: [[u8; 2]; 6] = [[0x09, 0x06], [0x90, 0x60], [0x21, 0x12], [0x84, 0x48], [0x41, 0x14], [0x82, 0x28]];
    const OPPOSITE: [u8; 4] = [0x81, 0x42, 0x24, 0x18];
    if inside == 0 || inside == u8::MAX {
        return None;
    }
    let face = FACES.into_iter().find(|diagonals| diagonals.contains(&(inside & (diagonals[0] | diagonals[1]))));
    face.map(|[a, b]| a | b).or((OPPOSITE.contains(&inside) || OPPOSITE.contains(&!inside)).then_some(u8::MAX))
}

fn planes(side: f64, diagonal: f64) -> Vec<f64> {
    let around = AROUND_FACE.iter().filter(|&&inwards| inwards < side / 2.0 - FINEST / 3.0);
    let lower: Vec<_> = around.map(|inwards| inwards - side / 2.0).collect();
    let (start, cell) =
        (lower[lower.len() - 1], (side / CELLS_ON_A_SIDE).max(diagonal / CELLS_ON_THE_DIAGONAL).max(FINEST));
    let cells = (-2.0 * start / cell).ceil().max(2.0);
    let between = (1..cells as u32).map(|step| start * (1.0 - 2.0 * f64::from(step) / cells));
    lower.iter().copied().chain(between).chain(lower.iter().rev().map(|at| -at)).chain([FINEST - lower[0]]).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use akb_geometry::{Moments, Solid, seeded};
    use rand::RngExt;

    use super::*;

    fn sampled(size: Vector3<f64>, mut distance: impl FnMut(&Point3<f64>) -> f64) -> Lattice {
        Lattice::around_box(&size, |nodes| nodes.iter().map(|node| distance(node) as f32).collect())
    }

    #[test]
    fn any_distances_give_a_manifold_that_encloses_something() {
        let mut random = seeded(0, 0);
        for offset in [-1.0, 0.0, 0.005, 0.009, 1.0] {
            let size = Vector3::from_fn(|_, _| random.random_range(0.002..0.03));
            let mesh = sampled(size, |_| offset + random.random_range(-0.01..0.01)).mesh();
            let edges: HashSet<_> = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            assert!(edges.len() == 3 * mesh.triangles.len() && edges.iter().all(|&[a, b]| edges.contains(&[b, a])));
            assert!(Moments::within(&mesh).volume > 0.0);
        }
    }

    #[test]
    fn a_thin_tray_keeps_its_walls_and_its_hollow_in_mesh_and_pieces() {
        let mut random = seeded(0, 0);
        for _ in 0..5 {
            let (half, wall) = (Vector3::from_fn(|_, _| random.random_range(0.02..0.15)), 0.003);
            let (outer, hollow) = (
                Solid::between(-half, half),
                Solid::between(-half.add_scalar(-wall), half.xy().add_scalar(-wall).push(1.0)),
            );
            let tray = |at: &Point3<f64>| outer.distance(at).max(-hollow.distance(at));
            let lattice = sampled(2.0 * half, tray);
            let (mesh, pieces) = (lattice.mesh(), lattice.convex_pieces());
            assert!(mesh.vertices.iter().all(|vertex| tray(vertex).abs() < 0.0025));
            let to_pieces = |at: &Point3<f64>| pieces.iter().map(|piece| piece.distance(at)).fold(1.0, f64::min);
            assert!(mesh.vertices.iter().step_by(20).all(|vertex| to_pieces(vertex) < 0.002));
            assert!(to_pieces(&Point3::origin()) > half.min() - 2.0 * wall);
        }
    }
}
