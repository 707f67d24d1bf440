//! How a goal ends, and the code that tells its sender.

use akb_calibration::CalibrationError;
use akb_learn::CheckpointError;
use akb_manipulation::Failure;
use akb_node::ArmError;
use r2r::akbnet_msgs::action::Manipulate;

#[derive(Debug, thiserror::Error)]
pub enum Ending {
    #[error("the goal has been reached")]
    Succeeded,
    #[error("the goal was cancelled")]
    Cancelled,
    #[error("this is a dry run: the motion is shown on /akb/plan, and was not made")]
    DryRun,
    #[error("another goal is running")]
    Busy,
    #[error("the policy is neither tqc, sac or scripted, nor a usable file: {0}")]
    UnusablePolicy(#[from] CheckpointError),
    #[error("there are no live estimates: {0}")]
    NoPerception(String),
    #[error("the camera's pose is not known: {0}")]
    NoTransform(String),
    #[error("there is no usable calibration, so run `akb calibrate`: {0}")]
    NoCalibration(#[from] CalibrationError),
    #[error("no estimate came for {0} s: perception has stopped, or the camera is too slow")]
    PerceptionLost(f64),
    #[error("the camera has seen no object for {0} s")]
    Blind(f64),
    #[error(transparent)]
    Arm(#[from] ArmError),
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl Ending {
    /// Completes what the goal has noted on its way.
    pub fn result(&self, so_far: Manipulate::Result) -> Manipulate::Result {
        macro_rules! code {
            ($name:ident) => {
                (Manipulate::Result::$name as u8, stringify!($name))
            };
        }
        let (code, name) = match self {
            Self::Succeeded => code!(SUCCEEDED),
            Self::Cancelled => code!(CANCELLED),
            Self::DryRun => code!(DRY_RUN),
            Self::Busy => code!(BUSY),
            Self::UnusablePolicy(_) => code!(UNUSABLE_POLICY),
            Self::NoPerception(_) => code!(NO_PERCEPTION),
            Self::NoTransform(_) => code!(NO_TRANSFORM),
            Self::NoCalibration(_) => code!(NO_CALIBRATION),
            Self::PerceptionLost(_) | Self::Blind(_) => code!(PERCEPTION_LOST),
            Self::Arm(ArmError::Unreachable(_)) => code!(NO_ARM),
            Self::Arm(ArmError::NotReady(_)) => code!(ARM_NOT_READY),
            Self::Failed(Failure::InvalidGoal(_)) => code!(INVALID_GOAL),
            Self::Failed(Failure::NoObject(_)) => code!(NO_OBJECT),
            Self::Failed(Failure::NotConfident(_)) => code!(NOT_CONFIDENT),
            Self::Failed(Failure::Ambiguous(_)) => code!(AMBIGUOUS),
            Self::Failed(Failure::NoGrasp(_)) => code!(NO_GRASP),
            Self::Failed(Failure::OutOfReach) => code!(OUT_OF_REACH),
            Self::Failed(Failure::PathBlocked) => code!(PATH_BLOCKED),
            Self::Arm(ArmError::Stopped(_)) | Self::Failed(Failure::ArmStopped(_)) => code!(ARM_STOPPED),
            Self::Failed(Failure::ArmStuck) => code!(ARM_STUCK),
            Self::Failed(Failure::GraspFailed | Failure::NothingHeld) => code!(GRASP_FAILED),
            Self::Failed(Failure::PartStuck | Failure::TooHeavy) => code!(PART_STUCK),
        };
        // The message may quote a file, and r2r panics on a NUL.
        Manipulate::Result { code, code_name: name.into(), message: self.to_string().replace('\0', ""), ..so_far }
    }
}
