//! What is wanted.

use std::f64::consts::PI;

use akb_files::Quantity;
use akb_objects::JointKind;
use nalgebra::Point3;

use crate::{Failure, KnownObject, Target};

/// What is left out is taken to be the only thing that fits.
#[derive(Default)]
pub struct Goal {
    /// These two are the ids that RViz shows.
    pub object: Option<u32>,
    pub joint: Option<u32>,
    /// From closed. An angle means a hinge and a length a slide, except for zero.
    pub opening: Option<Quantity>,
    /// Its joints are used in place of the estimated ones.
    pub model: Option<KnownObject>,
    /// Whether the joint is left as it was first estimated, to measure what refitting it is worth.
    pub without_refit: bool,
    /// On a second attempt: where the part was let go of, and at what opening. Ids do not outlast a camera that moves.
    pub let_go: Option<(Point3<f64>, f64)>,
}

impl Goal {
    pub fn to(opening: Option<Quantity>) -> Self {
        Self { opening, ..Self::default() }
    }

    pub(crate) fn kind(&self) -> Option<JointKind> {
        match self.opening? {
            Quantity::Radians(0.0) | Quantity::Meters(0.0) => None,
            Quantity::Radians(_) => Some(JointKind::Revolute),
            Quantity::Meters(_) => Some(JointKind::Prismatic),
        }
    }

    /// In radians or metres. Unasked, a hinge opens by a further 45°, and a drawer by 0.1 m as far as it safely stays in.
    pub(crate) fn opening_of(&self, target: &Target) -> Result<f64, Failure> {
        let (joint, base) = (target.joint(), &target.object.estimate.parts[0]);
        let depth_m = base.pose.inverse_transform_vector(&joint.axis).abs().dot(&base.size);
        let (step, widest) = if joint.kind.turns() { (PI / 4.0, PI) } else { (0.1, depth_m) };
        let widest = self.model.as_ref().map_or(widest, |model| model.range(target.index));
        match self.opening {
            None => Ok((joint.opening + step).min(0.75 * widest).max(joint.opening)),
            Some(Quantity::Radians(wanted) | Quantity::Meters(wanted)) if (0.0..=widest).contains(&wanted) => {
                Ok(wanted)
            }
            Some(Quantity::Radians(wanted) | Quantity::Meters(wanted)) => {
                let [widest, wanted] = [widest, wanted].map(|opening| joint.kind.position_text(opening));
                Err(Failure::InvalidGoal(format!("the opening must be from 0 to {widest}, not {wanted}")))
            }
        }
    }
}
