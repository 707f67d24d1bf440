//! A model of the real arm's compliant controller, with the defaults of franka-rs 0.4: a rate-limited setpoint on a
//! leash, and springs that pull the arm towards it. Only its jerk limit is left out.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use crate::{JOINT_COUNT, pose_error};

/// Limits on one axis of the base frame.
#[derive(Clone, Copy, Debug)]
pub struct AxisLimits {
    pub speed: f64,
    pub acceleration: f64,
    /// How far the setpoint may be from the arm, over all axes. It bounds the force.
    pub leash: f64,
}

/// The driver's limits are norms, which it shares out among three axes.
const PER_AXIS: f64 = 0.577_350_269;
pub const TRANSLATION: AxisLimits = AxisLimits { speed: 0.3 * PER_AXIS, acceleration: 0.5 * PER_AXIS, leash: 0.025 };
pub const ROTATION: AxisLimits = AxisLimits { speed: 0.5 * PER_AXIS, acceleration: 1.0 * PER_AXIS, leash: 0.15 };

pub type Gains = [f64; JOINT_COUNT];

pub const STIFFNESS_N_PER_M: f64 = 750.0;
pub const DAMPING_NS_PER_M: Vector3<f64> = Vector3::new(50.0, 50.0, 90.0);
pub const STIFFNESS_NM_PER_RAD: f64 = 15.0;
pub const DAMPING_NMS_PER_RAD: f64 = 2.0;
pub const JOINT_STIFFNESS: Gains = [40.0, 30.0, 50.0, 25.0, 35.0, 25.0, 10.0];
pub const JOINT_DAMPING: Gains = [4.0, 6.0, 5.0, 5.0, 3.0, 2.0, 1.0];
/// For leading the joints themselves, as on the way home.
pub const STIFF_JOINT_STIFFNESS: Gains = [600.0, 600.0, 600.0, 600.0, 250.0, 150.0, 50.0];
pub const STIFF_JOINT_DAMPING: Gains = [50.0, 50.0, 50.0, 50.0, 30.0, 25.0, 15.0];

/// A pose and how it is moving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub pose: Isometry3<f64>,
    pub velocity: Vector3<f64>,
    pub angular_velocity: Vector3<f64>,
}

impl Motion {
    pub fn at_rest(pose: Isometry3<f64>) -> Self {
        Self { pose, velocity: Vector3::zeros(), angular_velocity: Vector3::zeros() }
    }

    /// Advances this setpoint towards `target`, and keeps it on the leash of the `measured` pose.
    pub fn follow(&mut self, target: &Isometry3<f64>, measured: &Isometry3<f64>, step_s: f64) {
        let (translation, rotation) = pose_error(&self.pose, target);
        self.velocity = TRANSLATION.next_velocity(&self.velocity, &translation, step_s);
        self.angular_velocity = ROTATION.next_velocity(&self.angular_velocity, &rotation, step_s);
        let moved = displaced(&self.pose, self.velocity * step_s, self.angular_velocity * step_s);
        self.pose = towards(measured, &moved, TRANSLATION.leash, ROTATION.leash);
    }

    /// The force and torque with which this setpoint pulls on the tool. The dampers resist all motion, so the arm lags.
    pub fn pull_on(&self, tool: &Motion) -> (Vector3<f64>, Vector3<f64>) {
        let (translation, rotation) = pose_error(&tool.pose, &self.pose);
        (
            translation * STIFFNESS_N_PER_M - tool.velocity.component_mul(&DAMPING_NS_PER_M),
            rotation * STIFFNESS_NM_PER_RAD - tool.angular_velocity * DAMPING_NMS_PER_RAD,
        )
    }
}

impl AxisLimits {
    /// As fast as still allows stopping at the target.
    fn next_velocity(&self, velocity: &Vector3<f64>, error: &Vector3<f64>, step_s: f64) -> Vector3<f64> {
        let change = self.acceleration * step_s;
        velocity.zip_map(error, |velocity, error| {
            let stoppable = (change * change / 4.0 + 2.0 * self.acceleration * error.abs()).sqrt() - change / 2.0;
            let wanted = stoppable.min(self.speed).min(error.abs() / step_s).copysign(error);
            wanted.clamp(velocity - change, velocity + change)
        })
    }
}

/// The pose on the way `from` one pose `to` another that is at most the given distance and angle from the first.
pub fn towards(from: &Isometry3<f64>, to: &Isometry3<f64>, distance_m: f64, angle_rad: f64) -> Isometry3<f64> {
    let (translation, rotation) = pose_error(from, to);
    displaced(from, translation.cap_magnitude(distance_m), rotation.cap_magnitude(angle_rad))
}

fn displaced(pose: &Isometry3<f64>, translation: Vector3<f64>, rotation: Vector3<f64>) -> Isometry3<f64> {
    let mut turned = UnitQuaternion::from_scaled_axis(rotation) * pose.rotation;
    turned.renormalize_fast();
    Isometry3::from_parts((pose.translation.vector + translation).into(), turned)
}
