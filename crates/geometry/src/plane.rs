use std::marker::PhantomData;

use nalgebra::{Matrix3, Point3, UnitVector3, Vector3};

/// An oriented plane in the frame `F`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane<F> {
    pub normal: UnitVector3<f32>,
    /// The height of the frame's origin above the plane.
    pub offset: f32,
    frame: PhantomData<F>,
}

impl<F> Plane<F> {
    pub fn new(normal: UnitVector3<f32>, point: Point3<f32>) -> Self {
        Self { normal, offset: -normal.dot(&point.coords), frame: PhantomData }
    }

    /// The least-squares plane through weighted points, facing the origin. Points along a line give none.
    pub fn fit(points: impl IntoIterator<Item = (Point3<f32>, f32)>) -> Option<Self> {
        let (mut total, mut first, mut second) = (0.0, Vector3::zeros(), Matrix3::zeros());
        for (point, weight) in points {
            let (point, weight) = (point.coords.cast::<f64>(), f64::from(weight));
            total += weight;
            first += weight * point;
            second += weight * point * point.transpose();
        }
        if total <= 0.0 {
            return None;
        }
        let mean = first / total;
        let spread = (second / total - mean * mean.transpose()).try_symmetric_eigen(1e-14, 64)?;
        let (thinnest, least) = spread.eigenvalues.argmin();
        let middle = spread.eigenvalues.sum() - least - spread.eigenvalues.max();
        let normal = spread.eigenvectors.column(thinnest) * -spread.eigenvectors.column(thinnest).dot(&mean).signum();
        (middle > 4.0 * least + 1e-10).then(|| Self::new(UnitVector3::new_normalize(normal.cast()), mean.cast().into()))
    }

    /// The signed distance, positive on the normal's side.
    #[inline]
    pub fn height(&self, point: &Point3<f32>) -> f32 {
        self.normal.dot(&point.coords) + self.offset
    }

    pub fn project(&self, point: &Point3<f32>) -> Point3<f32> {
        point - self.normal.scale(self.height(point))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{Camera, seeded};

    #[test]
    fn a_fit_recovers_any_plane_and_faces_the_origin() {
        let mut random = seeded(0, 0);
        let mut vector = || Vector3::from_fn(|_, _| random.random_range(-1.0..1.0f32));
        for _ in 0..100 {
            let normal = UnitVector3::new_normalize(vector());
            let truth = Plane::<Camera>::new(normal, (-0.7 * *normal).into());
            let fitted = Plane::<Camera>::fit((0..20).map(|_| (truth.project(&vector().into()), 1.0))).unwrap();
            assert!((*fitted.normal - *normal).norm() < 1e-4 && (fitted.offset - 0.7).abs() < 1e-4);
        }
    }

    #[test]
    fn a_line_or_nothing_gives_no_plane() {
        assert_eq!(Plane::<Camera>::fit((0..9).map(|step| (Point3::new(step as f32, 1.0, 2.0), 1.0))), None);
        assert_eq!(Plane::<Camera>::fit([]), None);
    }
}
