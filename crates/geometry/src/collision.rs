//! Our shapes as parry and rapier take them.

use nalgebra::{Isometry3, Vector3};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;

use crate::{Mesh, Shape, Solid};

pub(crate) fn to_parry(vector: &Vector3<f64>) -> Vector {
    Vector::from_array(vector.cast().into())
}

pub fn collision_pose(pose: &Isometry3<f64>) -> Pose {
    Pose::from_parts(to_parry(&pose.translation.vector), Rotation::from_array(pose.rotation.coords.cast().into()))
}

/// Always convex: a hollow mesh is to be decomposed first.
pub fn collision_shape(solid: &Solid) -> (Pose, SharedShape) {
    let pose = collision_pose(&solid.pose);
    match &solid.shape {
        Shape::Cuboid { half_extents } => {
            let [x, y, z] = half_extents.cast::<f32>().into();
            (pose, SharedShape::cuboid(x, y, z))
        }
        &Shape::Cylinder { radius, half_length } => {
            let y_to_z = Pose::from_rotation(Rotation::from_rotation_x(std::f32::consts::FRAC_PI_2));
            (pose * y_to_z, SharedShape::cylinder(half_length as f32, radius as f32))
        }
        Shape::Ellipsoid { radii } if radii.min() == radii.max() => (pose, SharedShape::ball(radii.x as f32)),
        shape => {
            let hull =
                shape.mesh().hull().and_then(|hull| SharedShape::convex_mesh(hull.parry_vertices(), &hull.triangles));
            hull.map(|hull| (pose, hull)).unwrap_or_else(|| {
                // It is too thin to have a hull.
                let bounds = shape.bounds();
                collision_shape(&Solid::between(bounds.min.coords, bounds.max.coords).moved(&solid.pose))
            })
        }
    }
}

impl Mesh {
    pub(crate) fn parry_vertices(&self) -> Vec<Vector> {
        self.vertices.iter().map(|vertex| to_parry(&vertex.coords)).collect()
    }
}
