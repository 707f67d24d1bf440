//! One estimated object, as JSON and for people.

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, PartEstimate, PartPhysics};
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
        let Estimate { category, confidence, confident, parts, joints, .. } = &self.estimate;
        let part = |(index, (part, physics)): (usize, (&PartEstimate, &PartPhysics))| {
            let rows: [[f64; 4]; 4] = part.pose.to_homogeneous().transpose().into();
            json!({
                "name": part.name, "label": index + 1, "pose": rows, "size": part.size, "center": part.pose.translation,
                "mass": physics.mass, "inertia": physics.inertia, "friction": physics.friction,
            })
        };
        let joint = |joint: &JointEstimate| {
            let (key, opening) = if joint.kind.turns() {
                ("opening_deg", joint.opening.to_degrees())
            } else {
                ("opening_m", joint.opening)
            };
            json!({
                "type": joint.kind, "parent": parts[joint.parent].name, "child": parts[joint.child].name,
                "axis": joint.axis, "point": joint.point, key: opening,
            })
        };
        json!({
            "id": self.id, "category": category, "confidence": confidence, "confident": confident, "bbox": self.bbox.0,
            "parts": parts.iter().zip(&self.physics).enumerate().map(part).collect::<Vec<_>>(),
            "joints": joints.iter().map(joint).collect::<Vec<_>>(),
        })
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
