use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use nalgebra::Point3;

/// Finds neighbours among points, of which there must be at least one.
pub struct Nearest(ImmutableKdTree<f64, 3>);

impl Nearest {
    pub fn new(points: impl IntoIterator<Item = Point3<f64>>) -> Self {
        Self(ImmutableKdTree::new_from_slice(&points.into_iter().map(Into::into).collect::<Vec<_>>()))
    }

    /// Its index and distance.
    pub fn one(&self, point: &Point3<f64>) -> (usize, f64) {
        let found = self.0.nearest_one::<SquaredEuclidean>(&(*point).into());
        (found.item as usize, found.distance.sqrt())
    }

    /// The nearest first.
    pub fn several(&self, point: &Point3<f64>, count: usize) -> Vec<(usize, f64)> {
        let count = NonZero::new(count).unwrap_or(NonZero::<usize>::MIN);
        let found = self.0.nearest_n::<SquaredEuclidean>(&(*point).into(), count);
        found.iter().map(|one| (one.item as usize, one.distance.sqrt())).collect()
    }
}
