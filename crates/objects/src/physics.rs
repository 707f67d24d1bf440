use nalgebra::{Matrix3, UnitQuaternion};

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
        Self::from_inertia(mass, &(mass * (Matrix3::identity() * spread.trace() - spread)), friction)
    }

    fn from_inertia(mass: f64, i: &Matrix3<f64>, friction: f64) -> Self {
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

    pub fn turned(&self, turn: &UnitQuaternion<f64>) -> Self {
        let turn = turn.to_rotation_matrix();
        Self::from_inertia(self.mass, &(turn * self.inertia_matrix() * turn.transpose()), self.friction)
    }

    /// With the mass distributed as before.
    pub fn with_mass(&self, mass: f64) -> Self {
        Self::from_spread(mass, &self.spread(), self.friction)
    }
}

#[cfg(test)]
mod tests {
    use akb_geometry::Solid;
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn a_cuboid_has_the_textbook_inertia() {
        let physics =
            PartPhysics::from_spread(12.0, &Solid::between([1.0, 0.0, 0.0], [2.0, 2.0, 3.0]).moments().spread(), 0.5);
        assert!((physics.inertia_matrix() - Matrix3::from_diagonal(&Vector3::new(13.0, 10.0, 5.0))).norm() < 1e-9);
        assert!((physics.spread().diagonal() - Vector3::new(1.0, 4.0, 9.0) / 12.0).norm() < 1e-9);
        let turned = physics.turned(&UnitQuaternion::from_euler_angles(0.0, 0.0, std::f64::consts::FRAC_PI_2));
        assert!((turned.with_mass(24.0).inertia_matrix().diagonal() - Vector3::new(20.0, 26.0, 10.0)).norm() < 1e-9);
    }
}
