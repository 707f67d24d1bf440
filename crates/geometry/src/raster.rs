use nalgebra::Vector3;

/// Visits the pixels that a triangle covers. Its corners are homogeneous, so they may lie behind the camera.
/// `visit` gets the pixel's index, and the weights with which the corners add up to its (column, row, 1).
#[inline]
pub fn rasterize(
    [a, b, c]: [Vector3<f64>; 3],
    [width, height]: [usize; 2],
    mut visit: impl FnMut(usize, Vector3<f64>),
) {
    let (mut top, mut bottom) = (0.0, height as f64 - 1.0);
    if a.z > 0.0 && b.z > 0.0 && c.z > 0.0 {
        let rows = Vector3::new(a.y / a.z, b.y / b.z, c.y / c.z);
        (top, bottom) = (rows.min().max(top), rows.max().min(bottom));
    }
    let scale = 1.0 / a.dot(&b.cross(&c));
    if top > bottom || !scale.is_finite() || a.z.max(b.z).max(c.z) <= 0.0 {
        return;
    }
    let edges = [b.cross(&c), c.cross(&a), a.cross(&b)];
    let [per_column, per_row, first] = [0, 1, 2].map(|axis| Vector3::from(edges.map(|edge| edge[axis] * scale)));
    for row in top.ceil() as usize..=bottom as usize {
        let start = first + per_row * row as f64;
        let (mut left, mut right) = (0.0, width as f64 - 1.0);
        for (slope, weight) in per_column.iter().zip(&start) {
            match -weight / slope {
                zero if *slope > 0.0 => left = zero.max(left),
                zero if *slope < 0.0 => right = zero.min(right),
                _ if *weight < 0.0 => right = -1.0,
                _ => {}
            }
        }
        if left <= right {
            for column in left.ceil() as usize..=right as usize {
                visit(row * width + column, start + per_column * column as f64);
            }
        }
    }
}
