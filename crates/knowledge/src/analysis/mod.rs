//! The variety of shapes, as the AKB-48 paper shows it: keypoints, histograms of their distances, and a map of those.

mod iss;

use akb_geometry::{Mesh, seeded};
use akb_objects::Model;
use nalgebra::Point3;
use rand::RngExt;

pub use iss::iss_keypoints;

pub const BINS: usize = 32;
/// t-SNE needs some neighbours for each.
pub const LEAST_TO_MAP: usize = 8;

pub type Histogram = [f32; BINS];

/// Points spread over an object whose joints are half open.
pub fn surface_points(model: &Model, count: usize, seed: u64) -> Vec<Point3<f64>> {
    let motions = model.part_motions(&model.opened(0.5));
    let mesh: Mesh = model.parts.iter().zip(&motions).map(|(part, motion)| part.mesh().moved(motion)).collect();
    mesh.sample(count, &mut seeded(seed, 0))
}

/// The shares of all pairs of points by their distance, from none to the largest. It is the same at any size and pose.
pub fn distance_histogram(points: &[Point3<f64>]) -> Histogram {
    let distances =
        || points.iter().enumerate().flat_map(|(index, a)| points[..index].iter().map(move |b| (a - b).norm()));
    let (largest, mut counts) = (distances().fold(f64::MIN_POSITIVE, f64::max), [0u64; BINS]);
    distances().for_each(|distance| counts[((distance / largest * BINS as f64) as usize).min(BINS - 1)] += 1);
    let pairs = counts.iter().sum::<u64>().max(1);
    counts.map(|count| count as f32 / pairs as f32)
}

/// A place in the plane for each, by t-SNE; `None` for fewer than `LEAST_TO_MAP`.
pub fn embed(histograms: &[Histogram], seed: u64) -> Option<Vec<[f32; 2]>> {
    if histograms.len() < LEAST_TO_MAP {
        return None;
    }
    let mut random = seeded(seed, 1);
    let start: Vec<f32> = (0..2 * histograms.len()).map(|_| random.random_range(-1e-4..1e-4)).collect();
    let distance = |a: &Histogram, b: &Histogram| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
    let perplexity = ((histograms.len() - 1) / 3).min(30) as f32;
    let mut map = bhtsne::tSNE::<f32, _, 2>::new(histograms);
    Some(
        map.perplexity(perplexity)
            .initial_embedding(start)
            .barnes_hut(0.5, distance)
            .embedding()
            .as_chunks()
            .0
            .to_vec(),
    )
}

#[cfg(test)]
mod tests {
    use akb_objects::{Family, generate};

    use super::*;

    #[test]
    fn a_histogram_counts_each_pair_once_at_any_size() {
        for size in [0.01, 7.0] {
            let histogram = distance_histogram(&[0.0, 0.3, 1.0].map(|x| Point3::new(size * x, 0.0, 0.0)));
            let filled: Vec<_> = (0..BINS).filter(|&bin| histogram[bin] == 1.0 / 3.0).collect();
            assert_eq!(filled, [9, 22, 31]);
        }
        assert_eq!(distance_histogram(&[]), [0.0; BINS]);
    }

    #[test]
    fn the_map_keeps_families_apart() {
        let models = [Family::Cutter, Family::Bucket]
            .into_iter()
            .flat_map(|family| (0..12).map(move |n| generate(family, n, &family.variety())));
        let histogram = |model| {
            let points = surface_points(&model, 4000, 0);
            distance_histogram(&iss_keypoints(&points).into_iter().map(|index| points[index]).collect::<Vec<_>>())
        };
        let map = embed(&models.map(histogram).collect::<Vec<_>>(), 0).unwrap();
        for (index, [x, y]) in map.iter().enumerate() {
            let distance = |&other: &usize| (map[other][0] - x).hypot(map[other][1] - y);
            let nearest =
                (0..24).filter(|&other| other != index).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
            assert_eq!(nearest / 12, index / 12);
        }
    }
}
