use akb_vision::ObjectCloud;
use nalgebra::Point3;

/// Noise and holes move a cloud's middle and radius by less than this many metres, and change its points by this share.
const STILL: (f32, f32) = (0.006, 0.15);

/// Where a cloud lies, and how large it is.
#[derive(Clone, Copy, Default)]
pub struct Place {
    center: Point3<f32>,
    radius: f32,
    points: f32,
}

impl Place {
    pub fn of(cloud: &ObjectCloud) -> Self {
        let (center, points) = (cloud.points.centroid(), cloud.points.len().max(1) as f32);
        let spread: f32 = cloud.points.iter().map(|point| (point - center).norm_squared()).sum();
        Self { center, radius: (spread / points).sqrt(), points }
    }

    /// `None` if it is too far to be of the same object.
    pub fn distance(&self, other: &Self) -> Option<f32> {
        let shift = (self.center - other.center).norm();
        (shift < 0.02 + 0.9 * self.radius.max(other.radius)).then_some(shift + (self.radius - other.radius).abs())
    }

    pub fn is_unchanged(&self, now: &Self) -> bool {
        self.distance(now).is_some_and(|distance| distance < STILL.0)
            && (now.points / self.points - 1.0).abs() < STILL.1
    }
}
