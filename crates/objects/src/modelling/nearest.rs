use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use nalgebra::Point3;

/// Finds neighbours among points, of which there must be at least one.
pub struct Nearest(ImmutableKdTree<f64, 3>);

impl Nearest {
    pub fn new(points: impl IntoIterator<Item = Point3<f64>>) -> Self {
        let places: Vec<_> = points.into_iter().map(Into::into).collect();
        Self(ImmutableKdTree::new_from_slice(&places).expect("there are fewer than 2³² points"))
    }

    /// Its index and distance.
    pub fn one(&self, point: &Point3<f64>) -> (usize, f64) {
        let found = self.0.query(&(*point).into()).nearest_one::<SquaredEuclidean<f64>>().execute();
        (found.item as usize, found.distance.sqrt())
    }

    /// The nearest first.
    pub fn several(&self, point: &Point3<f64>, count: usize) -> Vec<(usize, f64)> {
        let count = NonZero::new(count).unwrap_or(NonZero::<usize>::MIN);
        let found = self.0.query(&(*point).into()).nearest_n::<SquaredEuclidean<f64>>(count).execute();
        found.iter().map(|one| (one.item as usize, one.distance.sqrt())).collect()
    }
}
