//! The calibration file.

use std::path::{Path, PathBuf};

use akb_files::Version;
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::CalibrationError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mount {
    /// Fixed in `panda_link0`.
    Stand,
    /// Fixed in `panda_hand`.
    Hand,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    pub mount: Mount,
    /// The TF frame whose pose this is.
    pub camera_frame: String,
    pub pose: Isometry3<f64>,
    /// An imported calibration has none.
    pub residual: Option<Residual>,
}

/// How far the target's corners are from where a fit to all other poses puts them, as root mean squares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Residual {
    pub poses: usize,
    pub held_out_mm: f64,
    pub held_out_px: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: Version<1>,
    mount: Mount,
    camera_frame: String,
    transform: StoredTransform,
    residual: Option<Residual>,
}

/// As in `geometry_msgs`: named components leave no doubt about a quaternion's order.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTransform {
    translation: Xyz,
    rotation: Xyzw,
}

#[derive(Serialize, Deserialize)]
struct Xyz {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Serialize, Deserialize)]
struct Xyzw {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

/// Where `launch/robot.launch.yaml` looks too.
pub fn default_path() -> PathBuf {
    std::env::home_dir().unwrap_or_default().join(".config/akbnet/calibration.yaml")
}

impl Calibration {
    pub fn read(path: &Path) -> Result<Self, CalibrationError> {
        let Stored { mount, camera_frame, transform, residual, .. } = akb_files::read_yaml(path)?;
        let calibration = transform.pose().and_then(|pose| Self { mount, camera_frame, pose, residual }.checked());
        calibration.map_err(|problem| CalibrationError::Unusable { path: path.into(), problem })
    }

    /// The file that it replaces is kept, as `PATH.previous`.
    pub fn write(&self, path: &Path) -> Result<(), CalibrationError> {
        let ([x, y, z], rotation) = (self.pose.translation.vector.into(), self.pose.rotation);
        let rotation = Xyzw { x: rotation.i, y: rotation.j, z: rotation.k, w: rotation.w };
        let transform = StoredTransform { translation: Xyz { x, y, z }, rotation };
        let Self { mount, camera_frame, residual, .. } = self.clone();
        let text = serde_yaml::to_string(&Stored { version: Version, mount, camera_frame, transform, residual });
        if let Ok(previous) = std::fs::read(path) {
            akb_files::write_atomically(&path.with_added_extension("previous"), previous)?;
        }
        Ok(akb_files::write_atomically(path, text.expect("names and numbers serialise"))?)
    }

    pub(crate) fn checked(self) -> Result<Self, String> {
        let (distance_m, limit_m) =
            (self.pose.translation.vector.norm(), if self.mount == Mount::Hand { 0.5 } else { 5.0 });
        if !(0.0..=limit_m).contains(&distance_m) {
            return Err(format!(
                "the camera is {distance_m:.1} m from its mount, more than {limit_m} m: is it in metres?"
            ));
        }
        if self.camera_frame.is_empty() || self.camera_frame.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(format!("{:?} is not the name of a frame", self.camera_frame));
        }
        Ok(self)
    }
}

impl StoredTransform {
    pub fn pose(&self) -> Result<Isometry3<f64>, String> {
        let (Xyz { x, y, z }, turn) = (&self.translation, &self.rotation);
        let quaternion = Quaternion::new(turn.w, turn.x, turn.y, turn.z);
        if !(0.99..=1.01).contains(&quaternion.norm()) {
            return Err(format!("the rotation is not a unit quaternion: its norm is {}", quaternion.norm()));
        }
        Ok(Isometry3::from_parts(Vector3::new(*x, *y, *z).into(), UnitQuaternion::new_normalize(quaternion)))
    }
}
