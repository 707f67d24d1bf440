#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f64,
    /// Typical of it, dry, on a table or a rubber fingertip. Real values scatter by a third.
    pub friction: f64,
}

impl Material {
    /// For a part of which nothing is known.
    pub const UNKNOWN: Self = Self::new("unknown", 500.0, 0.5);
    pub const CARDBOARD: Self = Self::new("cardboard", 300.0, 0.55);
    pub const WOOD: Self = Self::new("wood", 600.0, 0.5);
    pub const PAPER: Self = Self::new("paper", 800.0, 0.5);
    pub const PLASTIC: Self = Self::new("plastic", 950.0, 0.4);
    pub const GLASS: Self = Self::new("glass", 2500.0, 0.4);
    pub const ALUMINIUM: Self = Self::new("aluminium", 2700.0, 0.4);
    pub const STEEL: Self = Self::new("steel", 7850.0, 0.38);

    pub const ALL: [Self; 13] = [
        Self::new("foam", 40.0, 0.7),
        Self::new("fabric", 250.0, 0.7),
        Self::CARDBOARD,
        Self::WOOD,
        Self::PAPER,
        Self::new("leather", 860.0, 0.6),
        Self::PLASTIC,
        Self::new("rubber", 1150.0, 0.9),
        Self::new("ceramic", 2300.0, 0.5),
        Self::GLASS,
        Self::ALUMINIUM,
        Self::STEEL,
        Self::new("brass", 8500.0, 0.35),
    ];

    const fn new(name: &'static str, density: f64, friction: f64) -> Self {
        Self { name, density, friction }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let wanted = name.trim().to_lowercase().replace("aluminum", "aluminium");
        Self::ALL.into_iter().find(|material| material.name == wanted).ok_or_else(|| {
            format!("there is no material {name:?}: choose from {}", Self::ALL.map(|material| material.name).join(", "))
        })
    }
}
