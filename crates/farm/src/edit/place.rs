use akb_objects::modelling::{Side, centered_on, laid_beside, mated, with_face_to};
use anyhow::{Result, ensure};
use nalgebra::Isometry3;

use crate::command::Face;
use crate::draft::Draft;
use crate::work::PartId;

impl Draft<'_> {
    pub fn move_part(&mut self, id: PartId, motion: &Isometry3<f64>) -> Result<()> {
        self.work.part(id)?.transform(motion);
        Ok(())
    }

    /// The base takes the object's frame with it.
    pub fn orient_part(&mut self, face: &Face, side: Side) -> Result<()> {
        if self.work.index_of(face.part)? == 0 {
            return self.orient_object(face, side);
        }
        self.move_part(face.part, &with_face_to(&self.shape(face.part)?, side, &self.face(face)?.1))
    }

    /// In a row beside the base.
    pub fn lay_out(&mut self) -> Result<()> {
        let ids: Vec<_> = self.work.parts.iter().map(|part| part.id).collect();
        ids.windows(2)
            .try_for_each(|pair| self.move_part(pair[1], &laid_beside(&self.shape(pair[1])?, &self.shape(pair[0])?)))
    }

    pub fn center(&mut self, id: PartId) -> Result<()> {
        let pair = self.pair(id)?;
        self.move_part(id, &centered_on(&pair.child, &pair.parent))
    }

    pub fn mate(&mut self, face: &Face, onto: &Face) -> Result<()> {
        ensure!(face.part != onto.part, "both faces are on one part: click the second on the part that stays");
        self.move_part(face.part, &mated(self.face(face)?, self.face(onto)?))
    }
}
