use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix3, Point3, Vector2, Vector3};

use crate::{Bounds, Mesh, Moments, Surface};

/// The number of flat sides that a round shape has as a mesh.
const FACETS: u32 = 32;

/// All but a mesh are convex, and centred on their own origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Cuboid {
        half_extents: Vector3<f64>,
    },
    /// Along z.
    Cylinder {
        radius: f64,
        half_length: f64,
    },
    Ellipsoid {
        radii: Vector3<f64>,
    },
    Mesh(Arc<Surface>),
}

/// The range of a ray's parameter that lies inside something; empty when the first exceeds the second.
type Span = (f64, f64);

impl Shape {
    pub fn bounds(&self) -> Bounds {
        let half = match *self {
            Self::Cuboid { half_extents } => half_extents,
            Self::Cylinder { radius, half_length } => Vector3::new(radius, radius, half_length),
            Self::Ellipsoid { radii } => radii,
            Self::Mesh(ref surface) => return surface.bounds,
        };
        Bounds::new(-half, half)
    }

    /// A mesh must be closed for this.
    pub fn moments(&self) -> Moments {
        let (factor, divisors) = match self {
            Self::Cuboid { .. } => (8.0, Vector3::repeat(3.0)),
            Self::Cylinder { .. } => (2.0 * PI, Vector3::new(4.0, 4.0, 3.0)),
            Self::Ellipsoid { .. } => (4.0 / 3.0 * PI, Vector3::repeat(5.0)),
            Self::Mesh(surface) => return Moments::within(&surface.mesh),
        };
        let half = self.bounds().max.coords;
        let spread = Matrix3::from_diagonal(&half.component_mul(&half).component_div(&divisors));
        Moments::new(factor * half.product(), &Point3::origin(), &spread)
    }

    pub fn mesh(&self) -> Mesh {
        let ring = |radius: f64, z: f64| -> Vec<_> {
            let angles = (0..FACETS).map(|facet| TAU * f64::from(facet) / f64::from(FACETS));
            angles.map(|angle| Point3::new(radius * angle.cos(), radius * angle.sin(), z)).collect()
        };
        let square =
            |z| [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|[x, y]| Point3::new(x, y, z)).to_vec();
        let rings = match self {
            Self::Cuboid { .. } => vec![square(-1.0), square(1.0)],
            Self::Cylinder { .. } => vec![ring(1.0, -1.0), ring(1.0, 1.0)],
            Self::Ellipsoid { .. } => {
                let latitudes = (0..FACETS / 2).map(|step| TAU * (f64::from(step) + 0.5) / f64::from(FACETS));
                latitudes.map(|angle| ring(angle.sin(), angle.cos())).collect()
            }
            Self::Mesh(surface) => return surface.mesh.clone(),
        };
        Mesh::loft(&rings).scaled(&self.bounds().max.coords)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        match self {
            Self::Cuboid { half_extents } => Self::Cuboid { half_extents: half_extents * factor },
            Self::Cylinder { radius, half_length } => {
                Self::Cylinder { radius: radius * factor, half_length: half_length * factor }
            }
            Self::Ellipsoid { radii } => Self::Ellipsoid { radii: radii * factor },
            Self::Mesh(surface) => {
                Self::Mesh(Surface::new(self.mesh().scaled(&Vector3::repeat(factor)), surface.is_convex).into())
            }
        }
    }

    /// Where a ray from outside enters, in multiples of `direction`.
    #[inline]
    pub fn cast_ray(&self, origin: &Point3<f64>, direction: &Vector3<f64>) -> Option<f64> {
        let slab = |axis: usize, half: f64| {
            let inverse = 1.0 / direction[axis];
            let (middle, reach) = (-origin[axis] * inverse, half * inverse.abs());
            // A ray along the slab is always inside it, or never.
            if inverse.is_finite() {
                (middle - reach, middle + reach)
            } else {
                (f64::INFINITY.copysign(origin[axis].abs() - half), f64::INFINITY)
            }
        };
        let (enter, leave) = match *self {
            Self::Cuboid { half_extents: half } => overlap(overlap(slab(0, half.x), slab(1, half.y)), slab(2, half.z)),
            Self::Cylinder { radius, half_length } => {
                let flat = |vector: &Vector3<f64>| Vector3::new(vector.x, vector.y, 0.0) / radius;
                overlap(unit_ball(flat(&origin.coords), flat(direction)), slab(2, half_length))
            }
            Self::Ellipsoid { radii } => {
                unit_ball(origin.coords.component_div(&radii), direction.component_div(&radii))
            }
            Self::Mesh(ref surface) => return surface.cast_ray(origin, direction, f64::INFINITY),
        };
        (0.0 < enter && enter <= leave && enter < f64::INFINITY).then_some(enter)
    }

