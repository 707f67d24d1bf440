use nalgebra::{Matrix3, Point3, Vector3};

/// The principal axes of some points, longest first, with the standard deviation along each.
pub struct Spread {
    pub middle: Point3<f64>,
    pub axes: [Vector3<f64>; 3],
    pub reaches: [f64; 3],
}

impl Spread {
    pub fn of(points: &[Point3<f64>]) -> Self {
        let middle = Point3::from(points.iter().map(|point| point.coords).sum::<Vector3<f64>>() / points.len() as f64);
        let squares: Matrix3<f64> = points.iter().map(|point| (point - middle) * (point - middle).transpose()).sum();
        let (found, mut order) = ((squares / points.len() as f64).symmetric_eigen(), [0, 1, 2]);
        order.sort_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
        let axes = order.map(|axis| found.eigenvectors.column(axis).into());
        Self { middle, axes, reaches: order.map(|axis| found.eigenvalues[axis].abs().sqrt()) }
    }
}
