//! One part as the encoder takes it: the points around it, and its joint's state, all in the frame of its box.

use akb_geometry::{Bounds, Camera, Random, Solid};
use akb_objects::{Estimate, JointKind, PartEstimate};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::seq::IndexedRandom;

use super::places::beyond_faces;
use super::{ShapeConfig, squash};
use crate::pose::Neighbors;

/// Points further than this from a part's box, in metres, say nothing about it.
const REACH: f64 = 0.035;
/// Of a whole object.
const MAX_POINTS: usize = 2000;
pub const POINT_WIDTH: usize = 11;
const FIXED_CONTEXT_WIDTH: usize = 59;
/// Brings the offsets to a centre's neighbours, which are shares of the part's diagonal, to about unit size.
const OFFSET_GAIN: f32 = 12.0;

pub struct PartView {
    pub(super) points: Vec<[f32; POINT_WIDTH]>,
    pub(super) levels: Vec<Groups>,
    pub(super) context: Vec<f32>,
}

/// The neighbours of each centre, among the points or the centres before.
pub(super) struct Groups {
    pub members: Vec<usize>,
    pub offsets: Vec<[f32; 3]>,
}

/// Those of a frame's points that the shape module reads for one object.
pub fn points_near(estimate: &Estimate<Camera>, points: impl IntoIterator<Item = Point3<f32>>) -> Vec<Point3<f32>> {
    let boxes: Vec<_> = estimate.parts.iter().map(PartEstimate::solid).collect();
    let is_near = |point: &Point3<f32>| boxes.iter().any(|solid| solid.distance(&point.cast()) < REACH);
    let near: Vec<_> = points.into_iter().filter(is_near).collect();
    near.sample(&mut akb_geometry::seeded(0, 0), MAX_POINTS).copied().collect()
}

pub fn context_width(config: &ShapeConfig) -> usize {
    FIXED_CONTEXT_WIDTH + config.categories.len()
}

impl PartView {
    pub fn new(
        estimate: &Estimate<Camera>,
        index: usize,
        points: &[Point3<f32>],
        config: &ShapeConfig,
        random: &mut Random,
    ) -> Self {
        let part = &estimate.parts[index];
        let (to_part, half) = (part.pose.inverse(), part.size / 2.0);
        let to_local: nalgebra::IsometryMatrix3<f64> = nalgebra::convert(to_part);
        let local = points.iter().map(|point| to_local * point.cast());
        let mut near: Vec<_> = local.filter(|at| (at.coords.abs() - half).max() < REACH).collect();
        if near.is_empty() {
            near.push(Point3::origin());
        }
        let others = other_boxes(estimate, index, |_| to_part);
        let chosen: Vec<_> = near.sample(random, config.points).copied().collect();
        let describe = |at: &Point3<f64>| {
            let [x, y, z] = at.coords.component_div(&half.add_scalar(0.005)).map(|share| share as f32 / 1.5).into();
            let [a, b, c, d, e, f] = beyond_faces(at, &half).map(|beyond| 2.0 * squash(beyond, 0.008));
            let other = others.iter().map(|solid| solid.distance(at)).fold(1.0, f64::min);
            let height = estimate.parts[0].pose.inverse_transform_point(&(part.pose * at)).z;
            let above_table = height + estimate.parts[0].size.z / 2.0;
            [x, y, z, a, b, c, d, e, f, 2.0 * squash(other, 0.008) - 1.0, 2.0 * squash(above_table, 0.01) - 1.0]
        };
        let mut places: Vec<_> = chosen.iter().map(|at| (at / part.size.norm()).cast::<f32>()).collect();
        let mut group = |level: &crate::pose::Level| {
            let among = Neighbors::new(&places);
            let centers = among.spread(level.centers);
            let pairs =
                centers.iter().flat_map(|&center| among.nearest(center, level.neighbors).map(move |n| (center, n)));
            let (members, offsets) =
                pairs.map(|(center, n)| (n, <[f32; 3]>::from((places[n] - places[center]) * OFFSET_GAIN))).unzip();
            places = centers.iter().map(|&center| places[center]).collect();
            Groups { members, offsets }
        };
        let mut points: Vec<_> = chosen.iter().map(describe).collect();
        points.resize(config.points, [0.0; POINT_WIDTH]);
        let mut context = joint_state(estimate, index);
        context.extend(extents(&near, &others, &half));
        context.extend(config.categories.iter().map(|name| 2.0 * f32::from(*name == estimate.category)));
        Self { points, levels: config.levels.iter().map(&mut group).collect(), context }
    }
}

