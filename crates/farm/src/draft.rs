//! A copy of the work that a command changes, with all that it may need for that.

use akb_cli::args::annotate::AnnotateArgs;
use akb_geometry::{Mesh, Moments};
use akb_objects::Model;
use akb_objects::modelling::{Pair, Placed, Sample};
use anyhow::{Context, Result};

use crate::command::Face;
use crate::frames::Recording;
use crate::store::Store;
use crate::work::{JointDraft, PartDraft, PartId, Work};

/// What stays the same while the server runs.
pub struct Setting {
    pub args: AnnotateArgs,
    pub store: Store,
    pub recordings: Vec<Recording>,
    /// The URDF that was opened.
    pub original: Option<Model>,
    pub original_moments: Vec<Moments>,
}

pub struct Draft<'a> {
    pub work: Work,
    pub setting: &'a Setting,
    /// What the user is told of the outcome.
    pub notice: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(work: Work, setting: &'a Setting) -> Self {
        Self { work, setting, notice: None }
    }

    pub fn shape(&self, id: PartId) -> Result<Placed> {
        let part = &self.work.parts[self.work.index_of(id)?];
        Ok(Placed { shell: self.setting.store.shell(&part.shape)?, pose: part.pose })
    }

    pub fn shapes(&self) -> Result<Vec<Placed>> {
        self.work.parts.iter().map(|part| self.shape(part.id)).collect()
    }

    pub fn base(&self) -> Result<Placed> {
        self.shape(self.work.parts[0].id)
    }

    pub fn pair(&self, child: PartId) -> Result<Pair> {
        let index = Some(self.work.index_of(child)?).filter(|&index| index > 0).context("the base has no joint")?;
        Ok(Pair { parent: self.shape(self.work.parts[index].joint.parent)?, child: self.shape(child)? })
    }

    pub fn face(&self, face: &Face) -> Result<Sample> {
        let normal = face.normal.try_normalize(1e-9).context("that face has no direction")?;
        Ok(self.shape(face.part)?.face_at((face.point, normal)))
    }

    /// It is fixed to the base.
    pub fn add_part(&mut self, name: &str, shape: Placed) -> Result<&mut PartDraft> {
        let parts = &self.work.parts;
        let id = (0..).find(|&id| parts.iter().all(|part| part.id != id)).unwrap_or_default();
        let part = PartDraft {
            id,
            name: self.work.unused_name(name),
            joint: JointDraft::fixed(parts.first().map_or(id, |base| base.id), shape.bounds().center()),
            color: parts.first().and_then(|base| base.color),
            shape: self.setting.store.put(shape.shell)?,
            pose: shape.pose,
            is_unit_in_doubt: false,
            link: None,
            weight: Default::default(),
        };
        self.work.parts.push(part);
        self.work.part(id)
    }

    /// Gives a part another mesh, in the part's own frame.
    pub fn reshape(&mut self, id: PartId, mesh: Mesh) -> Result<()> {
        let shape = self.setting.store.put(crate::store::shell_of(mesh)?)?;
        let part = self.work.part(id)?;
        (part.shape, part.link) = (shape, None);
        Ok(())
    }
}