    /// Negative inside, except in a mesh. For an ellipsoid it is a lower bound that is zero on the surface.
    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        match *self {
            Self::Cuboid { half_extents } => {
                let beyond = point.coords.abs() - half_extents;
                beyond.sup(&Vector3::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Cylinder { radius, half_length } => {
                let beyond = Vector2::new(point.coords.xy().norm() - radius, point.z.abs() - half_length);
                beyond.sup(&Vector2::zeros()).norm() + beyond.max().min(0.0)
            }
            Self::Ellipsoid { radii } => (point.coords.component_div(&radii).norm() - 1.0) * radii.min(),
            Self::Mesh(ref surface) => surface.distance(point),
        }
    }
}

#[inline]
fn overlap(a: Span, b: Span) -> Span {
    (if a.0 > b.0 { a.0 } else { b.0 }, if a.1 < b.1 { a.1 } else { b.1 })
}

#[inline]
fn unit_ball(origin: Vector3<f64>, direction: Vector3<f64>) -> Span {
    let (a, b, c) = (direction.norm_squared(), origin.dot(&direction), origin.norm_squared() - 1.0);
    if a == 0.0 {
        return (f64::INFINITY.copysign(c), f64::INFINITY);
    }
    let discriminant = b * b - a * c;
    if discriminant < 0.0 {
        return (f64::INFINITY, 0.0);
    }
    ((-b - discriminant.sqrt()) / a, (-b + discriminant.sqrt()) / a)
}

/// A shape with a pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub pose: Isometry3<f64>,
    pub shape: Shape,
}

impl Solid {
    /// The axis-aligned cuboid with these opposite corners.
    pub fn between(min: impl Into<Vector3<f64>>, max: impl Into<Vector3<f64>>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { pose: ((min + max) / 2.0).into(), shape: Shape::Cuboid { half_extents: (max - min).abs() / 2.0 } }
    }

    pub fn of_mesh(mesh: Mesh) -> Self {
        Self { pose: Isometry3::identity(), shape: Shape::Mesh(Surface::new(mesh, false).into()) }
    }

    /// `mesh` must be closed and convex.
    pub fn convex(mesh: Mesh) -> Self {
        Self { pose: Isometry3::identity(), shape: Shape::Mesh(Surface::new(mesh, true).into()) }
    }

    pub fn moved(&self, motion: &Isometry3<f64>) -> Self {
        Self { pose: motion * self.pose, shape: self.shape.clone() }
    }

    pub fn mesh(&self) -> Mesh {
        self.shape.mesh().moved(&self.pose)
    }

    /// A mesh must be closed for this.
    pub fn moments(&self) -> Moments {
        self.shape.moments().moved(&self.pose)
    }

    /// The closed bodies that it consists of, each with its exact moments.
    pub(crate) fn bodies(&self) -> Vec<(Moments, Mesh)> {
        match self.shape {
            Shape::Mesh(_) => self.mesh().bodies().into_iter().map(|body| (Moments::within(&body), body)).collect(),
            _ => vec![(self.moments(), self.mesh())],
        }
    }

