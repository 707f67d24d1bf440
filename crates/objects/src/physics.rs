use akb_geometry::Solid;
use nalgebra::{Matrix3, Point3, Vector3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// In kg/m³.
    pub density: f64,
    pub friction: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartPhysics {
    /// In kg.
    pub mass: f64,
    /// xx, xy, xz, yy, yz and zz, about the centre of mass and along the part's axes, in kg m².
    pub inertia: [f64; 6],
    /// The Coulomb coefficient of the surface.
    pub friction: f64,
}

impl PartPhysics {
    /// From the covariance of the mass about its centre. Any positive definite one gives a valid inertia.
    pub fn from_spread(mass: f64, spread: &Matrix3<f64>, friction: f64) -> Self {
        let i = mass * (Matrix3::identity() * spread.trace() - spread);
        Self { mass, inertia: [i.m11, i.m12, i.m13, i.m22, i.m23, i.m33], friction }
    }

    /// The inverse of `from_spread`.
    pub fn spread(&self) -> Matrix3<f64> {
        let inertia = self.inertia_matrix();
        (Matrix3::identity() * inertia.trace() / 2.0 - inertia) / self.mass
    }

    pub fn inertia_matrix(&self) -> Matrix3<f64> {
        let [xx, xy, xz, yy, yz, zz] = self.inertia;
        Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz)
    }

    /// The centre of mass and the physics of solids that do not overlap.
    pub fn of_solids(solids: &[Solid], material: Material) -> (Point3<f64>, Self) {
        let (mut volume, mut first, mut second) = (0.0, Vector3::zeros(), Matrix3::zeros());
        for solid in solids {
            let (center, axes) = (solid.pose.translation.vector, *solid.pose.rotation.to_rotation_matrix().matrix());
            let own = axes * Matrix3::from_diagonal(&solid.shape.second_moments()) * axes.transpose();
            volume += solid.shape.volume();
            first += solid.shape.volume() * center;
            second += solid.shape.volume() * (own + center * center.transpose());
        }
        let center = first / volume;
        let spread = second / volume - center * center.transpose();
        (center.into(), Self::from_spread(volume * material.density, &spread, material.friction))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_halves_have_the_textbook_inertia_of_the_whole_cuboid() {
        let halves =
            [Solid::between([1.0, 0.0, 0.0], [1.5, 2.0, 3.0]), Solid::between([1.5, 0.0, 0.0], [2.0, 2.0, 3.0])];
        let (center, physics) = PartPhysics::of_solids(&halves, Material { density: 2.0, friction: 0.5 });
        assert!((center - Point3::new(1.5, 1.0, 1.5)).norm() < 1e-12);
        assert_eq!(physics.mass, 12.0);
        assert!((physics.inertia_matrix() - Matrix3::from_diagonal(&Vector3::new(13.0, 10.0, 5.0))).norm() < 1e-9);
        assert!((physics.spread().diagonal() - Vector3::new(1.0, 4.0, 9.0) / 12.0).norm() < 1e-9);
    }
}
