//! From joint angles to poses, and back.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use akb_geometry::Solid;
use nalgebra::{Isometry3, Matrix6, SMatrix, SVector, Translation3, UnitQuaternion, Vector3, Vector6};

use crate::{Drive, Link, Panda};

pub const JOINT_COUNT: usize = 7;
/// Radians, from the base outwards.
pub type Joints = SVector<f64, JOINT_COUNT>;
type Jacobian = SMatrix<f64, 6, JOINT_COUNT>;

/// Inverse kinematics stays this far inside the joint limits, which leaves the compliant arm room to give way.
const LIMIT_MARGIN_RAD: f64 = 0.05;
const MAX_ITERATIONS: usize = 40;
const MAX_STEP_RAD: f64 = 0.2;
/// Keeps steps bounded near a singularity.
const DAMPING: f64 = 1e-4;
/// Metres and radians together.
const CONVERGED: f64 = 1e-5;
const REACHED: f64 = 1e-3;

/// Franka's "ready" pose: the hand points down, half a metre above the table.
pub fn home() -> Joints {
    [0.0, -FRAC_PI_4, 0.0, -3.0 * FRAC_PI_4, 0.0, FRAC_PI_2, FRAC_PI_4].into()
}

/// The translation and the rotation vector that lead from one pose to another, in the base frame.
pub fn pose_error(from: &Isometry3<f64>, to: &Isometry3<f64>) -> (Vector3<f64>, Vector3<f64>) {
    (to.translation.vector - from.translation.vector, (to.rotation * from.rotation.inverse()).scaled_axis())
}

impl Link {
    /// The link's pose in its parent.
    pub fn local_pose(&self, joints: &Joints, gripper_width_m: f64) -> Isometry3<f64> {
        match self.drive {
            Drive::Fixed => self.origin,
            Drive::Joint { index, .. } => {
                self.origin * UnitQuaternion::from_axis_angle(&Vector3::z_axis(), joints[index])
            }
            Drive::Finger { axis } => self.origin * Translation3::from(axis * gripper_width_m / 2.0),
        }
    }
}

impl Panda {
    /// The pose of each of [`Panda::links`].
    pub fn link_poses(&self, joints: &Joints, gripper_width_m: f64) -> Vec<Isometry3<f64>> {
        let mut poses: Vec<Isometry3<f64>> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let local = link.local_pose(joints, gripper_width_m);
            poses.push(link.parent.map_or(local, |parent| poses[parent] * local));
        }
        poses
    }

    /// Its body in the base frame, leaving out the first `skipped_links`.
    pub fn solids(&self, joints: &Joints, gripper_width_m: f64, skipped_links: usize) -> impl Iterator<Item = Solid> {
        let links = self.links.iter().zip(self.link_poses(joints, gripper_width_m)).skip(skipped_links);
        links.flat_map(|(link, pose)| link.solids.iter().map(move |(solid, _)| solid.moved(&pose)))
    }

    pub fn tool_pose(&self, joints: &Joints) -> Isometry3<f64> {
        self.link_poses(joints, 0.0)[self.tool]
    }

    pub fn tool_in_flange(&self) -> Isometry3<f64> {
        self.links[self.hand].origin * self.links[self.tool].origin
    }

    /// The distance to the nearest joint limit; negative beyond it.
    pub fn limit_margin_rad(&self, joints: &Joints) -> f64 {
        (joints - self.lower_limits).min().min((self.upper_limits - joints).min())
    }

    /// Joint angles near `start` that put the tool at `target`, if there are any within the limits.
    pub fn reach(&self, target: &Isometry3<f64>, start: &Joints) -> Option<Joints> {
        let joints = self.approach(target, start);
        let (translation, rotation) = pose_error(&self.tool_pose(&joints), target);
        (translation.norm() + rotation.norm() < REACHED).then_some(joints)
    }

    /// Joint angles near `start` that bring the tool as close to `target` as the limits allow.
    ///
    /// The redundancy is resolved by least motion alone, with no drift towards a posture. So the result depends on the
    /// tool's path but not on its timing, and a path that was checked in advance is the one that the arm takes.
    pub fn approach(&self, target: &Isometry3<f64>, start: &Joints) -> Joints {
        let lower = self.lower_limits.add_scalar(LIMIT_MARGIN_RAD);
        let upper = self.upper_limits.add_scalar(-LIMIT_MARGIN_RAD);
        let mut joints = start.sup(&lower).inf(&upper);
        for _ in 0..MAX_ITERATIONS {
            let (tool, jacobian) = self.tool_jacobian(&joints);
            let (translation, rotation) = pose_error(&tool, target);
            let error = Vector6::from_iterator(translation.iter().chain(&rotation).copied());
            if error.norm() < CONVERGED {
                break;
            }
            // A joint that heads for a limit leaves more and more of the work to the others.
            let heading = least_motion(&jacobian, &Joints::repeat(1.0), &error);
            let off_centre = (2.0 * joints - lower - upper).component_div(&(upper - lower));
            let mobility =
                off_centre.zip_map(&heading, |off, step| if off * step > 0.0 { 1.0 - off * off } else { 1.0 });
            let step = least_motion(&jacobian, &mobility, &error).cap_magnitude(MAX_STEP_RAD);
            joints = (joints + step).sup(&lower).inf(&upper);
        }
        joints
    }

    fn tool_jacobian(&self, joints: &Joints) -> (Isometry3<f64>, Jacobian) {
        let poses = self.link_poses(joints, 0.0);
        let tool = poses[self.tool];
        let mut jacobian = Jacobian::zeros();
        for (link, pose) in self.links.iter().zip(&poses) {
            if let Drive::Joint { index, .. } = link.drive {
                let axis = pose * Vector3::z();
                let lever = tool.translation.vector - pose.translation.vector;
                jacobian.fixed_view_mut::<3, 1>(0, index).copy_from(&axis.cross(&lever));
                jacobian.fixed_view_mut::<3, 1>(3, index).copy_from(&axis);
            }
        }
        (tool, jacobian)
    }
}

/// Damped, weighted least squares.
fn least_motion(jacobian: &Jacobian, mobility: &Joints, error: &Vector6<f64>) -> Joints {
    let weighted = SMatrix::from_diagonal(mobility) * jacobian.transpose();
    let normal = jacobian * weighted + Matrix6::identity() * DAMPING;
    normal.cholesky().map_or_else(Joints::zeros, |factors| weighted * factors.solve(error))
}
