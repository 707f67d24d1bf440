//! What can be wrong with an object that its file describes correctly.

use akb_geometry::Shape;
use akb_objects::{JointKind, Model, Part};

use crate::Finding;
use crate::fit::Fit;

/// The longest side of an everyday object, in metres.
const SIZES: std::ops::Range<f64> = 0.005..5.0;
/// From foam to lead, in kg/m³. A casing that is modelled solid comes out light.
const DENSITIES: std::ops::Range<f64> = 5.0..23_000.0;
const MAX_MISS: f64 = 0.05;
const MAX_CROSSING: f64 = 0.3;

/// `volumes` are those of the parts.
pub fn check(model: &Model, volumes: &[f64]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let size = model.bounds().size().max();
    if !SIZES.contains(&size) {
        let remedy = "If its unit is not the metre, import it with --scale or --size";
        findings.push(Finding::link(&model.parts[0].name, format!("the object is {size:.4} m long"), remedy));
    }
    for (part, volume) in model.parts.iter().zip(volumes).filter(|(part, _)| !part.pieces().is_empty()) {
        let density = part.physics.mass / volume;
        if !DENSITIES.contains(&density) {
            let problem = format!("its mass of {} kg is a density of {density:.0} kg/m³", part.physics.mass);
            findings.push(Finding::link(
                &part.name,
                problem,
                "Give the mass in kilograms, with `akb objects physics --mass`",
            ));
        }
        if has_holes(part) {
            let problem = "its mesh is open, so its volume is that with the holes capped";
            findings.push(Finding::link(
                &part.name,
                problem,
                "Weigh it rather than name its material, or close the mesh",
            ));
        }
    }
    let fit = Fit::new(model);
    for joint in model.joints.iter().filter(|joint| joint.kind != JointKind::Fixed) {
        let mut found = |problem: String, remedy| findings.push(Finding::joint(&joint.name, problem, remedy));
        if joint.limits[0] == joint.limits[1] {
            found("its limits are equal, so it cannot move".into(), "Give it a range, or make it continuous or fixed");
        }
        let (miss, crossing) = (fit.miss(joint), fit.crossing(joint));
        if miss > MAX_MISS {
            let distance = miss * model.bounds().size().norm();
            found(
                format!("its axis passes {:.0} mm from one of its parts", 1e3 * distance),
                "Check its origin and axis",
            );
        }
        if crossing > MAX_CROSSING {
            let (child, parent) = (&model.parts[joint.child].name, &model.parts[joint.parent].name);
            let problem = format!("{:.0} % of {child} passes through {parent} within its limits", 100.0 * crossing);
            found(problem, "Reverse its axis, or narrow its limits");
        }
    }
    findings
}

fn has_holes(part: &Part) -> bool {
    part.solids().any(|solid| matches!(&solid.shape, Shape::Mesh(surface) if !surface.mesh.is_closed()))
}
