//! An estimate as `akb estimate --json` prints it, and as labelled frames hold it.

use serde_json::{Value, json};

use crate::{Estimate, JointEstimate, PartEstimate};

impl<F> Estimate<F> {
    /// Its category, parts and joints.
    pub fn to_json(&self) -> Value {
        let part = |(part, label): (&PartEstimate, usize)| {
            let rows: [[f64; 4]; 4] = part.pose.to_homogeneous().transpose().into();
            json!({ "name": part.name, "label": label, "pose": rows, "size": part.size, "center": part.pose.translation })
        };
        let joint = |&JointEstimate { kind, parent, child, axis, point, opening }: &JointEstimate| {
            let [parent, child] = [parent, child].map(|part| &self.parts[part].name);
            let (key, opening) =
                if kind.turns() { ("opening_deg", opening.to_degrees()) } else { ("opening_m", opening) };
            json!({ "type": kind, "parent": parent, "child": child, "axis": axis, "point": point, key: opening })
        };
        let parts: Value = self.parts.iter().zip(1..).map(part).collect();
        json!({ "category": self.category, "parts": parts, "joints": self.joints.iter().map(joint).collect::<Value>() })
    }
}
