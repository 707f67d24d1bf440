//! A convex shape that rests flat on a face with many corners.
//!
//! Contacts are found on four corners of a face, and parry's own hull takes the first four. A round bin would stand on
//! a sliver of its floor, and rock.

use rapier3d::parry::bounding_volume::BoundingSphere;
use rapier3d::parry::query::{PointProjection, PointQuery, RayCast};
use rapier3d::parry::shape::{PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, SupportMap};
use rapier3d::prelude::*;

#[derive(Clone)]
pub(crate) struct Hull(pub ConvexPolyhedron);

impl PolygonalFeatureMap for Hull {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(direction, Vector::ZERO, feature);
    }

    /// The corner nearest to `hint`, the one opposite, and the furthest to either side.
    fn local_support_feature_toward(&self, direction: Vector, hint: Vector, feature: &mut PolygonalFeature) {
        self.0.local_support_feature(direction, feature);
        let face = self.0.faces()[feature.fid.unpack().unwrap_face() as usize];
        let places =
            face.first_vertex_or_edge as usize..(face.first_vertex_or_edge + face.num_vertices_or_edges) as usize;
        if places.len() <= 4 {
            return;
        }
        let corner = |place: usize| self.0.points()[self.0.vertices_adj_to_face()[place] as usize];
        let most = |measure: &dyn Fn(Vector) -> f32| {
            places.clone().max_by(|&a, &b| measure(corner(a)).total_cmp(&measure(corner(b)))).unwrap_or_default()
        };
        let near = most(&|at| -at.distance_squared(hint));
        let far = most(&|at| at.distance_squared(corner(near)));
        let aside = face.normal.cross(corner(far) - corner(near));
        let mut chosen = vec![near, far, most(&|at| at.dot(aside)), most(&|at| -at.dot(aside))];
        chosen.sort_unstable();
        chosen.dedup();
        feature.num_vertices = chosen.len();
        for (index, place) in chosen.into_iter().enumerate() {
            feature.vertices[index] = corner(place);
            feature.vids[index] = PackedFeatureId::vertex(self.0.vertices_adj_to_face()[place]);
            feature.eids[index] = PackedFeatureId::edge(self.0.edges_adj_to_face()[place]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

/// Methods that are the inner shape's own.
macro_rules! inner {
    ($($method:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($argument: $kind),*) -> $result {
            self.0.$method($($argument),*)
        }
    )*};
}

impl Shape for Hull {
    inner! {
        compute_local_aabb() -> Aabb;
        compute_aabb(pose: &Pose) -> Aabb;
        compute_local_bounding_sphere() -> BoundingSphere;
        scale_dyn(scale: Vector, subdivisions: u32) -> Option<Box<dyn Shape>>;
        mass_properties(density: f32) -> MassProperties;
        as_typed_shape() -> TypedShape<'_>;
        ccd_thickness() -> f32;
        ccd_angular_thickness() -> f32;
        is_convex() -> bool;
        as_support_map() -> Option<&dyn SupportMap>;
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }
}

impl SupportMap for Hull {
    inner! { local_support_point(direction: Vector) -> Vector; }
}

impl RayCast for Hull {
    inner! { cast_local_ray_and_get_normal(ray: &Ray, longest: f32, solid: bool) -> Option<RayIntersection>; }
}

impl PointQuery for Hull {
    inner! {
        project_local_point(point: Vector, solid: bool) -> PointProjection;
        project_local_point_and_get_feature(point: Vector) -> (PointProjection, FeatureId);
    }
}
