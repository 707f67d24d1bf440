//! How well a joint suits the shapes that it joins.

use std::cell::OnceCell;

use akb_geometry::{Surface, seeded};
use akb_objects::{Joint, JointKind, Model};
use nalgebra::Point3;

const SAMPLES: usize = 300;
/// A mesh with more triangles is coarsened first.
const MAX_TRIANGLES: usize = 100_000;
/// Paths are followed in straight steps, short enough that a cap's do not cut into its neck.
const STEP_RAD: f64 = 0.06;

/// A model's shapes, each prepared when it is first asked for. Distances are shares of the model's size.
pub struct Fit<'a> {
    model: &'a Model,
    size: f64,
    shapes: Vec<OnceCell<Shape>>,
}

struct Shape {
    surface: Surface,
    samples: Vec<Point3<f64>>,
}

impl<'a> Fit<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            size: model.bounds().size().norm(),
            shapes: model.parts.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// How far the child is from the parent, on the whole. The root of each distance makes contact count most.
    pub fn looseness(&self, joint: &Joint, position: f64) -> f64 {
        let ([parent, child], motion) = (self.pair(joint), joint.motion(position));
        let mean = child.mean(|sample| (parent.surface.distance(&(motion * sample)) / self.size).min(1.0).sqrt());
        mean * mean
    }

    /// The share of the child that passes through the parent's surface on the way from closed to either limit.
    pub fn crossing(&self, joint: &Joint) -> f64 {
        let [parent, child] = self.pair(joint);
        let [from, to] = if joint.is_continuous() { [0.0, joint.opened(1.0)] } else { joint.limits };
        let steps = if joint.kind.turns() { ((to - from) / STEP_RAD).clamp(1.0, 400.0) as u32 } else { 1 };
        let motions: Vec<_> =
            (0..=steps).map(|step| joint.motion(from + (to - from) * f64::from(step) / f64::from(steps))).collect();
        // A touch is no crossing: the path begins and ends a little inside the range.
        child.mean(|sample| {
            let mut path: Vec<_> = motions.iter().map(|motion| motion * sample).collect();
            let last = path.len() - 1;
            (path[0], path[last]) = (path[0].lerp(&path[1], 0.02), path[last].lerp(&path[last - 1], 0.02));
            path.array_windows().any(|[from, to]| parent.surface.cast_ray(from, &(to - from), 1.0).is_some()).into()
        })
    }

    /// How far a hinge's axis passes from the one of its parts that it misses by more.
    pub fn miss(&self, joint: &Joint) -> f64 {
        if joint.kind != JointKind::Revolute {
            return 0.0;
        }
        let from_axis = |point: &Point3<f64>| (point - joint.point).cross(&joint.axis).norm();
        let miss = |shape: &Shape| {
            let is_pierced = [1.0, -1.0]
                .iter()
                .any(|&way| shape.surface.cast_ray(&joint.point, &joint.axis.scale(way), f64::MAX).is_some());
            let points = shape.samples.iter().chain(&shape.surface.mesh.vertices);
            if is_pierced { 0.0 } else { points.map(from_axis).fold(self.size, f64::min) }
        };
        self.pair(joint).map(miss).into_iter().fold(0.0, f64::max) / self.size
    }

    /// The position at which the child lies closest. Zero, or the limit nearest to it, wins unless another is much closer.
    pub fn closed_position(&self, joint: &Joint) -> f64 {
        const MUCH_CLOSER: f64 = 0.7;
        if joint.is_continuous() || joint.kind == JointKind::Fixed {
            return 0.0;
        }
        let [lower, upper] = joint.limits;
        let [near, far] = if lower.abs() <= upper.abs() { [lower, upper] } else { [upper, lower] };
        let others =
            [far].into_iter().chain((lower < 0.0 && 0.0 < upper && near.abs() > 0.1 * far.abs()).then_some(0.0));
        let rated = others.map(|position| (position, self.looseness(joint, position) / MUCH_CLOSER));
        rated.fold((near, self.looseness(joint, near)), |best, other| if other.1 < best.1 { other } else { best }).0
    }

    /// Links without a shape are passed over.
    fn pair(&self, joint: &Joint) -> [&Shape; 2] {
        let Model { parts, joints, .. } = self.model;
        let has_shape = |&part: &usize| !parts[part].pieces().is_empty();
        let mut upwards = std::iter::successors(Some(joint.parent), |&part| Some(joints[part.checked_sub(1)?].parent));
        let mut downwards = std::iter::successors(Some(joint.child), |&part| {
            Some(joints[part..].iter().find(|next| next.parent == part)?.child)
        });
        [upwards.find(has_shape).unwrap_or(joint.parent), downwards.find(has_shape).unwrap_or(joint.child)].map(
            |part| {
                self.shapes[part].get_or_init(|| {
                    let mut mesh = parts[part].mesh();
                    if mesh.triangles.len() > MAX_TRIANGLES {
                        mesh = mesh.simplified(self.size / 300.0);
                    }
                    Shape { samples: mesh.sample(SAMPLES, &mut seeded(0, 0)), surface: Surface::new(mesh, false) }
                })
            },
        )
    }
}

impl Shape {
    fn mean(&self, value: impl Fn(&Point3<f64>) -> f64) -> f64 {
        self.samples.iter().map(value).sum::<f64>() / self.samples.len().max(1) as f64
    }
}
