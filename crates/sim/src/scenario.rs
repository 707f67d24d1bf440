//! One object, placed on the table in front of the arm and the camera.

use akb_geometry::{Base, Object, Transform, seeded};
use akb_objects::{Estimate, Family, Model, PartPhysics, Split, Variety, generate};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;
use serde::{Deserialize, Serialize};

const RANDOM_STREAM: u64 = 0x5CE7E;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Lifting the lid of a box.
    Opening,
    /// Pulling out a drawer.
    Pulling,
}

impl Task {
    pub const ALL: [Self; 2] = [Self::Opening, Self::Pulling];

    pub fn name(self) -> &'static str {
        ["opening", "pulling"][self as usize]
    }

    /// How far the joint must move for a success, in radians or metres.
    pub fn required_change(self) -> f64 {
        match self {
            Self::Opening => 30_f64.to_radians(),
            Self::Pulling => 0.08,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub task: Task,
    pub model: Model,
    pub pose: Transform<Object, Base>,
    /// Of the object's one joint. It starts ajar, since a closed box shows neither its hinge nor an edge to hold.
    pub opening: f64,
    pub table_friction: f64,
}

impl Scenario {
    /// The same arguments always give the same scenario, and the two splits share no object.
    pub fn draw(task: Task, split: Split, seed: u64) -> Self {
        let mut random = seeded(seed, RANDOM_STREAM << 16 | (task as u64) << 8 | split as u64);
        // Sizes that leave the fingers room, and a drawer its travel.
        let (family, smallest, largest, opening) = match task {
            Task::Opening => {
                (Family::Box, [0.14, 0.16, 0.08], [0.24, 0.3, 0.16], random.random_range(25.0..50_f64).to_radians())
            }
            Task::Pulling => (Family::Drawer, [0.2, 0.16, 0.08], [0.28, 0.3, 0.16], random.random_range(0.04..0.05)),
        };
        let mut model = generate(family, split.number(seed), &Variety { smallest, largest, plain: true });
        // Ballast: an empty box is so light that its own hinge would lift it.
        let base = &mut model.parts[0].physics;
        *base = base.with_mass(base.mass + random.random_range(0.2..0.8));
        // The front faces the robot's right, or turns a little towards the robot.
        let heading = random.random_range(-115.0..-85_f64).to_radians();
        let position = Vector3::new(random.random_range(0.48..0.58), random.random_range(0.0..0.12), 0.0);
        let pose = Transform::new(Isometry3::new(position, Vector3::z() * heading));
        Self { task, model, pose, opening, table_friction: random.random_range(0.3..0.8) }
    }

    /// What perfect perception would report at the start.
    pub fn true_estimate(&self) -> Estimate<Base> {
        Estimate::from_model(&self.model, &self.pose, &[self.opening])
    }

    pub fn true_physics(&self) -> Vec<PartPhysics> {
        self.model.parts.iter().map(|part| part.physics).collect()
    }
}
