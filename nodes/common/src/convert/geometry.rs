//! `geometry_msgs` and nalgebra.

use anyhow::{Result, ensure};
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, UnitVector3, Vector3};
use r2r::geometry_msgs::msg;

use super::{FromMessage, ToMessage};

/// How far from 1 the squared length of a unit vector or quaternion may be. tf2 allows the same.
const UNIT_TOLERANCE: f64 = 0.01;

macro_rules! xyz {
    ($ours:ident, $message:ident) => {
        impl ToMessage<msg::$message> for $ours<f64> {
            fn to_message(&self) -> msg::$message {
                msg::$message { x: self.x, y: self.y, z: self.z }
            }
        }

        impl FromMessage<msg::$message> for $ours<f64> {
            fn from_message(&msg::$message { x, y, z }: &msg::$message) -> Result<Self> {
                ensure!([x, y, z].iter().all(|value| value.is_finite()), "({x}, {y}, {z}) is not finite");
                Ok(Self::new(x, y, z))
            }
        }
    };
}

xyz!(Point3, Point);
xyz!(Vector3, Vector3);

impl FromMessage<msg::Vector3> for UnitVector3<f64> {
    fn from_message(&msg::Vector3 { x, y, z }: &msg::Vector3) -> Result<Self> {
        let vector = Vector3::new(x, y, z);
        ensure!((vector.norm_squared() - 1.0).abs() <= UNIT_TOLERANCE, "({x}, {y}, {z}) is not a unit vector");
        Ok(Self::new_normalize(vector))
    }
}

impl ToMessage<msg::Quaternion> for UnitQuaternion<f64> {
    fn to_message(&self) -> msg::Quaternion {
        msg::Quaternion { x: self.i, y: self.j, z: self.k, w: self.w }
    }
}

impl FromMessage<msg::Quaternion> for UnitQuaternion<f64> {
    fn from_message(&msg::Quaternion { x, y, z, w }: &msg::Quaternion) -> Result<Self> {
        let quaternion = Quaternion::new(w, x, y, z);
        ensure!(
            (quaternion.norm_squared() - 1.0).abs() <= UNIT_TOLERANCE,
            "({x}, {y}, {z}, {w}) is not a unit quaternion"
        );
        Ok(Self::new_normalize(quaternion))
    }
}

impl ToMessage<msg::Pose> for Isometry3<f64> {
    fn to_message(&self) -> msg::Pose {
        msg::Pose {
            position: Point3::from(self.translation.vector).to_message(),
            orientation: self.rotation.to_message(),
        }
    }
}

impl FromMessage<msg::Pose> for Isometry3<f64> {
    fn from_message(pose: &msg::Pose) -> Result<Self> {
        Ok(Self::from_parts(
            Point3::from_message(&pose.position)?.into(),
            UnitQuaternion::from_message(&pose.orientation)?,
        ))
    }
}

impl ToMessage<msg::Transform> for Isometry3<f64> {
    fn to_message(&self) -> msg::Transform {
        msg::Transform { translation: self.translation.vector.to_message(), rotation: self.rotation.to_message() }
    }
}

impl FromMessage<msg::Transform> for Isometry3<f64> {
    fn from_message(transform: &msg::Transform) -> Result<Self> {
        let translation = Vector3::from_message(&transform.translation)?;
        Ok(Self::from_parts(translation.into(), UnitQuaternion::from_message(&transform.rotation)?))
    }
}
