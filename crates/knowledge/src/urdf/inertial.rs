//! A link's mass, inertia and friction. What is missing or impossible is worked out from its shape.

use akb_files::Element;
use akb_objects::{MassSource, Material, Part, PartPhysics};
use nalgebra::Isometry3;

use super::OWN;
use super::values::{Result, fault, not_negative, number, only, origin, precise, set_origin};
use crate::Finding;

const MOMENTS: [&str; 6] = ["ixx", "ixy", "ixz", "iyy", "iyz", "izz"];
const WEIGH_IT: &str = "Give its mass or material with `akb objects physics`";

/// The mass that Unity's exporter gives every link, together with an inertia that nothing of that size has.
pub fn is_placeholder(link: &Element) -> bool {
    let value = |name, attribute| {
        number(link.child("inertial").and_then(|inertial| inertial.child(name)), attribute).ok().flatten()
    };
    let moments = ["ixx", "iyy", "izz"].map(|moment| value("inertia", moment).unwrap_or(0.0));
    value("mass", "value") == Some(1.0) && (moments == [0.0; 3] || moments == [1.0; 3])
}

pub fn read(link: &Element, frame: &Isometry3<f64>, part: &mut Part) -> Result<Option<Finding>> {
    let contact = link.child("contact").and_then(|contact| contact.child("lateral_friction"));
    let friction = not_negative(contact, "value")?.unwrap_or(Material::UNKNOWN.friction);
    let inertial = only(link, "inertial")?;
    let mass = number(inertial.and_then(|inertial| inertial.child("mass")), "value")?.unwrap_or(0.0);
    let mut inertia = [0.0; 6];
    for (moment, name) in inertia.iter_mut().zip(MOMENTS) {
        *moment = number(inertial.and_then(|inertial| inertial.child("inertia")), name)?.unwrap_or(0.0);
    }
    let pose = frame * inertial.map_or(Ok(Isometry3::identity()), origin)?;
    let stated = PartPhysics { mass, inertia, friction }.turned(&pose.rotation);
    let source = match link.child(OWN).and_then(|own| Some((own, own.attribute("mass")?))) {
        Some((own, name)) => serde_json::from_value(name.into()).map_err(|cause| fault(own, cause))?,
        None => MassSource::Stated,
    };

    part.physics.friction = friction;
    let finding = |part: &Part, problem: &str, remedy| Some(Finding::link(&part.name, problem, remedy));
    let flaw = flaw(&stated, part);
    if mass > 0.0 && flaw.is_none() && !is_placeholder(link) {
        (part.physics, part.center_of_mass, part.mass_source) = (stated, pose.translation.vector.into(), source);
        let is_guess = source == MassSource::Assumed && !part.pieces().is_empty();
        return Ok(finding(part, "its mass is only assumed", WEIGH_IT).filter(|_| is_guess));
    }
    if part.pieces().is_empty() {
        // A point mass, or a mere frame.
        (part.physics.mass, part.center_of_mass) =
            (if is_placeholder(link) { 0.0 } else { mass.max(0.0) }, pose.translation.vector.into());
        return Ok(None);
    }
    let shape = part.moments();
    if !(shape.volume > 0.0 && shape.spread().trace().is_finite()) {
        return Err("its shape has no volume".into());
    }
    if let Some(flaw) = flaw.filter(|_| mass > 0.0 && !is_placeholder(link)) {
        part.set_mass(&shape, mass, source);
        let problem = format!("its inertia is impossible ({flaw}), so it was worked out from the shape");
        return Ok(finding(part, &problem, "Save that with `akb objects physics`, or correct the file"));
    }
    part.set_mass(&shape, shape.volume * Material::UNKNOWN.density, MassSource::Assumed);
    let cause = match inertial {
        None => "it has no <inertial>",
        Some(_) if mass > 0.0 => "its mass and inertia are placeholders",
        Some(_) => "its mass is not above zero",
    };
    Ok(finding(part, &format!("{cause}, so {} kg/m³ was assumed", Material::UNKNOWN.density), WEIGH_IT))
}

fn flaw(physics: &PartPhysics, part: &Part) -> Option<&'static str> {
    let moments = physics.inertia_matrix().symmetric_eigenvalues();
    // A flat plate is just possible, and its figures are rounded.
    if moments.min() <= 0.0 {
        Some("a moment is not above zero")
    } else if 2.0 * moments.max() > 1.001 * moments.sum() {
        Some("one moment exceeds the other two together")
    } else if !part.pieces().is_empty() && physics.spread().trace() > 4.0 * part.bounds.size().norm_squared() {
        Some("the mass would lie far outside the part")
    } else {
        None
    }
}

/// `is_moving` links get a token mass if they have none, since other simulators refuse them otherwise.
pub fn write(link: &mut Element, frame: &Isometry3<f64>, part: &Part, is_moving: bool) {
    const TOKEN: PartPhysics = PartPhysics { mass: 1e-5, inertia: [1e-11, 0.0, 0.0, 1e-11, 0.0, 1e-11], friction: 0.0 };
    if part.physics.mass == 0.0 && !is_moving {
        return link.remove(|element| element.name == "inertial");
    }
    let physics = match part.physics.inertia == [0.0; 6] {
        true => PartPhysics { mass: part.physics.mass.max(TOKEN.mass), ..TOKEN },
        false => part.physics.turned(&frame.rotation.inverse()),
    };
    let inertial = link.entry("inertial");
    set_origin(inertial, &frame.inverse_transform_point(&part.center_of_mass).coords.into());
    inertial.entry("mass").set("value", precise(physics.mass));
    let noise = 1e-13 * physics.inertia_matrix().trace();
    for (name, moment) in MOMENTS.into_iter().zip(physics.inertia) {
        inertial.entry("inertia").set(name, precise(if moment.abs() < noise { 0.0 } else { moment }));
    }
    if !part.pieces().is_empty() {
        link.entry("contact").entry("lateral_friction").set("value", precise(part.physics.friction));
        link.entry(OWN).set("mass", format!("{:?}", part.mass_source).to_lowercase());
    }
}
