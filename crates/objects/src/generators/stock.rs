use crate::Material;

/// A material as it is used in a product.
#[derive(Clone, Copy)]
pub struct Stock {
    pub material: Material,
    /// The share of the modelled volume that it fills. Walls are modelled at least 2.5 mm thick, so that contacts
    /// are stable, and small casings solid.
    pub fill: f64,
    /// The range of a wall's thickness.
    pub wall: [f64; 2],
}

const THIN: [f64; 2] = [0.0025, 0.0035];

pub const CARD: Stock = Stock { material: Material::CARDBOARD, fill: 1.0, wall: [0.0025, 0.004] };
pub const WOOD: Stock = Stock { material: Material::WOOD, fill: 1.0, wall: [0.004, 0.007] };
pub const PAPER: Stock = Stock { material: Material::PAPER, fill: 1.0, wall: THIN };
pub const PLASTIC: Stock = Stock { material: Material::PLASTIC, fill: 1.0, wall: THIN };
pub const GLASS: Stock = Stock { material: Material::GLASS, fill: 1.0, wall: THIN };
pub const ALUMINIUM: Stock = Stock { material: Material::ALUMINIUM, fill: 1.0, wall: THIN };
pub const STEEL: Stock = Stock { material: Material::STEEL, fill: 1.0, wall: THIN };
pub const TINPLATE: Stock = STEEL.filling(0.11);

impl Stock {
    pub const fn filling(self, fill: f64) -> Self {
        Self { fill, ..self }
    }
}
