//! Families of objects, each drawn from a seeded distribution of sizes, designs and materials.
//!
//! A generated object is in the `Object` frame. Its joints are closed at zero and open upwards.

mod blocks;
mod families;
mod handle;
mod kit;
mod stock;

use serde::{Deserialize, Serialize};

use self::kit::Kit;
use self::stock::Stock;
use crate::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Box,
    Drawer,
    Cabinet,
    Laptop,
    Bin,
    Stapler,
    Scissors,
    Pliers,
    Eyeglasses,
    Cutter,
    Bottle,
    Bucket,
    Book,
    Clip,
    Lighter,
    Stand,
}

/// The range that a family's objects are drawn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Variety {
    /// Depth, width and height of the closed object. A family may bend them to keep its proportions.
    pub smallest: [f64; 3],
    pub largest: [f64; 3],
    /// Square corners, and one moving part with no handle on a lid.
    pub plain: bool,
}

/// All that makes a family.
struct Design {
    name: &'static str,
    smallest: [f64; 3],
    largest: [f64; 3],
    stocks: &'static [Stock],
    build: fn(&mut Kit),
}

impl Family {
    pub const ALL: [Self; 16] = [
        Self::Box,
        Self::Drawer,
        Self::Cabinet,
        Self::Laptop,
        Self::Bin,
        Self::Stapler,
        Self::Scissors,
        Self::Pliers,
        Self::Eyeglasses,
        Self::Cutter,
        Self::Bottle,
        Self::Bucket,
        Self::Book,
        Self::Clip,
        Self::Lighter,
        Self::Stand,
    ];

    fn design(self) -> &'static Design {
        match self {
            Self::Box => &families::lidded_box::DESIGN,
            Self::Drawer => &families::drawer::DESIGN,
            Self::Cabinet => &families::cabinet::DESIGN,
            Self::Laptop => &families::laptop::DESIGN,
            Self::Bin => &families::bin::DESIGN,
            Self::Stapler => &families::stapler::DESIGN,
            Self::Scissors => &families::scissors::DESIGN,
            Self::Pliers => &families::pliers::DESIGN,
            Self::Eyeglasses => &families::eyeglasses::DESIGN,
            Self::Cutter => &families::cutter::DESIGN,
            Self::Bottle => &families::bottle::DESIGN,
            Self::Bucket => &families::bucket::DESIGN,
            Self::Book => &families::book::DESIGN,
            Self::Clip => &families::clip::DESIGN,
            Self::Lighter => &families::lighter::DESIGN,
            Self::Stand => &families::stand::DESIGN,
        }
    }

    pub fn name(self) -> &'static str {
        self.design().name
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|family| family.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| format!("there is no family {name:?}: choose from {}", Self::ALL.map(Self::name).join(", ")))
    }

    /// In their own order, each once. No names mean all.
    pub fn chosen(names: &[String]) -> Result<Vec<Self>, String> {
        let named = names.iter().map(|name| Self::named(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::ALL.into_iter().filter(|family| named.is_empty() || named.contains(family)).collect())
    }

    /// All that is found on a table.
    pub fn variety(self) -> Variety {
        Variety { smallest: self.design().smallest, largest: self.design().largest, plain: false }
    }
}

/// The same arguments always give the same object. `Split::number` gives the numbers of a split.
pub fn generate(family: Family, number: u64, variety: &Variety) -> Model {
    let design = family.design();
    let mut kit = Kit::new(akb_geometry::seeded(number, 0x0B1EC7 << 16 | (family as u64) << 8), variety, design.stocks);
    (design.build)(&mut kit);
    kit.finish(format!("{}_{number:04}", design.name), design.name)
}

#[cfg(test)]
mod tests;
