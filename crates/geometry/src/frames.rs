use std::marker::PhantomData;
use std::ops::Mul;

use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};

/// A camera's optical frame: x right, y down, z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera;

/// The robot's base, which is also the simulator's world: z up, with the table at z = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Base;

/// An object with its joints closed: origin at the middle of its underside, z up, x out of its front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object;

/// The surface under an observed object: origin below the object, z along the normal, x and y along the object's
/// sides, and the camera within 45° of -y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Support;

/// Takes coordinates in `From` to coordinates in `To`, which is to say: the pose of `From` in `To`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform<From, To> {
    pub isometry: Isometry3<f64>,
    frames: PhantomData<(From, To)>,
}

impl<From, To> Transform<From, To> {
    pub fn new(isometry: Isometry3<f64>) -> Self {
        Self { isometry, frames: PhantomData }
    }

    pub fn inverse(&self) -> Transform<To, From> {
        Transform::new(self.isometry.inverse())
    }
}

impl<To> Transform<Camera, To> {
    /// An upright camera at `eye`, in a frame whose z is up. It must not look straight up or down.
    pub fn looking_at(eye: Point3<f64>, target: Point3<f64>) -> Self {
        let rotation = UnitQuaternion::face_towards(&(target - eye), &-Vector3::z());
        Self::new(Isometry3::from_parts(Translation3::from(eye), rotation))
    }
}

impl<From, Via, To> Mul<Transform<From, Via>> for Transform<Via, To> {
    type Output = Transform<From, To>;

    fn mul(self, first: Transform<From, Via>) -> Self::Output {
        Transform::new(self.isometry * first.isometry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_sees_its_target_ahead_and_higher_points_above_it() {
        let target = Point3::new(0.5, 0.1, 0.0);
        let to_camera = Transform::<Camera, Base>::looking_at(Point3::new(1.0, 1.0, 1.0), target).inverse().isometry;
        let seen = to_camera * target;
        assert!(seen.xy().coords.norm() < 1e-9 && seen.z > 0.0);
        assert!((to_camera * (target + Vector3::z())).y < 0.0);
    }
}
