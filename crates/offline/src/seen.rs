//! One estimated object, as JSON and for people.

use std::path::PathBuf;

use akb_geometry::Camera;
use akb_objects::{Estimate, PartEstimate, PhysicsEstimate};
use akb_vision::PixelBox;
use serde_json::{Value, json};

pub struct Seen {
    pub id: u32,
    pub estimate: Estimate<Camera>,
    pub physics: Vec<PhysicsEstimate>,
    pub bbox: PixelBox,
    /// Where its twin was saved.
    pub urdf: Option<PathBuf>,
}

impl Seen {
    pub fn to_json(&self) -> Value {
        let mut object = self.estimate.to_json();
        (object["id"], object["bbox"]) = (json!(self.id), json!(self.bbox.0));
        (object["confidence"], object["confident"]) = (json!(self.estimate.confidence), json!(self.estimate.confident));
        self.physics.iter().enumerate().for_each(|(index, part)| part.add_to_json(&mut object["parts"][index]));
        self.urdf.iter().for_each(|path| object["urdf"] = json!(path.to_string_lossy()));
        object
    }

    pub fn to_text(&self) -> String {
        let Estimate { category, confidence, confident, parts, joints, .. } = &self.estimate;
        let verdict = match (joints.is_empty(), confident) {
            (true, _) => "no joint shows".into(),
            (false, true) => format!("confident ({confidence:.2})"),
            (false, false) => format!("not confident ({confidence:.2})"),
        };
        let mut lines = vec![format!("{} {category}, {verdict}, in pixels {}", self.id, self.bbox)];
        lines.extend(parts.iter().zip(&self.physics).map(|(PartEstimate { name, size, .. }, part)| {
            let ([x, y, z], [least, most]) = ((size * 1e3).into(), part.friction_interval);
            let range = part.mass_interval.map_or("measured".into(), |[low, high]| format!("{:.0} to {:.0}", low * 1e3, high * 1e3));
            let (grams, friction) = (part.physics.mass * 1e3, part.physics.friction);
            format!("  {name:<9} {x:.0} x {y:.0} x {z:.0} mm, {grams:.0} g ({range}), friction {friction:.2} ({least:.2} to {most:.2})")
        }));
        lines.extend(joints.iter().map(|joint| {
            let [axis, point]: [[f64; 3]; 2] = [joint.axis.into_inner().into(), joint.point.into()];
            format!("  {:<9} open {}, axis {axis:.3?} through {point:.3?} m", joint.kind.name(), joint.opening_text())
        }));
        lines.extend(self.urdf.iter().map(|path| format!("  {:<9} {}", "twin", path.display())));
        lines.join("\n")
    }
}
