use akb_geometry::Mesh;
use akb_objects::modelling::{Placed, cut, fill_holes, merge};
use anyhow::{Error, Result, ensure};
use nalgebra::{Isometry3, Point2};

use crate::draft::Draft;
use crate::store::shell_of;
use crate::work::{JointDraft, MAX_PARTS, PartId};

/// A loose piece with less of a part's area stays with the largest.
const MIN_PIECE: f64 = 0.005;

impl Draft<'_> {
    /// What lies inside the outline becomes a new part, or joins the part `into`.
    pub fn cut(
        &mut self,
        id: PartId,
        view: &Isometry3<f64>,
        outline: &[Point2<f64>],
        into: Option<PartId>,
        close: bool,
    ) -> Result<()> {
        let Placed { shell, pose } = self.shape(id)?;
        let [inside, outside] = cut(&shell.mesh, &(pose.inverse() * view), outline, close).map_err(Error::msg)?;
        let name = &self.work.part(id)?.name;
        ensure!(!inside.triangles.is_empty(), "the outline holds nothing of {name}: select the part that is to be cut");
        ensure!(!outside.triangles.is_empty(), "the outline holds all of {name}: draw it around what is to come off");
        self.reshape(id, outside)?;
        let piece = self.add_piece(id, inside)?;
        into.map_or(Ok(()), |into| self.merge(piece, into))
    }

    /// A new part that the given one carries, from a mesh in that one's frame.
    fn add_piece(&mut self, of: PartId, mesh: Mesh) -> Result<PartId> {
        let whole = self.work.part(of)?;
        // What the whole weighed says nothing of either.
        whole.weight.mass = None;
        let (pose, weight) = (whole.pose, whole.weight.clone());
        let piece = self.add_part("part", Placed { shell: shell_of(mesh)?, pose })?;
        (piece.joint.parent, piece.weight) = (of, weight);
        Ok(piece.id)
    }

    pub fn fill_holes(&mut self, id: PartId) -> Result<()> {
        self.reshape(id, fill_holes(self.shape(id)?.shell.mesh.clone()))
    }

    pub fn separate(&mut self, id: PartId) -> Result<()> {
        let mesh = &self.shape(id)?.shell.mesh;
        let (mut pieces, least) = (mesh.components(), MIN_PIECE * mesh.area());
        pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.area().to_bits()));
        let large = pieces.partition_point(|piece| piece.area() > least).min(MAX_PARTS);
        ensure!(large > 1, "{} is in one piece: cut it with an outline", self.work.part(id)?.name);
        let loose: Vec<_> = pieces.drain(1..large).collect();
        self.reshape(id, pieces.into_iter().collect())?;
        loose.into_iter().try_for_each(|piece| self.add_piece(id, piece).map(drop))
    }

    pub fn merge(&mut self, id: PartId, into: PartId) -> Result<()> {
        ensure!(id != into, "a part cannot be merged into itself");
        let (gone, kept) = (self.shape(id)?, self.shape(into)?);
        self.reshape(into, merge(&[kept.shell.mesh.clone(), gone.moved(&kept.pose.inverse()).mesh()]))?;
        let mass = self.work.part(id)?.weight.mass;
        let weight = &mut self.work.part(into)?.weight;
        weight.mass = weight.mass.zip(mass).map(|(own, other)| own + other);
        if self.work.index_of(id)? == 0 {
            self.make_base(into)?;
        }
        self.work
            .parts
            .iter_mut()
            .filter(|part| part.joint.parent == id && part.id != into)
            .for_each(|part| part.joint.parent = into);
        self.delete(id)
    }

    pub fn delete(&mut self, id: PartId) -> Result<()> {
        let gone = self.work.parts.remove(self.work.index_of(id)?);
        self.work
            .parts
            .iter_mut()
            .filter(|part| part.joint.parent == id)
            .for_each(|part| part.joint.parent = gone.joint.parent);
        Ok(())
    }

    /// The joints between it and the old base turn round.
    pub fn make_base(&mut self, id: PartId) -> Result<()> {
        let (first, mut index) = (self.work.index_of(id)?, self.work.index_of(id)?);
        let mut joint = JointDraft::fixed(id, self.work.parts[index].joint.point);
        loop {
            let part = &mut self.work.parts[index];
            let old = std::mem::replace(&mut part.joint, joint);
            if index == 0 {
                break;
            }
            let parent = old.parent;
            joint = JointDraft { parent: part.id, axis: -old.axis, ..old };
            index = self.work.index_of(parent)?;
        }
        self.work.parts[..=first].rotate_right(1);
        Ok(())
    }
}
