//! Convex pieces that stand in for a lattice's shape in collisions. Walls come out as boxes, in milliseconds.

use std::ops::Range;

use akb_geometry::{Bounds, Mesh, Moments, Solid};
use nalgebra::{Point3, Vector3};

use super::Lattice;

const MAX_PIECES: usize = 32;
/// A piece is cut again while the air in it exceeds this share of the whole shape's volume, and of its own.
const SMALL_WASTE: f64 = 0.02;
const SMALL_SHARE: f64 = 0.2;
/// A hull that fills this much of its box is replaced by the box, whose flat faces make steadier contacts.
const NEARLY_A_BOX: f64 = 0.8;

/// A box of nodes.
struct Block {
    nodes: [Range<usize>; 3],
    /// Of what is inside the shape.
    volume: f64,
    solid: Solid,
    /// The volume of the solid that is not inside the shape.
    waste: f64,
}

impl Lattice {
    /// Convex solids that cover the shape and leave its hollows free.
    pub fn convex_pieces(&self) -> Vec<Solid> {
        let mut open = Vec::from_iter(self.block(self.counts().map(|count| 0..count)));
        let (least, mut done) = (SMALL_WASTE * open.first().map_or(0.0, |whole| whole.volume), Vec::new());
        while let Some(block) = open.pop() {
            let is_poor =
                block.waste > least.max(SMALL_SHARE * block.volume) && open.len() + done.len() + 1 < MAX_PIECES;
            match is_poor.then(|| self.best_cut(&block.nodes)).flatten() {
                Some(halves) => open.extend(halves.into_iter().filter_map(|nodes| self.block(nodes))),
                None => done.push(block.solid),
            }
            open.sort_by(|a, b| a.waste.total_cmp(&b.waste));
        }
        done
    }

    /// The indices of those nodes that are inside the shape.
    fn inside(&self, nodes: &[Range<usize>; 3]) -> impl Iterator<Item = usize> {
        let ([xs, ys, zs], [_, row, layer]) = (nodes.clone(), self.strides());
        let starts = zs.flat_map(move |z| ys.clone().map(move |y| y * row + z * layer));
        starts.flat_map(move |start| start + xs.start..start + xs.end).filter(|&index| self.values[index] < 0.0)
    }

    /// What a node that is inside stands for: up to the surface, or half way to the next node.
    fn cell(&self, index: usize) -> Bounds {
        let (node, here) = (self.node(index), self.values[index]);
        let end = |way: isize| {
            Point3::from(Vector3::from_fn(|axis, _| {
                let next = self.values[index.wrapping_add_signed(way * self.strides()[axis] as isize)];
                let [from, to] = [node[axis], node[axis].wrapping_add_signed(way)].map(|at| self.planes[axis][at]);
                from + (to - from) * f64::from(if next < 0.0 { 0.5 } else { (here / (here - next)).max(0.1) })
            }))
        };
        Bounds::new(end(-1), end(1))
    }

    /// Shrunk to what is inside, unless nothing is.
    fn block(&self, nodes: [Range<usize>; 3]) -> Option<Block> {
        let ways: Vec<_> =
            (0..27).map(|n| Vector3::new(n % 3, n / 3 % 3, n / 9).cast::<f64>().add_scalar(-1.0)).collect();
        let (mut outmost, mut volume) = (vec![(f64::MIN, Point3::origin()); ways.len()], 0.0);
        let mut nodes_inside = [(usize::MAX, 0); 3];
        for index in self.inside(&nodes) {
            let cell = self.cell(index);
            volume += cell.size().product();
            for ((first, end), at) in nodes_inside.iter_mut().zip(self.node(index)) {
                (*first, *end) = (at.min(*first), (at + 1).max(*end));
            }
            for (way, best) in ways.iter().zip(&mut outmost) {
                let corner = cell.center() + cell.size().component_mul(way) / 2.0;
                if way.dot(&corner.coords) > best.0 {
                    *best = (way.dot(&corner.coords), corner);
                }
            }
        }
        let corners = Mesh { vertices: outmost.into_iter().map(|(_, corner)| corner).collect(), triangles: Vec::new() };
        let bounds = (volume > 0.0).then(|| corners.bounds())?;
        let hull = corners.hull().filter(|hull| Moments::within(hull).volume < NEARLY_A_BOX * bounds.size().product());
        let solid = hull.map_or_else(|| Solid::between(bounds.min.coords, bounds.max.coords), Solid::convex);
        let waste = solid.moments().volume - volume;
        Some(Block { nodes: nodes_inside.map(|(first, end)| first..end), volume, solid, waste })
    }

    /// The halves that part matter from air best, as a decision tree would choose them.
    fn best_cut(&self, nodes: &[Range<usize>; 3]) -> Option<[[Range<usize>; 3]; 2]> {
        let width = |axis: usize, at: usize| (self.planes[axis][at + 1] - self.planes[axis][at - 1]) / 2.0;
        let mut matter = self.counts().map(|count| vec![0.0; count]);
        for node in self.inside(nodes).map(|index| self.node(index)) {
            let volume: f64 = (0..3).map(|axis| width(axis, node[axis])).product();
            (0..3).for_each(|axis| matter[axis][node[axis]] += volume);
        }
        let sums = |axis: usize, range: Range<usize>| {
            (range.clone().map(|at| matter[axis][at]).sum::<f64>(), range.map(|at| width(axis, at)).sum::<f64>())
        };
        let gain = |&(axis, cut): &(usize, usize)| {
            let [whole, lower, upper] =
                [nodes[axis].clone(), nodes[axis].start..cut, cut..nodes[axis].end].map(|range| sums(axis, range));
            // A small preference for even halves of the longest side decides where all layers are alike, as in a ring.
            let evenness = 0.05 * whole.0.powi(2) * lower.1 * upper.1 / whole.1.powi(2);
            let purity = (lower.0.powi(2) / lower.1 + upper.0.powi(2) / upper.1) * whole.1;
            (purity + evenness).to_bits()
        };
        let cuts = (0..3).flat_map(|axis| (nodes[axis].start + 1..nodes[axis].end).map(move |cut| (axis, cut)));
        let (axis, cut) = cuts.max_by_key(gain)?;
        let mut halves = [nodes.clone(), nodes.clone()];
        (halves[0][axis].end, halves[1][axis].start) = (cut, cut);
        Some(halves)
    }
}
