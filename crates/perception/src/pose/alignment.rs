//! Finds how a cloud's sides lie. Made things are mostly square, and the network learns much sooner from clouds that are
//! turned to match than from those that lie at any angle.

use std::f32::consts::FRAC_PI_2;

use nalgebra::Point3;

const PROBES: usize = 512;
const ANGLES: usize = 24;
/// Over twice the cloud's unit size, to each side.
const BINS: usize = 128;

/// The turn about z, within 45°, at which most points share their x or their y. They are centred, and of unit size.
pub fn squarest_turn(points: &[Point3<f32>]) -> f32 {
    let step = FRAC_PI_2 / ANGLES as f32;
    let angle = |index: f32| index * step - FRAC_PI_2 / 2.0;
    let scores: [f32; ANGLES] = std::array::from_fn(|index| sharpness(points, angle(index as f32)));
    let best = (0..ANGLES).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
    let [before, at, after] = [best + ANGLES - 1, best, best + 1].map(|index| scores[index % ANGLES]);
    angle(best as f32 + (after - before) / (2.0 * (2.0 * at - before - after)).max(1e-6))
}

/// The summed squares of the histograms along both turned axes.
fn sharpness(points: &[Point3<f32>], turn: f32) -> f32 {
    let (sin, cos) = turn.sin_cos();
    let mut counts = [[0.0; BINS + 1]; 2];
    for point in points.iter().take(PROBES) {
        for (counts, along) in counts.iter_mut().zip([cos * point.x - sin * point.y, sin * point.x + cos * point.y]) {
            // Shared between two bins, or the score would depend on where their edges fall.
            let place = ((along / 4.0 + 0.5) * BINS as f32).clamp(0.0, BINS as f32 - 1.0);
            let (bin, share) = (place as usize, place - place as usize as f32);
            counts[bin] += 1.0 - share;
            counts[bin + 1] += share;
        }
    }
    counts.as_flattened().array_windows().map(|[one, next]| (one + next).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use nalgebra::{Rotation3, Vector3};
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_box_that_shows_its_top_and_one_side_is_turned_square_from_any_angle() {
        for seed in 0..50 {
            let mut random = akb_geometry::seeded(seed, 0);
            let (yaw, half) = (random.random_range(-3.0..3.0), Vector3::from_fn(|_, _| random.random_range(0.3..0.7)));
            let on_face = |index: usize| {
                let mut point = half.map(|half: f32| random.random_range(-half..half));
                point[index % 2 * 2] = half[index % 2 * 2];
                Point3::from(Rotation3::new(Vector3::z() * yaw) * point)
            };
            let turn = squarest_turn(&(0..1000).map(on_face).collect::<Vec<_>>());
            assert!((2.0 * (yaw + turn)).sin().abs() < 0.04 && turn.abs() < 0.82, "{yaw} {turn}");
        }
    }
}
