//! Attributes as numbers, and back.

use akb_files::Element;
use nalgebra::{Isometry3, UnitQuaternion, Vector3};

pub type Result<T> = std::result::Result<T, String>;

/// Beyond it, products of lengths and masses leave single precision.
const LARGEST: f64 = 1e9;

pub fn fault(element: &Element, cause: impl std::fmt::Display) -> String {
    format!("line {}: <{}> {cause}", element.line, element.name)
}

pub fn text<'a>(element: &'a Element, attribute: &str) -> Result<&'a str> {
    element
        .attribute(attribute)
        .filter(|text| !text.trim().is_empty())
        .ok_or_else(|| fault(element, format!("has no {attribute}")))
}

pub fn child<'a>(element: &'a Element, name: &str) -> Result<&'a Element> {
    only(element, name)?.ok_or_else(|| fault(element, format!("has no <{name}>")))
}

/// A child that may be missing, but of which a second would be ambiguous.
pub fn only<'a>(element: &'a Element, name: &str) -> Result<Option<&'a Element>> {
    let mut all = element.elements().filter(|child| child.name == name);
    match (all.next(), all.next()) {
        (_, Some(second)) => Err(fault(second, format!("stands twice in one <{}>", element.name))),
        (first, None) => Ok(first),
    }
}

/// `None` if the element or the attribute is missing.
pub fn numbers<const N: usize>(element: Option<&Element>, attribute: &str) -> Result<Option<[f64; N]>> {
    let Some((element, text)) = element.and_then(|element| Some((element, element.attribute(attribute)?))) else {
        return Ok(None);
    };
    // A comma before a space only parts numbers. Between digits it may be a decimal one.
    let words = text.split_whitespace().map(|word| word.trim_end_matches([',', ';']));
    let values: Option<Vec<f64>> =
        words.map(|word| word.parse().ok().filter(|value: &f64| value.abs() <= LARGEST)).collect();
    let values = values.and_then(|values| values.try_into().ok());
    let wanted = if N == 1 { "a number".into() } else { format!("{N} numbers with spaces between them") };
    values.map(Some).ok_or_else(|| {
        fault(element, format!("has {attribute}={text:?}, which is not {wanted}, of at most {LARGEST:e}"))
    })
}

pub fn number(element: Option<&Element>, attribute: &str) -> Result<Option<f64>> {
    Ok(numbers(element, attribute)?.map(|[value]| value))
}

pub fn not_negative(element: Option<&Element>, attribute: &str) -> Result<Option<f64>> {
    match (element, number(element, attribute)?) {
        (Some(element), Some(value)) if value < 0.0 => Err(fault(element, format!("has a negative {attribute}"))),
        (_, value) => Ok(value),
    }
}

/// Of the element's `<origin>`.
pub fn origin(element: &Element) -> Result<Isometry3<f64>> {
    let origin = only(element, "origin")?;
    let [roll, pitch, yaw] = numbers(origin, "rpy")?.unwrap_or_default();
    let place: [f64; 3] = numbers(origin, "xyz")?.unwrap_or_default();
    Ok(Isometry3::from_parts(place.into(), UnitQuaternion::from_euler_angles(roll, pitch, yaw)))
}

pub fn set_origin(element: &mut Element, pose: &Isometry3<f64>) {
    // Yaw first, and then what is left: this stays exact where the pitch is a right angle.
    let m = pose.rotation.to_rotation_matrix().into_inner();
    let yaw = if m.m11.hypot(m.m21) > 1e-12 { m.m21.atan2(m.m11) } else { 0.0 };
    let rest = nalgebra::Rotation3::from_axis_angle(&Vector3::z_axis(), -yaw) * m;
    let angles = Vector3::new((-rest.m23).atan2(rest.m22), (-rest.m31).atan2(rest.m11), yaw);
    element.entry("origin").set("xyz", spaced(&pose.translation.vector)).set("rpy", spaced(&angles));
}

/// To twelve places, which hides the noise of a round trip through the root's frame.
pub fn spaced<'a>(values: impl IntoIterator<Item = &'a f64>) -> String {
    values.into_iter().map(|value| ((value * 1e12).round() / 1e12 + 0.0).to_string()).collect::<Vec<_>>().join(" ")
}

/// To twelve digits, for what may be very small.
pub fn precise(value: f64) -> String {
    format!("{value:.11e}").parse::<f64>().map_or_else(|_| value.to_string(), |rounded| format!("{:?}", rounded + 0.0))
}

/// What is saved must open again, and sums and products of numbers that were read can pass the limit.
pub fn refuse_too_large(robot: &Element) -> Result<()> {
    let attributes =
        ["xyz", "value", "ixx", "iyy", "izz", "size", "radius", "length", "scale", "lower", "upper", "offset"];
    let is_too_large = |word: &str| word.parse::<f64>().is_ok_and(|value| value.is_nan() || value.abs() > LARGEST);
    for element in robot.descendants() {
        if attributes
            .iter()
            .filter_map(|name| element.attribute(name))
            .flat_map(str::split_whitespace)
            .any(is_too_large)
        {
            return Err(format!("<{}> would hold a number above {LARGEST:e}: is the object in metres?", element.name));
        }
    }
    Ok(())
}
