//! One episode: an object on the table in front of the arm, where the camera is, and what is wanted.

mod load;
mod subjects;
mod viewpoint;

use akb_geometry::{Base, Bounds, Object, Random, Solid, Transform, seeded};
use akb_objects::{JointKind, Model, Piece, Split};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;
use serde::{Deserialize, Serialize};

pub use self::load::Load;
pub use self::viewpoint::{Mount, Viewpoint};
use crate::Truth;

const RANDOM_STREAM: u64 = 0x5CE7E;
/// A success ends within this share of the joint's range from the goal, with the base moved by less than the next.
const GOAL_TOLERANCE: f64 = 0.1;
pub const MAX_BASE_SHIFT_M: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Lids and doors.
    Opening,
    /// Drawers.
    Pulling,
}

impl Task {
    pub const ALL: [Self; 2] = [Self::Opening, Self::Pulling];

    pub fn name(self) -> &'static str {
        ["opening", "pulling"][self as usize]
    }

    pub fn joint_kind(self) -> JointKind {
        [JointKind::Revolute, JointKind::Prismatic][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub task: Task,
    pub model: Model,
    pub pose: Transform<Object, Base>,
    /// The one that is to be moved. The others are closed.
    pub joint: usize,
    /// These two are its positions: at the start, and as wanted.
    pub opening: f64,
    pub goal: f64,
    pub load: Load,
    pub viewpoint: Viewpoint,
    /// Whether the base is fixed to the table.
    pub clamped: bool,
    /// Other things on the table. They do not move.
    pub obstacles: Vec<Solid>,
}

impl Scenario {
    /// The same arguments always give the same scenario, and the two splits share no object.
    ///
    /// Each test seed has an object of its own. Odd seeds have a handle or a lip, and two in three of those start closed.
    pub fn draw(task: Task, split: Split, seed: u64) -> Self {
        let has_handle = seed % 2 == 1;
        let (model, joint) = subjects::generated(task, split, seed, has_handle);
        let mut random = seeded(seed, RANDOM_STREAM << 16 | (task as u64) << 8 | split as u64);
        Self::place(task, model, joint, has_handle && !(seed / 2).is_multiple_of(3), &mut random)
    }

    /// With a user's object, ajar. It must be [`Model::on_table`], and convex. `None` without a lid, a door or a drawer.
    pub fn with_object(model: &Model, seed: u64) -> Option<Self> {
        let joint = subjects::main_joint(model)?;
        let task = Task::ALL.into_iter().find(|task| task.joint_kind() == model.joints[joint].kind)?;
        Some(Self::place(task, model.clone(), joint, false, &mut seeded(seed, RANDOM_STREAM)))
    }

    /// With an object that has no joint, to be lifted. Its model is in the base's frame.
    pub fn with_rigid(model: Model) -> Self {
        let random = &mut seeded(0, RANDOM_STREAM);
        let (load, viewpoint) = (Load::draw(random), Viewpoint::draw(&model.bounds().center(), -1.6, random));
        let (task, pose, obstacles) = (Task::Opening, Transform::new(Isometry3::identity()), Vec::new());
        Self { task, model, pose, joint: 0, opening: 0.0, goal: 0.0, load, viewpoint, clamped: false, obstacles }
    }

    /// From the goal back to closed.
    pub fn reversed(self) -> Self {
        Self { opening: self.goal, goal: 0.0, ..self }
    }

    fn place(task: Task, model: Model, joint: usize, is_closed: bool, random: &mut Random) -> Self {
        // The goal stops short of the joint's end, against which a free object would be dragged.
        let range = model.joints[joint].limits[1];
        let (ajar, least_change, spare) = match task {
            Task::Opening => (25_f64.to_radians()..45_f64.to_radians(), 60_f64.to_radians(), 20_f64.to_radians()),
            Task::Pulling => (0.035..0.055, 0.6 * range, 0.15 * range),
        };
        let widest = (0.97 * range - least_change).max(ajar.start).min(0.5 * range);
        let opening = if is_closed { 0.0 } else { random.random_range(ajar).min(widest) };
        let goal = (opening + least_change + spare * random.random::<f64>()).min(0.97 * range);

        // The front faces the robot's right or left, or turns towards the robot. A door does so in mid-swing.
        let (side, moving) = (if random.random() { 1.0 } else { -1.0 }, &model.joints[joint]);
        let swing = if moving.kind.turns() { moving.axis.z * (opening + goal) / 2.0 } else { 0.0 };
        let heading = side * random.random_range(80.0..125_f64).to_radians() - swing / 2.0;
        // What is centred in the arm's reach is the object with its part at the goal.
        let at_goal = model.parts[moving.child].bounds.corners().map(|corner| moving.motion(goal) * corner);
        let centre = Bounds::around(model.bounds().corners().into_iter().chain(at_goal)).center().coords.xy().push(0.0);
        let place = Vector3::new(random.random_range(0.46..0.58), -side * random.random_range(0.0..0.12), 0.0);
        let position = place - Isometry3::rotation(Vector3::z() * heading) * centre;
        let pose = Transform::new(Isometry3::new(position, Vector3::z() * heading));
        let middle = Point3::from(position + Vector3::z() * model.bounds().center().z);
        let (load, viewpoint) = (Load::draw(random), Viewpoint::draw(&middle, heading, random));
        let mut scenario =
            Self { task, model, pose, joint, opening, goal, load, viewpoint, clamped: false, obstacles: Vec::new() };
        scenario.set_load(load);
        scenario
    }

    pub fn set_load(&mut self, load: Load) {
        self.load = load;
        load.apply(&mut self.model, self.joint);
    }

    /// As much of the object as a hand at `place` can feel, which simulates several times as fast: the base is a
    /// block with all else that stands still in it, and the part has only its pieces nearby.
    pub fn reduced_to(mut self, place: &Point3<f64>) -> Self {
        const NEAR_M: f64 = 0.035;
        let (base, moving) = (self.model.parts[0].bounds, &self.model.joints[self.joint]);
        let (place, child) =
            ((self.pose.isometry * moving.motion(self.opening)).inverse_transform_point(place), moving.child);
        let near = self.model.parts[child]
            .colliding_pieces()
            .iter()
            .filter(|piece| piece.solid.distance(&place) < NEAR_M)
            .cloned()
            .collect();
        self.model
            .joints
            .iter_mut()
            .filter(|joint| joint.child != child)
            .for_each(|joint| joint.kind = JointKind::Fixed);
        self.model.merge_rigid_parts();
        self.model.parts[0].bounds = base;
        self.model.parts[0].collisions = vec![Piece::new(Solid::between(base.min.coords, base.max.coords), None)];
        (self.model.parts[1].collisions, self.joint) = (near, 0);
        self
    }

    /// Of all joints, at the start.
    pub fn openings(&self) -> Vec<f64> {
        (0..self.model.joints.len()).map(|joint| if joint == self.joint { self.opening } else { 0.0 }).collect()
    }

    /// 1 if the object's front faces the robot's left, and -1 if its right.
    pub fn side(&self) -> f64 {
        (self.pose.isometry * Vector3::x()).y.signum()
    }

    /// To be asked with the hand at rest.
    pub fn is_success(&self, truth: &Truth) -> bool {
        let range = self.model.joints.get(self.joint).map_or(0.0, |joint| joint.limits[1]);
        (truth.opening - self.goal).abs() <= GOAL_TOLERANCE * range && truth.base_shift_m < MAX_BASE_SHIFT_M
    }
}

#[cfg(test)]
mod tests;
