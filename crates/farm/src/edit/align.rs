use akb_objects::JointKind;
use akb_objects::modelling::{Alignment, Primitive, PrimitiveKind, Side, align, realign, turned_to};
use anyhow::{Result, ensure};
use nalgebra::{Isometry3, Vector3};

use crate::command::Face;
use crate::draft::Draft;

impl Draft<'_> {
    /// To the base: this kind, or the best.
    pub fn fit(&mut self, kind: Option<PrimitiveKind>) -> Result<()> {
        let Alignment { primitive, pose } =
            align(&self.base()?, kind.as_ref().map_or(&PrimitiveKind::ALL, std::slice::from_ref));
        self.move_primitive(primitive, &pose)
    }

    pub fn move_primitive(&mut self, primitive: Primitive, pose: &Isometry3<f64>) -> Result<()> {
        self.work.primitive = Primitive::new(primitive.kind, primitive.size);
        self.work.reframe(pose);
        Ok(())
    }

    pub fn orient_object(&mut self, face: &Face, side: Side) -> Result<()> {
        let turn = turned_to(side, &self.face(face)?.1);
        let Alignment { primitive, pose } = realign(&self.base()?, self.work.primitive.kind, &turn);
        self.move_primitive(primitive, &pose)
    }

    /// Scales the parts whose unit is in doubt, or else all, about the origin of the scans.
    pub fn rescale(&mut self, factor: f64) -> Result<()> {
        ensure!((1e-6..=1e6).contains(&factor), "a scale must be from 0.000001 to 1000000");
        let is_asked = self.work.parts.iter().any(|part| part.is_unit_in_doubt);
        let chosen: Vec<_> =
            self.work.parts.iter().filter(|part| part.is_unit_in_doubt || !is_asked).map(|part| part.id).collect();
        self.work.parts.iter_mut().for_each(|part| part.is_unit_in_doubt = false);
        if factor == 1.0 {
            return Ok(());
        }
        let frame = self.work.frame;
        self.work.reframe(&frame.inverse());
        let slides = self.work.parts.iter().filter(|part| part.joint.kind == JointKind::Prismatic);
        let slides: Vec<_> = slides.map(|part| part.id).filter(|id| chosen.contains(id)).collect();
        let stretch_of = |id| if slides.contains(&id) { factor } else { 1.0 };
        for &id in &chosen {
            self.reshape(id, self.shape(id)?.shell.mesh.clone().scaled(&Vector3::repeat(factor)))?;
            let part = self.work.part(id)?;
            let stretch = stretch_of(id);
            part.pose.translation.vector *= factor;
            let joint = &mut part.joint;
            (joint.point, joint.pitch, joint.closed) =
                (joint.point * factor, joint.pitch * factor, joint.closed * stretch);
            joint.limits = joint.limits.map(|limits| limits.map(|limit| limit * stretch));
            joint.mimic = (joint.mimic).map(|(leader, multiplier, offset)| {
                (leader, multiplier * stretch / stretch_of(leader), offset * stretch)
            });
        }
        let factor = if chosen.contains(&self.work.parts[0].id) { factor } else { 1.0 };
        self.work.primitive.size *= factor;
        self.work.reframe(&Isometry3::from_parts((frame.translation.vector * factor).into(), frame.rotation));
        self.work.posed.clear();
        Ok(())
    }
}
