//! Families of objects, each drawn from a seeded distribution of sizes, designs and materials.

mod drawer;
mod lidded_box;
mod panels;

use akb_geometry::{Random, seeded};
use nalgebra::Vector3;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::{Material, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Box,
    Drawer,
}

/// The two never share an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Test,
}

/// The range that a family's objects are drawn from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variety {
    /// Depth, width and height of the closed object.
    pub smallest: [f64; 3],
    pub largest: [f64; 3],
    /// Of a chest of drawers. One drawer moves, and the rest belong to the base.
    pub max_rows: usize,
}

impl Family {
    pub const ALL: [Self; 2] = [Self::Box, Self::Drawer];

    pub fn name(self) -> &'static str {
        ["box", "drawer"][self as usize]
    }

    /// All the sizes that are found on a table.
    pub fn variety(self) -> Variety {
        match self {
            Self::Box => Variety { smallest: [0.055, 0.07, 0.022], largest: [0.26, 0.36, 0.17], max_rows: 1 },
            Self::Drawer => Variety { smallest: [0.09, 0.08, 0.05], largest: [0.32, 0.36, 0.28], max_rows: 4 },
        }
    }
}

/// The same arguments always give the same object.
pub fn generate(family: Family, split: Split, index: u64, variety: &Variety) -> Model {
    let mut random = seeded(index, 0x0B1EC7 << 16 | (family as u64) << 8 | split as u64);
    // Uniform in the logarithm, as everyday sizes are.
    let size = Vector3::from_fn(|axis, _| {
        variety.smallest[axis] * (variety.largest[axis] / variety.smallest[axis]).powf(random.random())
    });
    let style = Style::draw(&mut random);
    match family {
        Family::Box => lidded_box::build(size, &style, &mut random),
        Family::Drawer => drawer::build(size, variety.max_rows, &style, &mut random),
    }
}

/// What an object is made of.
struct Style {
    material: Material,
    wall: f64,
    base_color: [u8; 3],
    moving_color: [u8; 3],
}

impl Style {
    fn draw(random: &mut Random) -> Self {
        // Walls are at least 2.5 mm so that contacts are stable; a thinner sheet is stood in for by a lower density.
        let kinds = [
            (150.0..450.0, 0.45..0.7, 0.0025..0.004),  // card
            (600.0..1000.0, 0.3..0.5, 0.0025..0.0035), // plastic
            (400.0..750.0, 0.4..0.6, 0.004..0.007),    // wood
            (600.0..1100.0, 0.3..0.45, 0.0025..0.003), // tinplate
        ];
        let (density, friction, wall) = kinds.choose(random).cloned().expect("the list is not empty");
        let base_color: [u8; 3] = std::array::from_fn(|_| random.random_range(50..200));
        Self {
            material: Material { density: random.random_range(density), friction: random.random_range(friction) },
            wall: random.random_range(wall),
            base_color,
            moving_color: base_color.map(|channel| channel + 45),
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;

    fn some_objects() -> impl Iterator<Item = Model> {
        Family::ALL
            .into_iter()
            .flat_map(|family| (0..60).map(move |n| generate(family, Split::Train, n, &family.variety())))
    }

    #[test]
    fn objects_repeat_and_the_splits_differ() {
        let object = |split| generate(Family::Box, split, 3, &Family::Box.variety());
        assert_eq!(object(Split::Train), object(Split::Train));
        assert_ne!(object(Split::Train).bounds(), object(Split::Test).bounds());
    }

    #[test]
    fn objects_stand_centred_on_the_origin_with_valid_physics() {
        for model in some_objects() {
            let bounds = model.bounds();
            assert!(bounds.min.z.abs() < 1e-12 && bounds.center().xy().coords.norm() < 1e-12);
            for part in &model.parts {
                assert!((0.001..8.0).contains(&part.physics.mass), "{}", part.physics.mass);
                assert!(part.physics.spread().symmetric_eigenvalues().min() > 0.0);
            }
        }
    }

    #[test]
    fn the_moving_part_clears_the_base_while_it_opens() {
        for model in some_objects() {
            for step in 0..=8 {
                let opening = (model.joints[0].limits[1] * f64::from(step) / 8.0).min(3.1);
                let motion = model.part_motions(&[opening])[1];
                for corner in model.parts[1].solids.iter().flat_map(|solid| solid.moved(&motion).corners()) {
                    assert!(model.parts[0].solids.iter().all(|solid| solid.distance(&corner) > -1e-9));
                }
            }
        }
    }

    #[test]
    fn opening_lifts_a_lid_and_brings_a_drawer_forward() {
        for model in some_objects() {
            let center = model.parts[1].bounds.center();
            let moved: Point3<f64> = model.part_motions(&[0.05])[1] * center;
            assert!(if model.category == "box" { moved.z > center.z } else { moved.x > center.x + 0.049 });
        }
    }
}
