//! Things without joints, as objects of their own: the shape and physics modules must know cans and cartons too.

use akb_geometry::{Bounds, Moments, Random, Solid};
use akb_objects::{Material, Model};
use rand::RngExt;

use super::clutter;

/// In kg/m³: of something that looks solid, from an empty carton to a full tin, and of the walls of a cup or a tray.
const BULK_DENSITIES: [f64; 2] = [60.0, 1400.0];
const WALL_DENSITIES: [f64; 2] = [400.0, 2500.0];

/// One that stands at the origin, and whose mass is spread evenly. `density` is given the share of its box that it fills.
pub fn rigid_object(name: &str, solids: Vec<Solid>, density: impl FnOnce(f64) -> f64) -> Model {
    let shape = Moments::of_union(&solids);
    let filled = shape.volume / Bounds::enclosing(solids.iter().map(Solid::bounds)).size().product();
    let mut model = Model::rigid(name, solids, &(shape * density(filled)), Material::UNKNOWN.friction);
    model.stand_on_origin();
    model
}

pub(super) fn draw(random: &mut Random) -> Model {
    let (solids, share) = (clutter::rigid_thing(random).0, random.random());
    let mut model = rigid_object("rigid", solids, |filled| {
        let [least, most] = if filled > 0.3 { BULK_DENSITIES } else { WALL_DENSITIES };
        least * (most / least).powf(share)
    });
    model.parts[0].physics.friction = random.random_range(0.3..0.7);
    model
}
