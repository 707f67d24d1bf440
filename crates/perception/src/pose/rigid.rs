use std::marker::PhantomData;

use akb_geometry::{Bounds, Cloud, Support};
use akb_objects::{Estimate, PartEstimate};
use nalgebra::{Isometry3, Point3, Rotation3, Translation3, Vector3};

/// The upright box with the smallest footprint around a cloud. It is never confident: a closed box looks the same.
pub fn enclose(cloud: &Cloud<Support>, centers: &[Point3<f64>]) -> Estimate<Support> {
    // Without the blur around its foot.
    let foot = (centers.iter().map(|center| center.z).fold(0.0, f64::max) / 3.0).min(0.008);
    let footprint = |degrees: u32| {
        let unturn = Rotation3::new(Vector3::z() * -f64::from(degrees).to_radians());
        Bounds::around(centers.iter().filter(|center| center.z >= foot).map(|center| unturn * center))
            .size()
            .xy()
            .product()
    };
    let degrees = (0..90).step_by(2).min_by_key(|&degrees| footprint(degrees).to_bits()).unwrap_or(0);
    let turn = Isometry3::rotation(Vector3::z() * f64::from(degrees).to_radians());
    let mut bounds = Bounds::around(
        cloud
            .iter()
            .filter(|point| f64::from(point.z) >= foot)
            .map(|point| turn.inverse_transform_point(&point.cast())),
    );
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
