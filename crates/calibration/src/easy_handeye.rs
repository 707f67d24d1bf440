//! Reads the `.calib` files of easy_handeye2.

use std::path::Path;

use akb_arm::{BASE_LINK, Drive, Panda, home};
use nalgebra::Isometry3;
use serde::Deserialize;

use crate::file::StoredTransform;
use crate::{Calibration, CalibrationError, Mount};

#[derive(Deserialize)]
struct File {
    parameters: Parameters,
    transform: StoredTransform,
}

#[derive(Deserialize)]
struct Parameters {
    calibration_type: Kind,
    robot_base_frame: String,
    robot_effector_frame: String,
    tracking_base_frame: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    EyeInHand,
    EyeOnBase,
}

impl Calibration {
    pub fn import_easy_handeye(path: &Path) -> Result<Self, CalibrationError> {
        let File { parameters, transform } = akb_files::read_yaml(path)?;
        let convert = || {
            let (mount, parent) = match parameters.calibration_type {
                Kind::EyeInHand => (Mount::Hand, in_hand(&parameters.robot_effector_frame)?),
                Kind::EyeOnBase if our_name(&parameters.robot_base_frame) == BASE_LINK => {
                    (Mount::Stand, Isometry3::identity())
                }
                Kind::EyeOnBase => {
                    return Err(format!("its base frame is {}, not {BASE_LINK}", parameters.robot_base_frame));
                }
            };
            let camera_frame = parameters.tracking_base_frame.trim_start_matches('/').into();
            Self { mount, camera_frame, pose: parent * transform.pose()?, residual: None }.checked()
        };
        convert().map_err(|problem| CalibrationError::Unusable { path: path.into(), problem })
    }
}

/// The pose in `panda_hand` of a link that is fixed to it.
fn in_hand(frame: &str) -> Result<Isometry3<f64>, String> {
    let panda = Panda::get();
    let last_joint = panda.links.iter().rposition(|link| matches!(link.drive, Drive::Joint { .. })).unwrap_or(0);
    let poses = panda.link_poses(&home(), 0.0);
    let links =
        panda.links.iter().zip(&poses).skip(last_joint).filter(|(link, _)| !matches!(link.drive, Drive::Finger { .. }));
    let known = || links.clone().map(|(link, _)| link.name.as_str()).collect::<Vec<_>>().join(", ");
    (links.clone().find(|(link, _)| link.name == our_name(frame)))
        .map(|(_, pose)| poses[panda.hand].inv_mul(pose))
        .ok_or_else(|| format!("its effector frame is {frame}, not one of {}", known()))
}

/// franka_ros2 names the same links after the robot's model.
fn our_name(frame: &str) -> String {
    let frame = frame.trim_start_matches('/');
    ["fer_", "fr3_"]
        .iter()
        .find_map(|model| frame.strip_prefix(model))
        .map_or(frame.into(), |link| format!("panda_{link}"))
}
