//! Fitting an annotated object of a similar shape to a scan, to take over its parts and joints.

use std::f64::consts::FRAC_PI_2;

use akb_geometry::{Bounds, Mesh, Solid, seeded};
use nalgebra::{Isometry3, Point3, UnitVector3, Vector3};

use super::nearest::Nearest;
use super::{Placed, Proposal};
use crate::{Joint, JointKind, Model};

const SAMPLES: usize = 800;
const OPENINGS: u32 = 18;
/// What stretching one side to twice another's scale costs, in shares of the diagonal.
const STRETCH_COST: f64 = 0.01;

/// Turned by quarters, opened and stretched to the scan's bounds. Also gives the mean distance that is left.
pub fn fit_template(template: Model, scan: &Placed) -> (Proposal, f64) {
    let template = template.on_table(f64::INFINITY);
    let meshes: Vec<_> = template.parts.iter().map(|part| part.mesh()).collect();
    let area: f64 = meshes.iter().map(Mesh::area).sum();
    let sample = |mesh: &Mesh| mesh.sample((SAMPLES as f64 * mesh.area() / area).ceil() as usize, &mut seeded(0, 0));
    let samples: Vec<_> = meshes.iter().map(sample).collect();
    let points: Vec<_> = scan.samples(SAMPLES).map(|sample| sample.0).collect();
    let (goal, on_scan) = (Bounds::around(points.iter().copied()), Nearest::new(points.iter().copied()));
    let lay = |quarters: u32, positions: &[f64]| {
        let turn = Isometry3::rotation(Vector3::z() * FRAC_PI_2 * f64::from(quarters));
        let motions: Vec<_> = template.part_motions(positions).iter().map(|motion| turn * motion).collect();
        let posed =
            || samples.iter().zip(&motions).flat_map(|(own, motion)| own.iter().map(move |point| motion * point));
        let bounds = Bounds::around(posed());
        let stretch = goal.size().zip_map(&bounds.size(), |wanted, is| wanted.max(1e-6) / is.max(1e-6));
        let shift = goal.center().coords - bounds.center().coords.component_mul(&stretch);
        let laid: Vec<Point3<f64>> =
            posed().map(|point| (point.coords.component_mul(&stretch) + shift).into()).collect();
        let mean =
            |from: &[Point3<f64>], to: &Nearest| from.iter().map(|at| to.one(at).1).sum::<f64>() / from.len() as f64;
        // A scan lacks the hidden faces, so those of the template count less.
        let error = 0.7 * mean(&points, &Nearest::new(laid.iter().copied())) + 0.3 * mean(&laid, &on_scan);
        let cost = error + STRETCH_COST * goal.size().norm() * (stretch.max() / stretch.min()).log2();
        Laid { cost, error, motions, stretch, shift, positions: positions.to_vec() }
    };
    let better = |one: Laid, other: Laid| if other.cost < one.cost { other } else { one };
    let search = |quarters| {
        let mut best = lay(quarters, &template.opened(0.0));
        for (index, joint) in template.joints.iter().enumerate().filter(|(_, joint)| joint.is_free()) {
            for step in 1..=OPENINGS {
                let mut positions = best.positions.clone();
                positions[index] = joint.opened(f64::from(step) / f64::from(OPENINGS));
                best = better(best, lay(quarters, &template.with_mimics(&positions)));
            }
        }
        best
    };
    let Laid { error, motions, stretch, shift, positions, .. } = (1..4).map(search).fold(search(0), better);

    let parts = template.parts.iter().zip(meshes).zip(&motions).map(|((part, mesh), motion)| {
        let mesh = mesh.moved(motion).scaled(&stretch).moved(&shift.into());
        (part.name.clone(), Solid::of_mesh(mesh.simplified(goal.size().norm() / 300.0)))
    });
    let joints = template.joints.iter().zip(positions).map(|(joint, position)| {
        let motion = motions[joint.parent];
        let (axis, length) = UnitVector3::new_and_get((motion * *joint.axis).component_mul(&stretch));
        let point = ((motion * joint.point).coords.component_mul(&stretch) + shift).into();
        let unit = if joint.kind == JointKind::Prismatic { length } else { 1.0 };
        let limits = joint.limits.map(|limit| (limit - position) * unit);
        Joint { axis, point, limits, closed: limits[0], mimic: None, ..joint.clone() }
    });
    (Proposal { category: template.category.clone(), parts: parts.collect(), joints: joints.collect() }, error)
}

struct Laid {
    cost: f64,
    error: f64,
    motions: Vec<Isometry3<f64>>,
    stretch: Vector3<f64>,
    shift: Vector3<f64>,
    positions: Vec<f64>,
}
