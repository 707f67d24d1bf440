//! What does not change about an object: its parts and joints when closed, in the frame of its base.

use akb_geometry::{Camera, Transform};
use akb_objects::{Estimate, JointEstimate};
use nalgebra::{Isometry3, UnitVector3};

/// cos 20°
const SAME_AXIS: f64 = 0.94;
/// As a share of a part's size along each of its axes, plus this many metres.
const SAME_PLACE: (f64, f64) = (0.35, 0.012);

/// The frame of the base's box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnFrame;

#[derive(Clone)]
pub struct Body(pub Estimate<OwnFrame>);

impl Body {
    pub fn of(estimate: &Estimate<Camera>) -> Self {
        let mut body = estimate.transformed(&Transform::new(estimate.parts[0].pose.inverse()));
        let closing = body.closing_motions();
        body.parts.iter_mut().zip(&closing).for_each(|(part, motion)| part.pose = motion * part.pose);
        for joint in &mut body.joints {
            (joint.axis, joint.point, joint.opening) =
                (closing[joint.parent] * joint.axis, closing[joint.parent] * joint.point, 0.0);
        }
        Self(body)
    }

    /// With its base at `pose`.
    pub fn posed(&self, pose: &Isometry3<f64>, openings: &[f64]) -> Estimate<Camera> {
        let (mut estimate, mut motions) = (self.0.clone(), vec![Isometry3::identity(); self.0.parts.len()]);
        for (joint, &opening) in estimate.joints.iter_mut().zip(openings) {
            let carrier = motions[joint.parent];
            motions[joint.child] = carrier * joint.motion(opening);
            (joint.axis, joint.point, joint.opening) = (carrier * joint.axis, carrier * joint.point, opening);
        }
        estimate.parts.iter_mut().zip(&motions).for_each(|(part, motion)| part.pose = motion * part.pose);
        estimate.transformed(&Transform::new(*pose))
    }

    /// Which of its joints another body's `joint` is.
    pub fn find(&self, other: &Self, joint: &JointEstimate) -> Option<usize> {
        let gap = |own: &JointEstimate| {
            let (part, seen) = (&self.0.parts[own.child], &other.0.parts[joint.child]);
            let room = (part.size * SAME_PLACE.0).add_scalar(SAME_PLACE.1);
            (part.pose.translation.vector - seen.pose.translation.vector).component_div(&room).amax()
        };
        let alike = self
            .0
            .joints
            .iter()
            .enumerate()
            .filter(|(_, own)| own.kind == joint.kind && own.axis.dot(&joint.axis) > SAME_AXIS);
        alike
            .map(|(index, own)| (gap(own), index))
            .filter(|(gap, _)| *gap < 1.0)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index)
    }

    /// Moves one of its joints, and that joint's part, `share` of the way to another body's.
    pub fn blend(&mut self, index: usize, other: &Self, joint: &JointEstimate, share: f64) {
        let own = &mut self.0.joints[index];
        own.point = own.point.lerp(&joint.point, share);
        own.axis = UnitVector3::new_normalize(own.axis.lerp(&joint.axis, share));
        let (part, seen) = (&mut self.0.parts[own.child], &other.0.parts[joint.child]);
        (part.pose, part.size) = (part.pose.lerp_slerp(&seen.pose, share), part.size.lerp(&seen.size, share));
    }

    /// Adds another body's joint and part to the base.
    pub fn adopt(&mut self, other: &Self, joint: &JointEstimate) {
        let mut part = other.0.parts[joint.child].clone();
        if self.0.parts.iter().any(|own| own.name == part.name) {
            part.name = format!("{}_{}", part.name.split('_').next().unwrap_or_default(), self.0.parts.len());
        }
        self.0.joints.push(JointEstimate { parent: 0, child: self.0.parts.len(), ..joint.clone() });
        self.0.parts.push(part);
    }
}
