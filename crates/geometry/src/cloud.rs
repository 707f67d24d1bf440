use std::marker::PhantomData;
use std::ops::Deref;

use nalgebra::{Point3, Vector3};

use crate::Transform;

/// Points in the frame `F`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud<F> {
    points: Vec<Point3<f32>>,
    frame: PhantomData<F>,
}

impl<F> Cloud<F> {
    pub fn new(points: Vec<Point3<f32>>) -> Self {
        Self { points, frame: PhantomData }
    }

    pub fn transformed<To>(&self, transform: &Transform<F, To>) -> Cloud<To> {
        let isometry = transform.isometry.cast::<f32>();
        self.iter().map(|point| isometry * point).collect()
    }

    /// The origin, for an empty cloud.
    pub fn centroid(&self) -> Point3<f32> {
        (self.iter().map(|point| point.coords).sum::<Vector3<f32>>() / self.len().max(1) as f32).into()
    }
}

impl<F> Deref for Cloud<F> {
    type Target = [Point3<f32>];

    fn deref(&self) -> &Self::Target {
        &self.points
    }
}

impl<F> FromIterator<Point3<f32>> for Cloud<F> {
    fn from_iter<I: IntoIterator<Item = Point3<f32>>>(points: I) -> Self {
        Self::new(points.into_iter().collect())
    }
}
