//! What the robot's state means to us.

use akb_arm::{ArmState, Joints, Panda};
use franka::{RobotMode, RobotState};
use nalgebra::{Isometry3, Matrix4, UnitQuaternion, Vector3};

use crate::DriverError;
use crate::hand::Fingers;

const MAX_EXTRA_LENGTH_M: f64 = 0.005;

pub fn arm_state(robot: &RobotState, fingers: &Fingers, time_s: f64) -> ArmState {
    const NUDGE_S: f64 = 1e-4;
    let tool = isometry(&robot.O_T_EE) * tool_in_end_effector(robot);
    let (joints, speeds) = (Joints::from(robot.q), Joints::from(robot.dq));
    let [here, next] =
        [joints, joints + speeds * NUDGE_S].map(|joints| Panda::get().tool_pose(&joints).translation.vector);
    // The robot tells what it exerts, about its stiffness frame and in that frame's axes.
    let stiffness_frame = isometry(&robot.O_T_EE) * isometry(&robot.EE_T_K);
    let [force_n, torque_nm] =
        [0, 3].map(|first| stiffness_frame * -Vector3::from_column_slice(&robot.K_F_ext_hat_K[first..first + 3]));
    ArmState {
        time_s,
        joints,
        tool,
        tool_velocity: (next - here) / NUDGE_S,
        force_n,
        torque_nm: torque_nm + (stiffness_frame.translation.vector - tool.translation.vector).cross(&force_n),
        gripper_width_m: fingers.width_m,
        grasping: fingers.grasping,
    }
}

/// The robot's end effector is whatever is set in Desk, while our tool is always between the stock fingertips.
pub fn tool_in_end_effector(robot: &RobotState) -> Isometry3<f64> {
    isometry(&robot.F_T_EE).inv_mul(&Panda::get().tool_in_flange())
}

pub fn check_end_effector(robot: &RobotState) -> Result<(), DriverError> {
    let extra_m = isometry(&robot.F_T_EE).translation.z - Panda::get().tool_in_flange().translation.z;
    if extra_m > MAX_EXTRA_LENGTH_M { Err(DriverError::LongTool(extra_m * 1e3)) } else { Ok(()) }
}

/// What keeps the robot from moving, and the remedy.
pub fn fault(robot: &RobotState) -> Option<String> {
    let remedy = match robot.robot_mode {
        RobotMode::Idle | RobotMode::Move => return None,
        RobotMode::Reflex => format!("remove the cause of {}, then run `akb arm recover`", robot.last_motion_errors),
        RobotMode::UserStopped => "release the stop button".into(),
        RobotMode::Guiding => "let go of the guiding buttons".into(),
        RobotMode::AutomaticErrorRecovery => "wait for it".into(),
        RobotMode::Other => "unlock the joints in Desk".into(),
    };
    Some(format!("the robot is in the mode \"{}\": {remedy}", robot.robot_mode))
}

fn isometry(column_major: &[f64; 16]) -> Isometry3<f64> {
    let matrix = Matrix4::from_column_slice(column_major);
    let rotation = nalgebra::Rotation3::from_matrix_unchecked(matrix.fixed_view::<3, 3>(0, 0).into());
    Isometry3::from_parts(matrix.column(3).xyz().into(), UnitQuaternion::new_normalize(*UnitQuaternion::from(rotation)))
}
