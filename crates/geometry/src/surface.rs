use std::sync::OnceLock;

use nalgebra::{Point3, Vector3};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::TriMesh;

use crate::collision::to_parry;
use crate::{Bounds, Mesh};

/// A mesh as the shape of a solid.
#[derive(Debug)]
pub struct Surface {
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Known to be closed and convex.
    pub is_convex: bool,
    tree: OnceLock<Option<TriMesh>>,
}

impl Surface {
    pub fn new(mesh: Mesh, is_convex: bool) -> Self {
        Self { bounds: mesh.bounds(), mesh, is_convex, tree: OnceLock::new() }
    }

    /// Where a ray first meets it from either side, in multiples of `direction`, up to `reach`.
    pub fn cast_ray(&self, origin: &Point3<f64>, direction: &Vector3<f64>, reach: f64) -> Option<f64> {
        let ray = Ray::new(to_parry(&origin.coords), to_parry(direction));
        self.tree()?.cast_local_ray(&ray, reach as f32, false).map(f64::from)
    }

    /// From the nearest triangle, on either side of it.
    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        let point = to_parry(&point.coords);
        self.tree().map_or(f64::INFINITY, |tree| tree.project_local_point(point, false).point.distance(point).into())
    }

    fn tree(&self) -> Option<&TriMesh> {
        let build = || TriMesh::new(self.mesh.parry_vertices(), self.mesh.triangles.clone()).ok();
        self.tree.get_or_init(build).as_ref()
    }
}

impl PartialEq for Surface {
    fn eq(&self, other: &Self) -> bool {
        self.mesh == other.mesh
    }
}
