use nalgebra::{Point3, Vector3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point3<f64>,
    pub max: Point3<f64>,
}

impl Bounds {
    pub fn new(min: impl Into<Point3<f64>>, max: impl Into<Point3<f64>>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Of no points, it reaches from infinity to minus infinity.
    pub fn around(points: impl IntoIterator<Item = Point3<f64>>) -> Self {
        let empty = Self::new([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        points.into_iter().fold(empty, |bounds, point| Self::new(bounds.min.inf(&point), bounds.max.sup(&point)))
    }

    pub fn enclosing(boxes: impl IntoIterator<Item = Self>) -> Self {
        Self::around(boxes.into_iter().flat_map(|bounds| [bounds.min, bounds.max]))
    }

    pub fn center(&self) -> Point3<f64> {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn size(&self) -> Vector3<f64> {
        self.max - self.min
    }

    /// Bit n of a corner's index says on which side of axis n it lies.
    pub fn corners(&self) -> [Point3<f64>; 8] {
        std::array::from_fn(|index| Vector3::from_fn(|axis, _| [self.min, self.max][index >> axis & 1][axis]).into())
    }
}
