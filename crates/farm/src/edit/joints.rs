use std::f64::consts::TAU;

use akb_objects::modelling::{Line, Sweep};
use akb_objects::{Joint, JointKind, Thread};
use anyhow::{Context, Result};
use nalgebra::UnitVector3;

use crate::draft::Draft;
use crate::work::{JointDraft, PartId};

impl JointDraft {
    /// Without its name, its place in the tree and its resistance.
    pub fn motion(&self) -> Joint {
        let thread = Thread { lead: self.pitch / TAU, link_name: String::new(), joint_name: String::new() };
        Joint {
            limits: self.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
            closed: self.closed,
            thread: (self.kind == JointKind::Screw).then_some(thread),
            ..Joint::new("", self.kind, [0, 1], self.axis, self.point)
        }
    }

    pub fn take_motion_of(&mut self, joint: &Joint) {
        (self.kind, self.axis, self.point, self.closed) = (joint.kind, joint.axis, joint.point, joint.closed);
        self.limits = (!joint.is_continuous()).then_some(joint.limits);
        self.pitch = joint.thread.as_ref().map_or(0.0, |thread| thread.lead * TAU);
    }
}

impl Draft<'_> {
    pub fn choose_joint(&mut self, id: PartId, kind: JointKind) -> Result<()> {
        let guess = self.pair(id)?.guess(kind);
        let joint = &mut self.work.part(id)?.joint;
        joint.take_motion_of(&guess);
        (joint.mimic, joint.friction, joint.damping) = (None, None, None);
        Ok(())
    }

    pub fn set_joint(&mut self, id: PartId, joint: JointDraft) -> Result<()> {
        let axis = UnitVector3::try_new(*joint.axis, 1e-9).context("an axis needs a direction, and this is zero")?;
        let own = &mut self.work.part(id)?.joint;
        *own = JointDraft { axis, name: own.name.take(), orientation: own.orientation, ..joint };
        Ok(())
    }

    pub fn snap_axis(&mut self, id: PartId, line: Line) -> Result<()> {
        let pair = self.pair(id)?;
        let joint = &mut self.work.part(id)?.joint;
        joint.take_motion_of(&pair.along(joint.motion(), line));
        Ok(())
    }

    pub fn find_limits(&mut self, id: PartId) -> Result<()> {
        let pair = self.pair(id)?;
        let joint = &mut self.work.part(id)?.joint;
        joint.take_motion_of(&pair.with_limits(joint.motion()));
        Ok(())
    }

    /// Of a part and all that it carries, against the others as they were scanned.
    pub fn sweep(&self, id: PartId) -> Result<Sweep> {
        let (mut carried, mut moving, mut still) = (vec![id], Vec::new(), Vec::new());
        for (index, (part, shape)) in self.work.parts.iter().zip(self.shapes()?).enumerate() {
            if part.id == id || index > 0 && carried.contains(&part.joint.parent) {
                carried.push(part.id);
                moving.push(shape);
            } else {
                still.push(shape);
            }
        }
        let joint = &self.work.parts[self.work.index_of(id)?].joint;
        Ok(Sweep::of(&joint.motion(), &moving, &still, joint.limits.unwrap_or([0.0, TAU])))
    }
}
