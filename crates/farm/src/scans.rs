//! The first state of a piece of work, from meshes, clouds or a URDF.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use akb_geometry::Mesh;
use akb_knowledge::urdf::UNSORTED;
use akb_knowledge::{Found, ImportOptions};
use akb_meshes::Scan;
use akb_objects::modelling::{Placed, Primitive, PrimitiveKind, Shell, surface_of_cloud};
use akb_objects::{MassSource, Model};
use anyhow::{Context, Error, Result, ensure};
use nalgebra::{Isometry3, Vector3};

use crate::draft::Draft;
use crate::store::shell_of;
use crate::work::{MAX_PARTS, Weight, Work, usable_name};

/// A longest side outside this, in metres, was probably measured in another unit.
const LIKELY_SIZES: Range<f64> = 0.008..2.5;

pub struct Scanned {
    name: String,
    shell: Arc<Shell>,
    color: Option<[u8; 3]>,
}

impl Scanned {
    pub fn read(path: &Path) -> Result<Self> {
        let (mesh, color) = match akb_meshes::read_scan(path)? {
            Scan::Mesh(loaded) => (Ok(oriented(loaded.mesh)), loaded.color),
            Scan::Cloud(cloud) => {
                (surface_of_cloud(&cloud.points.iter().map(|at| at.cast()).collect::<Vec<_>>()), None)
            }
        };
        let shell = mesh.map_err(Error::msg).and_then(shell_of).with_context(|| path.display().to_string())?;
        Ok(Self { name: usable_name(&path.file_stem().unwrap_or_default().to_string_lossy()), shell, color })
    }
}

fn oriented(mesh: Mesh) -> Mesh {
    if mesh.is_closed() { mesh } else { mesh.wound_alike() }.facing_outwards()
}

pub fn is_urdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("urdf"))
}

/// Each of its parts has a shape.
pub fn read_urdf(path: &Path) -> Result<Model> {
    let mut model = akb_knowledge::import(&Found::new(path), &ImportOptions::default())?;
    if model.parts.iter().any(|part| part.pieces().is_empty()) {
        model.merge_rigid_parts();
    }
    ensure!(!model.parts[0].pieces().is_empty(), "{}: its root has no shape, and only moving parts", path.display());
    ensure!(model.parts.len() <= MAX_PARTS, "{} has more than the limit of {MAX_PARTS} parts", path.display());
    Ok(model)
}

pub fn empty_work() -> Work {
    Work {
        name: "object".into(),
        category: UNSORTED.into(),
        frame: Isometry3::identity(),
        primitive: Primitive::new(PrimitiveKind::Box, Vector3::repeat(1.0)),
        parts: Vec::new(),
        posed: Default::default(),
    }
}

impl Draft<'_> {
    pub fn open_scans(&mut self, scans: Vec<Scanned>) -> Result<()> {
        let is_whole = scans.len() == 1;
        self.work.name.clone_from(&scans[0].name);
        scans.into_iter().try_for_each(|scan| self.add_scan(scan))?;
        if is_whole {
            self.work.parts[0].name = "base".into();
        }
        self.fit(None)
    }

    /// It lies as it would if it had been scanned together with the first.
    pub fn add_scan(&mut self, Scanned { name, shell, color }: Scanned) -> Result<()> {
        let is_in_doubt = !LIKELY_SIZES.contains(&shell.coarse.bounds.size().max());
        let part = self.add_part(&name, Placed { shell, pose: self.work.frame.inverse() })?;
        (part.color, part.is_unit_in_doubt) = (color, is_in_doubt);
        Ok(())
    }

    /// Its frame stays as it is.
    pub fn open_urdf(&mut self, model: &Model) -> Result<()> {
        (self.work.name, self.work.category) = (usable_name(&model.name), usable_name(&model.category));
        let bounds = model.parts[0].bounds;
        self.work.primitive.size = bounds.size().map(|side| side.max(1e-3));
        for (index, given) in model.parts.iter().enumerate() {
            let shape = Placed::new(given.mesh()).with_context(|| format!("the link {} has no area", given.name))?;
            let part = self.add_part(&usable_name(&given.name), shape)?;
            (part.link, part.color) = (Some(index), given.pieces()[0].color);
            part.is_unit_in_doubt = !LIKELY_SIZES.contains(&model.bounds().size().max());
            let mass = (given.mass_source != MassSource::Assumed).then_some(given.physics.mass);
            part.weight = Weight { mass, material: None, friction: Some(given.physics.friction) };
        }
        for joint in &model.joints {
            let mimic = joint.mimic.map(|tie| (self.work.parts[tie.leader + 1].id, tie.multiplier, tie.offset));
            let parent = self.work.parts[joint.parent].id;
            let draft = &mut self.work.parts[joint.child].joint;
            draft.take_motion_of(joint);
            (draft.name, draft.parent, draft.mimic) = (Some(joint.name.clone()), parent, mimic);
            (draft.orientation, draft.friction, draft.damping) =
                (joint.orientation, Some(joint.friction), Some(joint.damping));
        }
        Ok(())
    }
}
