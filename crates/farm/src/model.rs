//! The work as a `Model`.

use std::collections::HashSet;

use akb_geometry::{Moments, Solid};
use akb_objects::modelling::{Placed, Rig};
use akb_objects::{Joint, MassSource, Material, Mimic, Model, Part, Piece, assume_resistances};
use anyhow::{Error, Result};

use crate::draft::Draft;
use crate::work::PartDraft;

impl Draft<'_> {
    /// Its model has masses and joints, but no meshes.
    pub fn rig(&self) -> Result<Rig> {
        let (work, shapes) = (&self.work, self.shapes()?);
        let parts = work
            .parts
            .iter()
            .zip(&shapes)
            .map(|(part, shape)| self.weighed(part, shape))
            .collect::<Result<Vec<_>>>()?;
        let mut model =
            Model { name: work.name.clone(), category: work.category.clone(), parts, joints: Vec::new(), source: None };
        model.joints = self.joints(&model.parts)?;
        Ok(Rig { model, parts: shapes })
    }

    /// A link of an opened URDF keeps its files, textures and collision shapes until it is cut.
    pub fn model(&self) -> Result<Model> {
        let Rig { mut model, parts: shapes } = self.rig()?;
        for ((part, draft), shape) in model.parts.iter_mut().zip(&self.work.parts).zip(shapes) {
            (part.visuals, part.collisions) = match self.original(draft) {
                Some(original) => (original.visuals, original.collisions),
                None => (vec![Piece::new(Solid::of_mesh(shape.mesh()), draft.color)], Vec::new()),
            };
        }
        model.source = self.setting.original.as_ref().and_then(|original| original.source.clone());
        Ok(model)
    }

    fn original(&self, draft: &PartDraft) -> Option<Part> {
        let mut part = self.setting.original.as_ref()?.parts.get(draft.link?)?.clone();
        part.transform(&draft.pose);
        Some(part)
    }

    /// Of the volume. The shapes of a link may overlap, which its one mesh does not tell.
    pub fn moments(&self, draft: &PartDraft, shape: &Placed) -> Moments {
        let own = draft.link.and_then(|link| self.setting.original_moments.get(link));
        own.unwrap_or(&shape.shell.moments).moved(&shape.pose)
    }

    fn weighed(&self, draft: &PartDraft, shape: &Placed) -> Result<Part> {
        let (weight, moments) = (&draft.weight, self.moments(draft, shape));
        let material = weight.material.as_deref().map(Material::named).transpose().map_err(Error::msg)?;
        let mut part = Part::new(&draft.name, Vec::new(), Vec::new(), draft.joint.point);
        part.bounds = shape.bounds();
        part.set_material(&moments, material.unwrap_or(Material::UNKNOWN));
        match (weight.mass, self.original(draft)) {
            (Some(mass), Some(original)) if (mass / original.physics.mass - 1.0).abs() < 1e-12 => {
                (part.physics, part.center_of_mass, part.mass_source) =
                    (original.physics, original.center_of_mass, original.mass_source);
            }
            (Some(mass), _) => part.set_mass(&moments, mass, MassSource::Stated),
            (None, _) if material.is_none() => part.mass_source = MassSource::Assumed,
            (None, _) => {}
        }
        part.physics.friction = weight.friction.unwrap_or(material.unwrap_or(Material::UNKNOWN).friction);
        Ok(part)
    }

    fn joints(&self, parts: &[Part]) -> Result<Vec<Joint>> {
        let work = &self.work;
        let mut taken: HashSet<_> =
            work.parts.iter().flat_map(|part| [part.name.clone()].into_iter().chain(part.joint.name.clone())).collect();
        let mut unused = |mut name: String| {
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let mut joints = Vec::new();
        for (child, PartDraft { name, joint: draft, .. }) in work.parts.iter().enumerate().skip(1) {
            let mut joint =
                Joint { parent: work.index_of(draft.parent)?, child, orientation: draft.orientation, ..draft.motion() };
            joint.name = draft.name.clone().unwrap_or_else(|| unused(format!("{name}_joint")));
            if let Some(thread) = &mut joint.thread {
                (thread.link_name, thread.joint_name) =
                    (unused(format!("{name}_thread")), unused(format!("{name}_lead")));
            }
            if let Some((leader, multiplier, offset)) = draft.mimic {
                joint.mimic = Some(Mimic { leader: work.index_of(leader)? - 1, multiplier, offset });
            }
            joints.push(joint);
        }
        assume_resistances(&mut joints, parts);
        for joint in &mut joints {
            let draft = &work.parts[joint.child].joint;
            (joint.friction, joint.damping) =
                (draft.friction.unwrap_or(joint.friction), draft.damping.unwrap_or(joint.damping));
        }
        Ok(joints)
    }
}