    /// The smallest that hold it.
    pub fn bounds(&self) -> Bounds {
        let axes = self.pose.rotation.to_rotation_matrix().into_inner()
            * Matrix3::from_diagonal(&self.shape.bounds().max.coords);
        let reach = |axis: usize| match self.shape {
            Shape::Cylinder { .. } => axes[(axis, 0)].hypot(axes[(axis, 1)]) + axes[(axis, 2)].abs(),
            Shape::Ellipsoid { .. } => axes.row(axis).norm(),
            _ => axes.row(axis).abs().sum(),
        };
        if let Shape::Mesh(surface) = &self.shape {
            return Bounds::around(surface.mesh.vertices.iter().map(|vertex| self.pose * vertex));
        }
        let (center, half) = (self.pose.translation.vector, Vector3::from_fn(|axis, _| reach(axis)));
        Bounds::new(center - half, center + half)
    }

    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        self.shape.distance(&self.pose.inverse_transform_point(point))
    }

    /// The outward normal at a point on or near the surface.
    pub fn normal(&self, point: &Point3<f64>) -> Vector3<f64> {
        let local = self.pose.inverse_transform_point(point);
        let here = self.shape.distance(&local);
        let slope = Vector3::from_fn(|axis, _| self.shape.distance(&(local + Vector3::ith(axis, 1e-6))) - here);
        self.pose * slope.try_normalize(0.0).unwrap_or_else(Vector3::z)
    }

    /// Of the shape's own bounds, in their order.
    pub fn corners(&self) -> [Point3<f64>; 8] {
        self.shape.bounds().corners().map(|corner| self.pose * corner)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{Random, seeded};

    fn vector(random: &mut Random, low: f64, high: f64) -> Vector3<f64> {
        Vector3::from_fn(|_, _| random.random_range(low..high))
    }

    fn shapes(size: Vector3<f64>) -> [Shape; 3] {
        [
            Shape::Cuboid { half_extents: size },
            Shape::Cylinder { radius: size.x, half_length: size.z },
            Shape::Ellipsoid { radii: size },
        ]
    }

    #[test]
    fn a_ray_stops_where_it_first_meets_the_surface() {
        let mut random = seeded(0, 0);
        for _ in 0..300 {
            let origin = Point3::from(vector(&mut random, -1.0, 1.0).normalize() * 2.0);
            let direction = vector(&mut random, -0.5, 0.5) - origin.coords;
            for shape in shapes(vector(&mut random, 0.1, 0.6)) {
                let hit = shape.cast_ray(&origin, &direction);
                let at = |along: f64| shape.distance(&(origin + along * direction));
                assert!(hit.is_none_or(|along| at(along).abs() < 1e-9));
                assert!((0..50).all(|step| at(hit.unwrap_or(2.0) * f64::from(step) / 50.0) > 0.0));
            }
        }
    }

    #[test]
    fn rays_along_an_axis_hit_or_miss() {
        for shape in shapes(Vector3::repeat(0.5)) {
            assert_eq!(shape.cast_ray(&Point3::new(0.0, 0.0, -2.0), &Vector3::z()), Some(1.5));
            assert_eq!(shape.cast_ray(&Point3::new(0.6, 0.0, -2.0), &Vector3::z()), None);
        }
    }

    #[test]
    fn volume_and_moments_agree_with_sampling() {
        let mut random = seeded(0, 1);
        for shape in shapes(Vector3::new(0.9, 0.6, 0.8)) {
            let inside: Vec<_> = (0..40_000)
                .map(|_| vector(&mut random, -1.0, 1.0))
                .filter(|&at| shape.distance(&at.into()) < 0.0)
                .collect();
            assert!((inside.len() as f64 / 5000.0 / shape.moments().volume - 1.0).abs() < 0.03);
            let moments = inside.iter().map(|at| at.component_mul(at)).sum::<Vector3<f64>>() / inside.len() as f64;
            assert!((moments - shape.moments().spread().diagonal()).norm() < 0.01);
        }
    }

    #[test]
    fn bounds_are_those_of_the_mesh_and_the_mesh_stops_rays_where_the_shape_does() {
        let mut random = seeded(0, 2);
        for shape in shapes(Vector3::new(0.9, 0.6, 0.8)) {
            let pose = Isometry3::new(vector(&mut random, -1.0, 1.0), vector(&mut random, -2.0, 2.0));
            let (meshed, solid) = (Solid::convex(shape.mesh()), Solid { pose, shape });
            let [exact, near] = [solid.bounds(), meshed.moved(&pose).bounds()];
            assert!((exact.min - near.min).amax().max((exact.max - near.max).amax()) < 0.01);
            let (origin, direction) = (Point3::new(3.0, 0.1, 0.2), -Vector3::x());
            let [exact, near] = [solid.shape, meshed.shape].map(|shape| shape.cast_ray(&origin, &direction).unwrap());
            assert!((exact - near).abs() < 0.01);
        }
    }
}
