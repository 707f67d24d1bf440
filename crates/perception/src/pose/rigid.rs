use std::marker::PhantomData;

use akb_geometry::{Bounds, Cloud, Support};
use akb_objects::{Estimate, PartEstimate};
use nalgebra::{Isometry3, Point3, Translation3, Vector3};

const PROBES: usize = 400;
/// The share of the points that may lie beyond each side.
const STRAYS: f64 = 0.015;

/// The upright box with the smallest footprint around a cloud. It is never confident: a closed box looks the same.
pub fn enclose(cloud: &Cloud<Support>) -> Estimate<Support> {
    // Without the blur around its foot, and without the few points of scraps beside it.
    let foot = (cloud.iter().map(|point| point.z).fold(0.0, f32::max) / 3.0).min(0.008);
    let points: Vec<_> = cloud
        .iter()
        .filter(|point| point.z >= foot)
        .step_by(cloud.len() / PROBES + 1)
        .map(|point| point.cast())
        .collect();
    let turned_by = |degrees: u32| Isometry3::rotation(Vector3::z() * f64::from(degrees).to_radians());
    let around = |degrees: u32| {
        let unturn = turned_by(degrees).rotation.inverse().to_rotation_matrix();
        let [x, y, z] =
            [0, 1, 2].map(|axis| extent(points.iter().map(|point: &Point3<f64>| (unturn * point)[axis]).collect()));
        Bounds::new([x[0], y[0], z[0]], [x[1], y[1], z[1]])
    };
    let footprint = |&degrees: &u32| around(degrees).size().xy().product().to_bits();
    let rough = (8..98).step_by(9).min_by_key(footprint).unwrap_or(8);
    let degrees = (rough - 4..=rough + 4).step_by(2).min_by_key(footprint).unwrap_or(rough);
    let (turn, mut bounds) = (turned_by(degrees), around(degrees));
    bounds.min.z = 0.0;
    let size = bounds.size().map(|side| side.max(0.002));
    let base = PartEstimate { name: "base".into(), pose: turn * Translation3::from(bounds.center()), size };
    Estimate {
        category: "rigid".into(),
        confidence: 0.0,
        confident: false,
        parts: vec![base],
        joints: Vec::new(),
        frame: PhantomData,
    }
}

fn extent(mut values: Vec<f64>) -> [f64; 2] {
    let Some(last) = values.len().checked_sub(1) else { return [0.0; 2] };
    let strays = (STRAYS * last as f64) as usize;
    [strays, last - strays].map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
