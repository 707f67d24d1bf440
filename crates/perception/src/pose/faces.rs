use akb_objects::PartEstimate;
use nalgebra::{Point3, Vector3};

/// Seen from inside, a part's face lies this many metres within its box.
const WALL: f64 = 0.003;

/// A part's box, as the camera sees it.
pub struct Faces {
    to_part: nalgebra::IsometryMatrix3<f64>,
    half: Vector3<f64>,
    viewpoint: Point3<f64>,
}

impl Faces {
    pub fn new(part: &PartEstimate, viewpoint: &Point3<f64>) -> Self {
        let to_part = nalgebra::convert(part.pose.inverse());
        Self { to_part, half: part.size / 2.0, viewpoint: part.pose.inverse_transform_point(viewpoint) }
    }

    /// Signed, from the nearest face.
    #[inline]
    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        let local = self.to_part * point;
        let beyond = |axis: usize| {
            let is_seen_from_inside = self.viewpoint[axis] * local[axis].signum() < self.half[axis];
            local[axis].abs() - self.half[axis] + if is_seen_from_inside { WALL.min(self.half[axis]) } else { 0.0 }
        };
        beyond(0).max(beyond(1)).max(beyond(2))
    }
}