/// The boxes of all parts but one, each with its `motion`.
pub(super) fn other_boxes(
    estimate: &Estimate<Camera>,
    index: usize,
    motion: impl Fn(usize) -> Isometry3<f64>,
) -> Vec<Solid> {
    let others = estimate.parts.iter().enumerate().filter(|(other, _)| *other != index);
    others.map(|(other, part)| part.solid().moved(&motion(other))).collect()
}

/// The same, in the frame of that one part, with all joints closed.
pub(super) fn closed_boxes(estimate: &Estimate<Camera>, index: usize) -> Vec<Solid> {
    let closing = estimate.closing_motions();
    let to_part = (closing[index] * estimate.parts[index].pose).inverse();
    other_boxes(estimate, index, |other| to_part * closing[other])
}

/// The part's size, where the camera is, its joint, and how it lies to the other parts. The base has the first joint.
fn joint_state(estimate: &Estimate<Camera>, index: usize) -> Vec<f32> {
    let part = &estimate.parts[index];
    let (to_part, half) = (part.pose.inverse(), part.size / 2.0);
    let (eye, up) = (to_part.translation.vector, to_part * estimate.parts[0].pose * Vector3::z());
    let mut state: Vec<f64> = part.size.iter().map(|side| (side / 0.06).ln()).collect();
    state.extend((2.0 * eye.normalize()).iter().chain(&up));
    state.extend([2.0 * eye.norm().min(2.0) - 1.4, f64::from(index == 0), estimate.joints.len() as f64 / 2.0]);
    state.push(estimate.confidence);
    match estimate.joint_of(index).or(estimate.joints.first()) {
        Some(joint) => {
            state.extend(
                [JointKind::Prismatic, JointKind::Revolute, JointKind::Screw].map(|kind| f64::from(kind == joint.kind)),
            );
            state.extend((to_part * joint.axis).iter());
            let travel = joint.opening / estimate.parts[joint.child].size.max();
            let (sin, cos) = joint.opening.sin_cos();
            state.extend(if joint.kind.turns() { [sin, cos, 0.0] } else { [0.0, 0.0, 2.0 * travel.min(2.0)] });
            state.extend(
                beyond_faces(&(to_part * joint.point), &half).map(|beyond| f64::from(2.0 * squash(beyond, 0.01))),
            );
        }
        None => state.extend([0.0; 15]),
    }
    let closed = closed_boxes(estimate, index);
    let around = Bounds::enclosing(closed.iter().map(Solid::bounds));
    for axis in 0..3 {
        let ends = [around.min[axis], around.max[axis]].map(|end| if closed.is_empty() { 0.0 } else { end });
        let gaps = ends.into_iter().flat_map(|end| [end - half[axis], end + half[axis]]);
        state.extend(gaps.map(|gap| f64::from(2.0 * squash(gap, 0.01))));
    }
    state.into_iter().map(|value| value as f32).collect()
}

/// How far the part's own points reach beyond each face. All of them count here, and not only those that are sampled.
fn extents(near: &[Point3<f64>], others: &[Solid], half: &Vector3<f64>) -> Vec<f32> {
    let is_own = |at: &&Point3<f64>| {
        let outside = (at.coords.abs() - half).max();
        outside < 0.015 && others.iter().all(|solid| solid.distance(at) > outside.min(0.003))
    };
    let own: Vec<_> = near.iter().filter(is_own).collect();
    let mut values = vec![(own.len() as f32 + 1.0).ln() / 2.0 - 2.5];
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let mut short: Vec<_> = own.iter().map(|at| half[axis] - sign * at[axis]).chain([half[axis]]).collect();
        for rank in [200, 30, 2].map(|one_in| own.len() / one_in) {
            values.push(3.0 * squash(*short.select_nth_unstable_by(rank, f64::total_cmp).1, 0.008));
        }
    }
    values
}
