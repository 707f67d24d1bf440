use akb_geometry::{Bounds, Solid};
use nalgebra::{Isometry3, Vector3};

use super::blocks::{Side, moved, rod, shell};
use super::kit::Kit;

#[derive(Clone, Copy)]
pub enum Handle {
    None,
    Knob { radius: f64, reach: f64 },
    Bar { width: f64, reach: f64 },
}

impl Handle {
    /// One that suits a face of this width and height.
    pub fn draw(kit: &mut Kit, width: f64, height: f64) -> Self {
        let reach = kit.between(0.01, 0.022);
        match kit.up_to(3) {
            1 => Self::None,
            2 => Self::Knob { radius: kit.between(0.005, 0.012).min(height / 3.0), reach },
            _ => Self::Bar { width: width * kit.between(0.25, 0.6), reach },
        }
    }

    /// Its solids at `place`. Before `turn`, it sticks out along x and a bar runs along y.
    pub fn at(self, place: [f64; 3], turn: Vector3<f64>) -> impl Iterator<Item = Solid> {
        let solids = match self {
            Self::None => Vec::new(),
            Self::Knob { radius, reach } => vec![rod([0.0; 3], [reach, 0.0, 0.0], radius)],
            Self::Bar { width, reach } => {
                let bar = Bounds::new([0.0, -width / 2.0, -0.004], [reach, width / 2.0, 0.004]);
                shell(bar, 0.005_f64.min(width / 3.0), &[Side::Front, Side::Left, Side::Right])
            }
        };
        moved(solids, Isometry3::new(place.into(), turn))
    }
}
