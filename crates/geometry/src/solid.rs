use std::f64::consts::PI;

use nalgebra::{Isometry3, Point3, Vector2, Vector3};

/// A convex shape, centred on its own origin.
#[derive(Clone, Copy, Debug, PartialEq)]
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
}

/// The range of a ray's parameter that lies inside something; empty when the first exceeds the second.
type Span = (f64, f64);

impl Shape {
    /// Of the bounding box.
    pub fn half_extents(&self) -> Vector3<f64> {
        match *self {
            Self::Cuboid { half_extents } => half_extents,
            Self::Cylinder { radius, half_length } => Vector3::new(radius, radius, half_length),
            Self::Ellipsoid { radii } => radii,
        }
    }

    pub fn volume(&self) -> f64 {
        let factor = match self {
            Self::Cuboid { .. } => 8.0,
            Self::Cylinder { .. } => 2.0 * PI,
            Self::Ellipsoid { .. } => 4.0 / 3.0 * PI,
        };
        factor * self.half_extents().product()
    }

    /// The mean of x², y² and z² over the volume.
    pub fn second_moments(&self) -> Vector3<f64> {
        let divisors = match self {
            Self::Cuboid { .. } => Vector3::repeat(3.0),
            Self::Cylinder { .. } => Vector3::new(4.0, 4.0, 3.0),
            Self::Ellipsoid { .. } => Vector3::repeat(5.0),
        };
        self.half_extents().map(|half| half * half).component_div(&divisors)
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
        };
        (0.0 < enter && enter <= leave && enter < f64::INFINITY).then_some(enter)
    }

    /// Negative inside. For an ellipsoid it is a lower bound that is zero on the surface.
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
#[derive(Clone, Copy, Debug, PartialEq)]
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

    pub fn moved(&self, motion: &Isometry3<f64>) -> Self {
        Self { pose: motion * self.pose, shape: self.shape }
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

    /// Of the shape's bounding box. Bit n of a corner's index says on which side of axis n it lies.
    pub fn corners(&self) -> [Point3<f64>; 8] {
        let half = self.shape.half_extents();
        std::array::from_fn(|index| {
            self.pose * Point3::from(Vector3::from_fn(|axis, _| half[axis] * ((index >> axis & 1) as f64 * 2.0 - 1.0)))
        })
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
            assert!((inside.len() as f64 / 5000.0 / shape.volume() - 1.0).abs() < 0.03);
            let moments = inside.iter().map(|at| at.component_mul(at)).sum::<Vector3<f64>>() / inside.len() as f64;
            assert!((moments - shape.second_moments()).norm() < 0.01);
        }
    }
}
