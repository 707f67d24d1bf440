use akb_geometry::Mesh;
use akb_objects::modelling::{Placed, Proposal, cut, fill_holes, fit_template, merge, partition};
use anyhow::{Context, Error, Result, ensure};
use nalgebra::{Isometry3, Point2};

use crate::draft::Draft;
use crate::store::shell_of;
use crate::work::{JointDraft, MAX_PARTS, PartId, usable_name};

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

    /// All parts as one.
    pub fn whole(&self) -> Result<Placed> {
        match &self.shapes()?[..] {
            [only] => Ok(only.clone()),
            all => {
                Placed::new(merge(&all.iter().map(Placed::mesh).collect::<Vec<_>>())).context("the parts cancel out")
            }
        }
    }

    pub fn transfer(&mut self, template: &str) -> Result<()> {
        let found = self.setting.templates().into_iter().find(|found| found.0 == template);
        let model = found.context("the knowledge base has no such object")?.1.read()?.model;
        ensure!(model.parts.len() <= MAX_PARTS, "{template} has more than the limit of {MAX_PARTS} parts");
        let whole = self.whole()?;
        let (proposal, error) = fit_template(model, &whole);
        self.adopt(&whole, &proposal).with_context(|| format!("{template} does not fit"))?;
        self.notice = Some(format!("Took over the parts of {template}, which fits to {:.1} mm.", 1e3 * error));
        Ok(())
    }

    /// In place of all parts and joints.
    pub fn adopt(&mut self, whole: &Placed, proposal: &Proposal) -> Result<()> {
        let (parts, color) = (partition(whole, proposal), self.work.parts[0].color);
        ensure!(parts.len() > 1, "nothing of the scan lies where a moving part should");
        self.work.parts.clear();
        self.work.posed.clear();
        for (name, shape, joint) in parts {
            let parent = joint.as_ref().map(|joint| self.work.parts[joint.parent].id);
            let part = self.add_part(&usable_name(&name), shape)?;
            (part.color, part.joint.parent) = (color, parent.unwrap_or(part.id));
            joint.iter().for_each(|joint| part.joint.take_motion_of(joint));
        }
        if self.work.category == crate::scans::empty_work().category {
            self.work.category = usable_name(&proposal.category);
        }
        Ok(())
    }
}
