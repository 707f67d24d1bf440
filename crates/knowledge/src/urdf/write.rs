use std::collections::HashSet;
use std::path::Path;

use akb_files::{Element, FileError};
use akb_objects::{Joint, JointKind, Model, Part};
use nalgebra::Isometry3;

use super::values::{precise, refuse_too_large, set_origin, spaced};
use super::write_pieces::PieceWriter;
use super::{FORMAT_VERSION, OWN, inertial, screws};

/// What a `<limit>` must have, and nothing here uses.
const LIMIT_DEFAULTS: [(&str, &str); 2] = [("effort", "100"), ("velocity", "10")];

/// Saves standard URDF, with its meshes beside it. All that the model's source has beyond the model is kept.
pub fn write(model: &Model, path: &Path) -> Result<(), FileError> {
    let mut document = model.source.as_ref().map_or_else(Element::default, |source| source.document.clone());
    let mut writer = Writer {
        model,
        robot: document.entry("robot"),
        pieces: PieceWriter::new(model, path)?,
        written: HashSet::new(),
    };
    writer.robot.set("name", &model.name).entry(OWN).set("version", FORMAT_VERSION).set("category", &model.category);
    if writer.robot.child("mujoco").is_none() {
        // Otherwise MuJoCo looks for meshes without their folders, and merges the root into its world.
        writer.robot.entry("mujoco").entry("compiler").set("strippath", "false").set("fusestatic", "false");
    }
    writer.link(&model.parts[0], &Isometry3::identity(), false)?;
    for (index, joint) in model.joints.iter().enumerate() {
        let (parent, child) = (&model.parts[joint.parent], &model.parts[joint.child]);
        writer.link(child, &joint.frame(), joint.kind != JointKind::Fixed)?;
        match joint.thread.as_ref().map(|thread| screws::split(joint, index, thread)) {
            None => writer.joint(joint, parent, child),
            Some((between, turn, advance)) => {
                writer.link(&between, &joint.frame(), true)?;
                writer.joint(&turn, parent, &between);
                writer.joint(&advance, &between, child);
            }
        }
    }
    let Writer { robot, written, pieces, .. } = writer;
    model.source.iter().for_each(|source| pieces.rename_textures(robot, &source.folder));
    let is_gone = |one: &Element| !written.contains(&(&*one.name, one.attribute("name").unwrap_or_default().into()));
    robot.remove(|element| ["link", "joint"].contains(&&*element.name) && is_gone(element));
    refuse_too_large(robot).map_err(|cause| FileError::Malformed { path: path.into(), cause })?;
    akb_files::write_atomically(path, document.to_document())
}

struct Writer<'a> {
    model: &'a Model,
    robot: &'a mut Element,
    pieces: PieceWriter,
    written: HashSet<(&'static str, String)>,
}

impl Writer<'_> {
    fn element(&mut self, kind: &'static str, name: &str) -> &mut Element {
        self.written.insert((kind, name.into()));
        let mut new = Element::new(kind);
        new.set("name", name);
        self.robot.find_or_add(new, |element| element.name == kind && element.attribute("name") == Some(name))
    }

    fn link(&mut self, part: &Part, frame: &Isometry3<f64>, is_moving: bool) -> Result<(), FileError> {
        let pieces = self.pieces.elements(part, frame)?;
        let link = self.element("link", &part.name);
        // Visuals that could not be read stay as they are.
        link.remove(|element| element.name == "collision" || element.name == "visual" && !part.visuals.is_empty());
        pieces.into_iter().for_each(|piece| link.push(piece));
        inertial::write(link, frame, part, is_moving);
        Ok(())
    }

    fn joint(&mut self, joint: &Joint, parent: &Part, child: &Part) {
        let model = self.model;
        let element = self.element("joint", &joint.name);
        element.set("type", if joint.is_continuous() { "continuous" } else { joint.kind.name() });
        element.entry("parent").set("link", &parent.name);
        element.entry("child").set("link", &child.name);
        set_origin(element, &(model.frame(joint.parent).inverse() * joint.frame()));
        if joint.kind == JointKind::Fixed {
            return;
        }
        element.entry("axis").set("xyz", spaced(&joint.orientation.inverse_transform_vector(&joint.axis)));
        if !joint.is_continuous() {
            element.entry("limit").set("lower", precise(joint.limits[0])).set("upper", precise(joint.limits[1]));
            element.entry(OWN).set("closed", precise(joint.closed));
        }
        for limit in element.elements_mut().filter(|child| child.name == "limit") {
            for (name, default) in LIMIT_DEFAULTS {
                limit.set(name, limit.attribute(name).unwrap_or(default).to_owned());
            }
        }
        element.entry("dynamics").set("friction", precise(joint.friction)).set("damping", precise(joint.damping));
        match joint.mimic {
            Some(mimic) => {
                let tie = element.entry("mimic").set("joint", &model.joints[mimic.leader].name);
                tie.set("multiplier", precise(mimic.multiplier)).set("offset", precise(mimic.offset));
            }
            None => element.remove(|child| child.name == "mimic"),
        }
    }
}
