//! Intrinsic shape signatures (Zhong, 2009), with the settings that are Open3D's defaults.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use nalgebra::{Matrix3, Point3, Vector3};
use rayon::prelude::*;

/// In mean distances from a point to its nearest.
const SALIENT_RADIUS: f64 = 6.0;
const SUPPRESSION_RADIUS: f64 = 4.0;
/// Of an eigenvalue to the one above it.
const MAX_RATIO: f64 = 0.975;
const MIN_NEIGHBORS: usize = 5;
/// Below this ratio of the least eigenvalue to the largest, a patch is flat but for rounding.
const FLAT: f64 = 1e-9;

/// The indices of the points around which the cloud is thickest, and has three distinct axes.
pub fn iss_keypoints(points: &[Point3<f64>]) -> Vec<usize> {
    if points.len() < MIN_NEIGHBORS {
        return Vec::new();
    }
    let places: Vec<[f64; 3]> = points.iter().map(|&point| point.into()).collect();
    let tree = ImmutableKdTree::<f64, 3>::new_from_slice(&places).expect("there are fewer than 2³² points");
    let itself_and_one = NonZero::<usize>::MIN.saturating_add(1);
    let gaps: Vec<_> = places
        .par_iter()
        .map(|place| tree.query(place).nearest_n::<SquaredEuclidean<f64>>(itself_and_one).execute()[1].distance.sqrt())
        .collect();
    let resolution = gaps.iter().sum::<f64>() / gaps.len() as f64;
    let (saliences, rivals): (Vec<_>, Vec<Vec<u32>>) = (places.par_iter().zip(points))
        .map(|(place, point)| {
            let around = tree
                .query(place)
                .within::<SquaredEuclidean<f64>>((SALIENT_RADIUS * resolution).powi(2))
                .unsorted()
                .execute();
            let close = around.iter().filter(|other| other.distance < (SUPPRESSION_RADIUS * resolution).powi(2));
            (
                salience(around.iter().map(|other| points[other.item as usize] - point)),
                close.map(|other| other.item).collect(),
            )
        })
        .unzip();
    // Points with the same neighbours are equally salient, whatever rounding makes of it.
    let is_peak = |&index: &usize| {
        let own = saliences[index] * (1.0 + 1e-9);
        own > 0.0
            && rivals[index].len() >= MIN_NEIGHBORS
            && rivals[index].iter().all(|&other| saliences[other as usize] <= own)
    };
    (0..points.len()).filter(is_peak).collect()
}

/// The least variance of a point's neighbours along any direction; zero unless their three axes are distinct.
fn salience(offsets: impl ExactSizeIterator<Item = Vector3<f64>>) -> f64 {
    let count = offsets.len() as f64;
    let (first, second) =
        offsets.fold((Vector3::zeros(), Matrix3::zeros()), |sums, at| (sums.0 + at, sums.1 + at * at.transpose()));
    let mut spread: [f64; 3] =
        (second / count - first * first.transpose() / count.powi(2)).symmetric_eigenvalues().into();
    spread.sort_by(f64::total_cmp);
    let [least, middle, most] = spread;
    let is_distinct = middle < MAX_RATIO * most && least < MAX_RATIO * middle && least > FLAT * most;
    if is_distinct && count >= MIN_NEIGHBORS as f64 { least } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use akb_geometry::{Solid, seeded};
    use nalgebra::Isometry3;

    use super::*;

    #[test]
    fn a_brick_has_its_keypoints_near_its_edges_wherever_it_lies() {
        let points = Solid::between([-1.0, -1.5, -2.0], [1.0, 1.5, 2.0]).mesh().sample(5000, &mut seeded(0, 0));
        let keypoints = iss_keypoints(&points);
        let near_sides = |&index: &usize| {
            (points[index].coords.abs() - Vector3::new(1.0, 1.5, 2.0)).iter().filter(|&&gap| gap > -0.32).count()
        };
        assert!(keypoints.len() > 20 && keypoints.iter().all(|index| near_sides(index) >= 2));
        let motion = Isometry3::new(Vector3::new(3.0, 1.0, 2.0), Vector3::new(0.3, 1.0, -0.4));
        assert_eq!(iss_keypoints(&points.iter().map(|point| motion * point).collect::<Vec<_>>()), keypoints);
        assert_eq!(iss_keypoints(&[Point3::origin(); 500]), [0; 0]);
    }
}
