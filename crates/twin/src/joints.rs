//! One frame does not show how far a joint can open, so its range is that which is typical of its family.

use akb_geometry::Object;
use akb_objects::modelling::typical_thread;
use akb_objects::{Estimate, Family, Joint, JointEstimate, JointKind, Model, Split, Thread, generate};
use nalgebra::Vector3;

/// A family's typical range is the median of so many of its objects.
const EXAMPLES: u64 = 9;

/// The joint as it lies when all are closed.
pub fn closed(estimate: &Estimate<Object>, joint: &JointEstimate) -> Joint {
    let (closing, child) = (estimate.closing_motions()[joint.parent], &estimate.parts[joint.child]);
    let ends = [joint.parent, joint.child];
    let mut result =
        Joint::new(&format!("{}_joint", child.name), joint.kind, ends, closing * joint.axis, closing * joint.point);
    let range = typical_range(&estimate.category, joint) * unit(joint.kind, &result.axis, &child.size);
    result.limits = [0.0, range.max(joint.opening)];
    result.thread = (joint.kind == JointKind::Screw).then(|| Thread {
        link_name: format!("{}_thread", child.name),
        joint_name: format!("{}_lead", child.name),
        ..typical_thread()
    });
    result
}

/// A slide's range is a share of its part's length.
fn unit(kind: JointKind, axis: &Vector3<f64>, size: &Vector3<f64>) -> f64 {
    if kind.turns() { 1.0 } else { axis.abs().dot(size) }
}

fn typical_range(category: &str, joint: &JointEstimate) -> f64 {
    let like_it = |model: Model| {
        let is_alike = |other: &&Joint| {
            other.kind == joint.kind
                && other.is_free()
                && !other.is_continuous()
                && (other.parent == 0) == (joint.parent == 0)
        };
        let other = model.joints.iter().find(is_alike)?;
        Some(other.limits[1] / unit(other.kind, &other.axis, &model.parts[other.child].bounds.size()))
    };
    let examples = Family::named(category).into_iter().flat_map(|family| {
        (0..EXAMPLES).map(move |index| generate(family, Split::Train.number(index), &family.variety()))
    });
    let mut ranges: Vec<_> = examples.filter_map(like_it).collect();
    ranges.sort_by(f64::total_cmp);
    ranges.get(ranges.len() / 2).copied().unwrap_or(match joint.kind {
        JointKind::Prismatic => 0.8,
        JointKind::Screw => 720_f64.to_radians(),
        _ => 110_f64.to_radians(),
    })
}
