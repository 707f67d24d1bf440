//! Where a joint's parts run into each other.

use nalgebra::Point3;
use serde::Serialize;

use super::Placed;
use crate::{Joint, JointKind};

const SAMPLES: usize = 3000;
/// Arcs are followed in straight steps, short enough that a cap's do not cut into its neck.
const STEP_RAD: f64 = 0.07;
const MAX_STEPS: f64 = 200.0;
/// What lies nearer than this share of the moving parts' size is in touch already, and may slide.
const TOUCH: f64 = 0.003;
/// A joint is blocked once this share of the moving surface has run into something.
const BLOCKED: f64 = 0.004;

/// A point of a moving part, as it lies at zero, and the position at which it first enters a still one.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Hit {
    pub point: Point3<f64>,
    pub position: f64,
}

#[derive(Debug, Serialize)]
pub struct Sweep {
    pub hits: Vec<Hit>,
    /// Below and above zero.
    pub stops: [Option<f64>; 2],
}

impl Sweep {
    /// From zero to both ends of `range`.
    pub fn of(joint: &Joint, moving: &[Placed], still: &[Placed], range: [f64; 2]) -> Self {
        let size = moving.iter().map(|part| part.shell.coarse.bounds.size().norm()).fold(0.0, f64::max);
        let mut points: Vec<_> =
            Placed::samples_of_each(moving, SAMPLES).concat().into_iter().map(|one| one.0).collect();
        points.retain(|point| still.iter().all(|part| part.distance(point) > TOUCH * size));
        let lever = |point: &Point3<f64>| (point - joint.point).cross(&joint.axis).norm();
        // A scanned hinge is one lump, whose halves always rub.
        let hub =
            if joint.kind == JointKind::Revolute { 0.2 * points.iter().map(lever).fold(0.0, f64::max) } else { 0.0 };
        let ways = [range[0].min(0.0), range[1].max(0.0)].map(|end| {
            let steps = if joint.kind.turns() { (end.abs() / STEP_RAD).ceil().min(MAX_STEPS) } else { 1.0 };
            let motions: Vec<_> = (0..=steps as u32).map(|step| joint.motion(end * f64::from(step) / steps)).collect();
            let hit = |point: &Point3<f64>| {
                motions.windows(2).zip(0..).find_map(|(pair, step)| {
                    let blocks = still.iter().filter_map(|part| part.blocks(&(pair[0] * point), &(pair[1] * point)));
                    let position = end * (f64::from(step) + blocks.reduce(f64::min)?) / steps;
                    Some(Hit { point: *point, position })
                })
            };
            let mut hits: Vec<_> = points.iter().filter(|_| end != 0.0).filter_map(hit).collect();
            hits.sort_by(|a, b| a.position.abs().total_cmp(&b.position.abs()));
            hits
        });
        let enough = (BLOCKED * points.len() as f64) as usize;
        let stop = |hits: &Vec<Hit>| Some(hits.iter().filter(|hit| lever(&hit.point) >= hub).nth(enough)?.position);
        Self { stops: ways.each_ref().map(stop), hits: ways.concat() }
    }
}
