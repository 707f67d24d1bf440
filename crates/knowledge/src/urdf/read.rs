use std::path::Path;
use std::sync::Arc;

use akb_files::{Element, FileError};
use akb_objects::{JointKind, Model, Part, Source};
use nalgebra::Isometry3;

use super::joints::Tree;
use super::pieces::PieceReader;
use super::values::{Result, child, fault, number};
use super::{FORMAT_VERSION, OWN, UNSORTED, inertial, screws, unity};
use crate::Finding;
use crate::fit::Fit;

pub struct Reading {
    pub model: Model,
    /// What had to be made up or corrected.
    pub findings: Vec<Finding>,
    /// It is in AKB-48's dialect, which other tools misread.
    pub is_akb48: bool,
}

pub fn read(path: &Path) -> std::result::Result<Reading, FileError> {
    let document = akb_files::read_xml(path)?;
    let folder = std::fs::canonicalize(path.parent().filter(|folder| !folder.is_empty()).unwrap_or(Path::new(".")))?;
    let mut reading =
        read_robot(&document, &folder, path).map_err(|cause| FileError::Malformed { path: path.into(), cause })?;
    reading.model.source = Some(Arc::new(Source { document, folder }));
    Ok(reading)
}

fn read_robot(document: &Element, folder: &Path, path: &Path) -> Result<Reading> {
    let robot = child(document, "robot").map_err(|_| "it is no URDF, which has one <robot> element")?;
    refuse_other_dialects(robot)?;
    let (tree, mut findings) = (Tree::of(robot)?, Vec::new());
    let joints = tree.read_joints(&mut findings)?;
    let category = robot.child(OWN).and_then(|own| own.attribute("category")).unwrap_or(UNSORTED).into();
    let mut model = Model {
        name: robot.attribute("name").unwrap_or("object").into(),
        category,
        parts: Vec::new(),
        joints,
        source: None,
    };
    let in_link = |link: &Element, cause| format!("link {}: {cause}", link.attribute("name").unwrap_or_default());
    let mut pieces = PieceReader::new(robot, folder);
    for (index, link) in tree.links.iter().enumerate() {
        let part = read_shapes(link, &model.frame(index), &mut pieces, &mut findings);
        model.parts.push(part.map_err(|cause| in_link(link, cause))?);
    }
    if model.parts.iter().all(|part| part.pieces().is_empty()) {
        return Err("no link has a shape".into());
    }

    let corrected = unity::reread(&model, robot, path);
    let is_akb48 = corrected.is_some();
    model = corrected.unwrap_or(model);
    if is_akb48 {
        let problem = "its origin and axis are in AKB-48's Unity frame, and were settled against the meshes";
        let remedy = "Other tools misread this file: convert it with `akb objects import`";
        findings.extend(model.joints.iter().map(|joint| Finding::joint(&joint.name, problem, remedy)));
    }
    for (index, link) in tree.links.iter().enumerate() {
        let frame = model.frame(index);
        findings.extend(inertial::read(link, &frame, &mut model.parts[index]).map_err(|cause| in_link(link, cause))?);
    }
    let fit = Fit::new(&model);
    let closed = model.joints.iter().zip(&tree.joints).map(|(joint, (element, _))| {
        let stated = number(element.child(OWN), "closed")?.map(|closed| closed.clamp(joint.limits[0], joint.limits[1]));
        Ok(stated.unwrap_or_else(|| fit.closed_position(joint)))
    });
    let closed: Vec<_> = closed.collect::<Result<_>>()?;
    model.joints.iter_mut().zip(closed).for_each(|(joint, closed)| joint.closed = closed);

    screws::join(&mut model);
    for joint in model
        .joints
        .iter()
        .filter(|joint| joint.kind != JointKind::Fixed && model.parts[joint.child].physics.mass == 0.0)
    {
        let problem = "it moves, but has neither a shape nor a mass";
        findings.push(Finding::link(
            &model.parts[joint.child].name,
            problem,
            "Import it: that adds the token mass which simulators need",
        ));
    }
    Ok(Reading { model, findings, is_akb48 })
}

/// Skipping what these use would give a wrong object without a word.
fn refuse_other_dialects(robot: &Element) -> Result<()> {
    const ELEMENTS: [&str; 12] = [
        "link",
        "joint",
        "visual",
        "collision",
        "inertial",
        "origin",
        "axis",
        "limit",
        "mimic",
        "dynamics",
        "mass",
        "inertia",
    ];
    const ATTRIBUTES: [&str; 7] = ["xyz", "rpy", "lower", "upper", "scale", "multiplier", "offset"];
    let is_misspelt =
        |name: &str, known: &[&str]| known.iter().any(|known| name != *known && name.eq_ignore_ascii_case(known));
    for element in robot.descendants() {
        if element.name.starts_with("xacro:") {
            return Err(fault(element, "is xacro: expand the file with `xacro` first"));
        }
        if is_misspelt(&element.name, &ELEMENTS)
            || element.attributes.iter().any(|(name, _)| is_misspelt(name, &ATTRIBUTES))
        {
            return Err(fault(element, "has capital letters in a name, and URDF has none"));
        }
    }
    match robot.child(OWN).and_then(|own| own.attribute("version")) {
        Some(found) if found != FORMAT_VERSION => {
            Err(format!("this akbnet reads version {FORMAT_VERSION} of the format, not {found}"))
        }
        _ => Ok(()),
    }
}

fn read_shapes<'a>(
    link: &'a Element,
    frame: &Isometry3<f64>,
    pieces: &mut PieceReader<'a>,
    findings: &mut Vec<Finding>,
) -> Result<Part> {
    let name = link.attribute("name").unwrap_or_default();
    let collisions = pieces.read(link, "collision", frame)?;
    let visuals = pieces.read(link, "visual", frame).or_else(|cause| {
        if collisions.is_empty() {
            return Err(cause);
        }
        let problem = format!("its collision shapes stand in for its visual ones, since {cause}");
        findings.push(Finding::link(name, problem, "Mend the <visual>, with a mesh that is OBJ, STL, PLY or DAE"));
        Ok(Vec::new())
    })?;
    Ok(Part::new(name, visuals, collisions, frame.translation.vector.into()))
}
