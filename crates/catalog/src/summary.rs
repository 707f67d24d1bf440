//! One object in figures, in the root's frame and with every joint at zero.

use akb_cli::output::table;
use akb_objects::{JointKind, MassSource, Model};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
pub struct Summary {
    name: String,
    category: String,
    parts: Vec<PartSummary>,
    joints: Vec<JointSummary>,
}

#[derive(Serialize)]
struct PartSummary {
    name: String,
    mass: f64,
    mass_source: MassSource,
    volume: f64,
    bounds: [[f64; 3]; 2],
    center_of_mass: [f64; 3],
    inertia: [f64; 6],
    friction: f64,
}

#[derive(Serialize)]
struct JointSummary {
    name: String,
    #[serde(rename = "type")]
    kind: JointKind,
    parent: String,
    child: String,
    axis: [f64; 3],
    point: [f64; 3],
    /// `None` for a continuous joint.
    limits: Option<[f64; 2]>,
    closed: f64,
    /// Metres for each turn of a screw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pitch: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mimic: Option<serde_json::Value>,
}

impl Summary {
    /// `volumes` are those of the parts. Links that are mere frames are left out.
    pub fn new(model: &Model, volumes: &[f64]) -> Self {
        let is_part = |index: usize| {
            let moves = index.checked_sub(1).is_some_and(|joint| model.joints[joint].kind != JointKind::Fixed);
            moves || model.parts[index].physics.mass > 0.0
        };
        let parts =
            model.parts.iter().enumerate().filter(|&(index, _)| is_part(index)).map(|(index, part)| PartSummary {
                name: part.name.clone(),
                mass: part.physics.mass,
                mass_source: part.mass_source,
                volume: volumes[index],
                bounds: [part.bounds.min.into(), part.bounds.max.into()],
                center_of_mass: part.center_of_mass.into(),
                inertia: part.physics.inertia,
                friction: part.physics.friction,
            });
        let base = (0..model.parts.len()).find(|&index| is_part(index));
        let is_shown = |joint: &&akb_objects::Joint| {
            is_part(joint.child) && (joint.kind != JointKind::Fixed || Some(joint.child) != base)
        };
        let joints = model.joints.iter().filter(is_shown).map(|joint| JointSummary {
            name: joint.name.clone(),
            kind: joint.kind,
            parent: model.parts[joint.parent].name.clone(),
            child: model.parts[joint.child].name.clone(),
            axis: joint.axis.into_inner().into(),
            point: joint.point.into(),
            limits: (!joint.is_continuous()).then_some(joint.limits),
            closed: joint.closed,
            pitch: joint.thread.as_ref().map(|thread| thread.lead * std::f64::consts::TAU),
            mimic: joint.mimic.map(|mimic| {
                serde_json::json!({ "joint": model.joints[mimic.leader].name, "multiplier": mimic.multiplier, "offset": mimic.offset })
            }),
        });
        Self {
            name: model.name.clone(),
            category: model.category.clone(),
            parts: parts.collect(),
            joints: joints.collect(),
        }
    }

    pub fn tables(&self) -> String {
        let parts = self.parts.iter().map(|part| {
            let size = [0, 1, 2].map(|axis| part.bounds[1][axis] - part.bounds[0][axis]);
            let mass = format!("{:.1} g ({:?})", 1e3 * part.mass, part.mass_source).to_lowercase();
            [
                part.name.clone(),
                millimetres(size, " × "),
                format!("{:.1} cm³", 1e6 * part.volume),
                mass,
                format!("{:.2}", part.friction),
            ]
        });
        let joints = self.joints.iter().filter(|joint| joint.kind != JointKind::Fixed).map(|joint| {
            let position = |value: f64| joint.kind.position_text(value);
            let range = joint
                .limits
                .map_or("endless".into(), |[lower, upper]| format!("{} to {}", position(lower), position(upper)));
            let axis = joint.axis.map(|share| format!("{:.3}", (share * 1e3).round() / 1e3 + 0.0)).join(" ");
            [
                joint.name.clone(),
                joint.kind.name().into(),
                axis,
                millimetres(joint.point, " "),
                range,
                position(joint.closed),
            ]
        });
        let (parts, joints) = (
            table(["Part", "Size", "Volume", "Mass", "Friction"], parts),
            table(["Joint", "Type", "Axis", "Through", "Range", "Closed"], joints),
        );
        format!("{parts}\n\n{joints}")
    }
}

pub fn volumes(model: &Model) -> Vec<f64> {
    model.parts.par_iter().map(|part| part.moments().volume).collect()
}

pub fn millimetres(lengths: [f64; 3], separator: &str) -> String {
    lengths.map(|length| format!("{}", (length * 1e4).round() / 10.0 + 0.0)).join(separator) + " mm"
}

pub fn objects(count: usize) -> String {
    format!("{count} object{}", if count == 1 { "" } else { "s" })
}
