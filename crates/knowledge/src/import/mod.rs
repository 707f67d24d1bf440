//! From what a data set or a CAD program wrote to an object of the knowledge base.

mod akb48;
mod partnet;

use akb_files::FileError;
use akb_objects::{JointKind, MassSource, Model};

use crate::Found;
use crate::urdf::{Reading, UNITY_FILE_NAME, UNSORTED};

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub category: Option<String>,
    /// Metres for each of the file's units.
    pub scale: Option<f64>,
    /// The longest side, in metres.
    pub size: Option<f64>,
}

/// The model in metres, with its category and measured masses. Its parts are not yet convex.
pub fn import(found: &Found, options: &ImportOptions) -> Result<Model, FileError> {
    let Reading { mut model, is_akb48, .. } = found.read()?;
    drop_empty_root(&mut model);
    let is_named = |name: &str| found.path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let mut size = options.size;
    if is_named("mobility.urdf") {
        size = size.or(Some(partnet::adapt(&mut model, &found.path)?));
    }
    if let Some(factor) = options.scale.or(size.map(|size| size / model.bounds().size().max())) {
        // A mass that somebody has stated is in kilograms, whatever the unit of length.
        let before: Vec<_> = model.parts.iter().map(|part| part.physics.mass).collect();
        model.scale(factor);
        for (part, mass) in
            model.parts.iter_mut().zip(before).filter(|(part, _)| part.mass_source == MassSource::Stated)
        {
            part.physics = part.physics.with_mass(mass);
        }
    }
    if is_akb48 {
        akb48::read_masses(&mut model, &found.path.with_file_name("physics.json"))?;
        if model.category == UNSORTED && is_named(UNITY_FILE_NAME) {
            model.category = found.group.to_lowercase();
        }
    }
    model.category = options.category.clone().unwrap_or(model.category);
    Ok(model)
}

/// A root that is only a frame, such as `world`. The next link's geometry stays where that frame had it.
fn drop_empty_root(model: &mut Model) {
    while model.parts[0].pieces().is_empty()
        && model.joints[0].kind == JointKind::Fixed
        && model.joints[1..].iter().all(|joint| joint.parent != 0)
    {
        model.parts.remove(0);
        model.joints.remove(0);
        for joint in &mut model.joints {
            (joint.parent, joint.child) = (joint.parent - 1, joint.child - 1);
            joint.mimic.iter_mut().for_each(|mimic| mimic.leader -= 1);
        }
    }
}
