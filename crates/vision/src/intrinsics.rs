use nalgebra::{Point2, Point3, Vector3};

/// A pinhole camera without distortion. Whole coordinates are the centres of pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intrinsics {
    pub width: u32,
    pub height: u32,
    pub fx: f64,
    pub fy: f64,
    pub cx: f64,
    pub cy: f64,
}

impl Intrinsics {
    /// With square pixels and the optical axis through the middle.
    pub fn centered(width: u32, height: u32, focal_length: f64) -> Self {
        let middle = |side| (f64::from(side) - 1.0) / 2.0;
        Self { width, height, fx: focal_length, fy: focal_length, cx: middle(width), cy: middle(height) }
    }

    /// From the `k` of a ROS `CameraInfo`.
    pub fn from_row_major(width: u32, height: u32, [fx, _, cx, _, fy, cy, ..]: [f64; 9]) -> Self {
        Self { width, height, fx, fy, cx, cy }
    }

    /// An uncalibrated ROS camera publishes zeros, and some tools write fractions of the image's size.
    pub fn is_calibrated(&self) -> bool {
        [self.fx, self.fy].iter().all(|focal_length| (10.0..1e5).contains(focal_length))
            && [self.cx, self.cy].iter().all(|center| center.abs() < 1e5)
    }

    /// The point that a pixel sees at a depth of 1 m.
    #[inline]
    pub fn ray(&self, x: f64, y: f64) -> Vector3<f64> {
        Vector3::new((x - self.cx) / self.fx, (y - self.cy) / self.fy, 1.0)
    }

    /// `None` for a point that is not in front of the camera.
    pub fn project(&self, point: &Point3<f64>) -> Option<Point2<f64>> {
        (point.z > 1e-3)
            .then(|| Point2::new(self.fx * point.x / point.z + self.cx, self.fy * point.y / point.z + self.cy))
    }
}
