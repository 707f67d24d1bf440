//! One estimated object, as JSON and for people.

use akb_geometry::Camera;
use akb_objects::{Estimate, PartEstimate, PartPhysics};
use akb_vision::PixelBox;
use serde_json::{Value, json};

pub struct Seen {
    pub id: u32,
    pub estimate: Estimate<Camera>,
    pub physics: Vec<PartPhysics>,
    pub bbox: PixelBox,
}

impl Seen {
    pub fn to_json(&self) -> Value {
        let mut object = self.estimate.to_json();
        (object["id"], object["bbox"]) = (json!(self.id), json!(self.bbox.0));
        (object["confidence"], object["confident"]) = (json!(self.estimate.confidence), json!(self.estimate.confident));
        for (index, PartPhysics { mass, inertia, friction }) in self.physics.iter().enumerate() {
            let part = &mut object["parts"][index];
            (part["mass"], part["inertia"], part["friction"]) = (json!(mass), json!(inertia), json!(friction));
        }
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
        lines.extend(parts.iter().zip(&self.physics).map(
            |(PartEstimate { name, size, .. }, PartPhysics { mass, friction, .. })| {
                let size = size * 1e3;
                format!(
                    "  {name:<9} {:.0} x {:.0} x {:.0} mm, {:.0} g, friction {friction:.2}",
                    size.x,
                    size.y,
                    size.z,
                    mass * 1e3
                )
            },
        ));
        lines.extend(joints.iter().map(|joint| {
            let [axis, point]: [[f64; 3]; 2] = [joint.axis.into_inner().into(), joint.point.into()];
            format!("  {:<9} open {}, axis {axis:.3?} through {point:.3?} m", joint.kind.name(), joint.opening_text())
        }));
        lines.join("\n")
    }
}
