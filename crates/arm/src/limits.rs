//! What the safety filter allows.

use akb_geometry::Solid;
use nalgebra::{Isometry3, Point3};
use serde::{Deserialize, Serialize};

use crate::{Joints, MAX_GRIPPER_WIDTH_M, Panda};

/// A control step checks the arm against each.
const MAX_KEEP_OUT_BOXES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Workspace {
    /// The corners of the box that the tool stays in.
    pub min: Point3<f64>,
    pub max: Point3<f64>,
    /// Above the underside of the robot's base.
    pub table_height: f64,
    /// Boxes that no moving link enters: x, y and z of one corner and of the opposite one, for each in turn.
    pub keep_out: Vec<f64>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            min: Point3::new(0.2, -0.6, 0.02),
            max: Point3::new(0.8, 0.6, 0.8),
            table_height: 0.0,
            keep_out: Vec::new(),
        }
    }
}

impl Workspace {
    pub fn contains(&self, tool: &Isometry3<f64>) -> bool {
        let position = Point3::from(tool.translation.vector);
        self.min <= position && position <= self.max
    }

    /// Of the arm from its elbow on, with open fingers. The links before that may stand beside a raised table.
    pub fn table_clearance_m(&self, joints: &Joints) -> f64 {
        const LINKS_BEFORE_THE_ELBOW: usize = 4;
        let table = Solid::between([-1.5, -1.5, self.table_height - 1.0], [1.5, 1.5, self.table_height]);
        Panda::get().clearance_m(joints, MAX_GRIPPER_WIDTH_M, LINKS_BEFORE_THE_ELBOW, &[table])
    }

    pub fn keep_out_boxes(&self) -> Vec<Solid> {
        self.keep_out.as_chunks().0.iter().map(|&[x, y, z, a, b, c]| Solid::between([x, y, z], [a, b, c])).collect()
    }

    pub fn is_kept_out(&self, solid: Solid) -> bool {
        !self.keep_out.is_empty() && crate::clearance::distance_m([solid], &self.keep_out_boxes()) <= 0.0
    }

    /// Of all links but the base, with open fingers. Infinite without a box.
    pub fn keep_out_clearance_m(&self, joints: &Joints) -> f64 {
        if self.keep_out.is_empty() {
            return f64::INFINITY;
        }
        Panda::get().clearance_m(joints, MAX_GRIPPER_WIDTH_M, 1, &self.keep_out_boxes())
    }
}

/// In metres, radians, seconds and newtons, under the names of the arm's parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SafetyLimits {
    pub workspace: Workspace,
    /// From the table, and from the keep-out boxes.
    pub table_clearance: f64,
    pub speed: f64,
    pub angular_speed: f64,
    /// A larger force on the tool stops the arm.
    pub force: f64,
}

impl Default for SafetyLimits {
    fn default() -> Self {
        Self { workspace: Workspace::default(), table_clearance: 0.005, speed: 0.3, angular_speed: 0.5, force: 30.0 }
    }
}

impl SafetyLimits {
    /// The defaults are the highest speeds that the controller has been tried with.
    pub fn check(&self) -> Result<(), String> {
        let (Workspace { min, max, table_height, ref keep_out }, fastest) = (self.workspace.clone(), Self::default());
        if !keep_out.len().is_multiple_of(6)
            || keep_out.len() > 6 * MAX_KEEP_OUT_BOXES
            || !keep_out.iter().all(|at| at.abs() < 100.0)
        {
            return Err(format!(
                "limits.workspace.keep_out takes six numbers, in metres, for each of up to {MAX_KEEP_OUT_BOXES} boxes"
            ));
        }
        let ranges = [
            ("workspace.table_height", table_height, -1.0, 0.5),
            ("table_clearance", self.table_clearance, 0.001, 0.2),
            ("speed", self.speed, 0.01, fastest.speed),
            ("angular_speed", self.angular_speed, 0.02, fastest.angular_speed),
            ("force", self.force, 1.0, 100.0),
        ];
        match ranges.into_iter().find(|&(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => {
                Err(format!("limits.{name} must be from {least} to {most}, not {value}"))
            }
            None if min < max => Ok(()),
            None => Err("limits.workspace.min must be below limits.workspace.max along each axis".into()),
        }
    }
}
