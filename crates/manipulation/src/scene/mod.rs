//! What the camera shows, down to the part that a goal means and where it can be pinched.

mod casing;
mod face;
mod known;
mod panel;
mod pinches;
mod selection;
mod statistics;

use akb_arm::{ArmState, Panda, Workspace};
use akb_geometry::{Base, Camera, Cloud, Solid, Transform};
use akb_objects::{Estimate, JointEstimate, PartPhysics};
use nalgebra::{Isometry3, Point3};

use self::face::Handle;
pub use self::known::KnownObject;
pub(crate) use self::pinches::{FINGER_THICKNESS_M, TOUCH_GAP_M};
pub(crate) use self::selection::{describe, is_ajar};

/// A goal acts on this many frames, taken while the arm is at rest.
pub const FRAMES_PER_GOAL: usize = 5;
/// Lower readings are the table, as an imperfect calibration places it.
const TABLE_NOISE_M: f64 = 0.015;
/// From the robot's base. Nothing further off can be touched.
const REACH_M: f64 = 1.2;
/// Our shapes of the robot are within this of its real ones.
const ROBOT_MARGIN_M: f64 = 0.035;

#[derive(Clone, Debug, PartialEq)]
pub struct SeenObject {
    /// The tracker's.
    pub id: u32,
    pub estimate: Estimate<Base>,
    /// Of each part.
    pub physics: Vec<PartPhysics>,
}

/// One frame, and what perception made of it.
pub struct View {
    pub objects: Vec<SeenObject>,
    /// As [`akb_vision::readings`] gives them.
    pub readings: Cloud<Camera>,
    pub camera: Transform<Camera, Base>,
}

/// The joint that is to be moved.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub object: SeenObject,
    /// Among the estimate's joints.
    pub index: usize,
    /// A closed part has nothing else to be held by.
    handle: Option<Handle>,
}

impl Target {
    pub fn joint(&self) -> &JointEstimate {
        &self.object.estimate.joints[self.index]
    }

    pub(crate) fn part(&self) -> Solid {
        self.object.estimate.parts[self.joint().child].solid()
    }

    /// It is then ajar, so its handle is looked for anew.
    pub(crate) fn opened_to(&self, opening: f64) -> Self {
        let (joint, mut object) = (self.joint(), self.object.clone());
        let part = &mut object.estimate.parts[joint.child];
        part.pose = joint.motion(opening - joint.opening) * part.pose;
        object.estimate.joints[self.index].opening = opening;
        Self { object, index: self.index, handle: None }
    }
}

/// The readings of all views that are within the arm's reach, and are neither the table nor the arm.
#[derive(Clone)]
pub(crate) struct Survey {
    pub points: Vec<Point3<f64>>,
    pub frames: usize,
    pub camera: Isometry3<f64>,
    /// The least y over z of any reading, in the camera's frame. Nothing is known of what lies above.
    pub upper_edge: f64,
    pub table_height: f64,
}

impl Survey {
    pub fn new(views: &[View], state: &ArmState, workspace: &Workspace) -> Self {
        let is_in_reach =
            |point: &Point3<f64>| point.z > workspace.table_height + TABLE_NOISE_M && point.coords.norm() < REACH_M;
        let mut points = Vec::new();
        for View { readings, camera, .. } in views {
            let readings = readings.transformed(camera);
            points.extend(readings.iter().map(|point| point.cast()).filter(is_in_reach));
        }
        let robot = Panda::get().solids(&state.joints, state.gripper_width_m, 0).map(|solid| (solid.bounds(), solid));
        for (bounds, solid) in robot {
            let (low, high) = (bounds.min.map(|at| at - ROBOT_MARGIN_M), bounds.max.map(|at| at + ROBOT_MARGIN_M));
            points.retain(|point| !(low < *point && *point < high && solid.distance(point) < ROBOT_MARGIN_M));
        }
        let camera = views.last().map_or_else(Isometry3::identity, |view| view.camera.isometry);
        let readings = views.iter().rev().take(1).flat_map(|view| view.readings.iter());
        let upper_edge = readings.map(|at| f64::from(at.y / at.z)).fold(f64::INFINITY, f64::min);
        Self { points, frames: views.len(), camera, upper_edge, table_height: workspace.table_height }
    }

    /// Those within `margin_m` of an object's boxes.
    pub fn around(&self, estimate: &Estimate<Base>, margin_m: f64) -> Vec<Point3<f64>> {
        let boxes: Vec<_> = estimate.parts.iter().map(|part| part.solid()).collect();
        self.points.iter().filter(|point| boxes.iter().any(|one| one.distance(point) < margin_m)).copied().collect()
    }

    /// What has no readings left is the robot, or out of its reach.
    pub fn shows(&self, estimate: &Estimate<Base>) -> bool {
        let boxes: Vec<_> = estimate.parts.iter().map(|part| part.solid()).collect();
        self.points.iter().step_by(20).any(|point| boxes.iter().any(|one| one.distance(point) < 0.005))
    }

    /// Whether there are more readings than a few stray pixels would give.
    fn is_enough(&self, readings: usize) -> bool {
        readings >= 8 * self.frames
    }
}
