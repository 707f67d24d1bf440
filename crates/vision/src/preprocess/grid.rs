use nalgebra::Point3;

use crate::Frame;

/// The focal length that the image is thinned to. Points are then 5 mm apart, one voxel, at 1.5 m.
const WORKING_FOCAL_LENGTH: f64 = 300.0;
/// A step in depth between neighbours, as a share of the depth, that only a surface seen at over 80° would have.
const GRAZING_STEP: f32 = 0.022;

/// Back-projected points that keep their places in the image. A point at the origin is a missing reading.
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// Pixels from one point to the next.
    pub stride: usize,
    pub points: Vec<Point3<f32>>,
}

impl Grid {
    pub fn back_project(frame: &Frame, max_depth: f32) -> Self {
        Self::thinned(frame, max_depth, WORKING_FOCAL_LENGTH)
    }

    pub fn thinned(frame: &Frame, max_depth: f32, focal_length: f64) -> Self {
        let intrinsics = frame.intrinsics();
        let (image_width, image_height) = (intrinsics.width as usize, intrinsics.height as usize);
        let stride = ((intrinsics.fx / focal_length).round() as usize).max(1);
        let across: Vec<_> = (0..image_width).step_by(stride).map(|x| intrinsics.ray(x as f64, 0.0).x as f32).collect();
        let (width, height) = (across.len(), image_height.div_ceil(stride));
        let mut points = Vec::with_capacity(width * height);
        for (y, row) in frame.depth().meters().chunks(image_width).enumerate().step_by(stride) {
            let down = intrinsics.ray(0.0, y as f64).y as f32;
            points.extend(row.iter().step_by(stride).zip(&across).map(|(&depth, across)| {
                let depth = if depth <= max_depth { depth } else { 0.0 };
                Point3::new(across * depth, down * depth, depth)
            }));
        }
        Self { width, height, stride, points }
    }

    /// Whether a reading hangs in the air between an edge and what lies behind it.
    pub fn is_flying(&self, x: usize, y: usize) -> bool {
        let index = y * self.width + x;
        let depth = self.points[index].z;
        let apart = |neighbor: usize| (self.points[neighbor].z - depth).abs() > GRAZING_STEP * depth;
        (0 < x && x + 1 < self.width && apart(index - 1) && apart(index + 1))
            || (0 < y && y + 1 < self.height && apart(index - self.width) && apart(index + self.width))
    }
}
