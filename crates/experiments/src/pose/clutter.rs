//! What real tables and objects have that the generators leave out.

use std::f64::consts::{FRAC_PI_2, TAU};

use akb_geometry::{Bounds, Random, Shape, Solid};
use akb_objects::{JointKind, Model, Part, Piece};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

/// Adds contents, linings and flaps. They are seen, but change neither bounds nor physics.
pub fn furnish(model: &mut Model, random: &mut Random) {
    let has_lid = model.joints[0].kind == JointKind::Revolute;
    let container = &mut model.parts[usize::from(!has_lid)];
    let inside = Bounds::new(container.bounds.min.map(|x| x + 0.003), container.bounds.max.map(|x| x - 0.003));
    match random.random_range(0..10) {
        0..3 => {
            let level = inside.min.z + inside.size().z * random.random_range(0.1..1.0);
            add(container, Solid::between(inside.min.coords, [inside.max.x, inside.max.y, level]));
        }
        3..6 => {
            for _ in 0..random.random_range(1..6) {
                let half = inside.size().map(|side| side * random.random_range(0.05..0.5));
                let mut center = (inside.min.coords + half)
                    .zip_map(&(inside.size() - 2.0 * half), |low, room| low + room * random.random::<f64>());
                center.z = inside.min.z + half.z;
                let shape = if random.random_bool(0.7) {
                    Shape::Cuboid { half_extents: half }
                } else {
                    Shape::Ellipsoid { radii: half }
                };
                add(container, Solid { pose: center.into(), shape });
            }
        }
        _ => {}
    }

    let moving = &mut model.parts[1];
    let Bounds { min, max } = moving.bounds;
    match (has_lid, random.random_range(0..10)) {
        (true, 0..2) => add(moving, Solid::between(min.coords, max.coords)),
        (true, 2) => {
            let (drop, inset) =
                (min.z.min(0.06) * random.random_range(0.3..1.0), random.random_range(0.0..0.4) * max.y);
            add(moving, Solid::between([max.x - 0.002, min.y + inset, min.z - drop], [max.x, max.y - inset, max.z]));
        }
        (true, 3) => {
            let radii = Vector3::new(max.x, max.y, (max.z - min.z).min(0.012));
            add(moving, Solid { pose: Isometry3::translation(0.0, 0.0, max.z), shape: Shape::Ellipsoid { radii } });
        }
        (false, 0..3) => {
            let lap = random.random_range(0.002..0.004);
            add(
                moving,
                Solid::between([max.x - 0.004, min.y - lap, min.z - lap], [max.x + 0.003, max.y + lap, max.z + lap]),
            );
        }
        _ => {}
    }
}

fn add(part: &mut Part, solid: Solid) {
    part.visuals.push(Piece::new(solid, part.visuals[0].color));
}

/// A rigid thing that stands at the origin, and the radius of its footprint.
pub fn rigid_thing(random: &mut Random) -> (Vec<Solid>, f64) {
    let reach = random.random_range(0.03..0.15);
    let half = Vector3::from_fn(|_, _| reach * random.random_range(0.2..1.0f64));
    let radius = half.x.min(0.07);
    let upright = |shape: Shape, bottom: f64| Solid {
        pose: Isometry3::translation(0.0, 0.0, bottom + shape.bounds().max.z),
        shape,
    };
    let can = |radius: f64, half_length: f64| Shape::Cylinder { radius, half_length };
    let solids = match random.random_range(0..8) {
        0 | 1 => vec![upright(Shape::Cuboid { half_extents: half }, 0.0)],
        2 => vec![
            upright(can(radius, half.z), 0.0),
            upright(can(radius * random.random_range(0.3..1.0), 0.02), 2.0 * half.z),
        ],
        3 => vec![Solid {
            pose: Isometry3::new(Vector3::z() * radius / 2.0, Vector3::x() * FRAC_PI_2),
            shape: can(radius / 2.0, reach),
        }],
        4 => vec![upright(Shape::Ellipsoid { radii: half }, 0.0)],
        // A cup or a bowl made of staves, or with four of them a tray.
        5 => {
            let (staves, flare) =
                if random.random_bool(0.5) { (14.0, random.random_range(0.0..0.6)) } else { (4.0, 0.0) };
            let half_extents =
                Vector3::new(0.002, (half.x + half.z * flare) * (TAU / staves / 2.0).tan(), half.z.min(0.06));
            let pose = Isometry3::new(Vector3::new(half.x, 0.0, half_extents.z), Vector3::y() * flare);
            let stave = Solid { pose, shape: Shape::Cuboid { half_extents } };
            (0..staves as u32)
                .map(|n| stave.moved(&Isometry3::rotation(Vector3::z() * TAU * f64::from(n) / staves)))
                .collect()
        }
        // Toys and tools: lumps at any angle.
        _ => (0..random.random_range(2..6))
            .map(|_| {
                let size = Vector3::from_fn(|_, _| reach * random.random_range(0.15..0.6));
                let place = Vector3::new(
                    random.random_range(-half.x..half.x) / 2.0,
                    random.random_range(-half.y..half.y) / 2.0,
                    random.random_range(0.0..1.5 * half.z),
                );
                let shape =
                    [Shape::Cuboid { half_extents: size }, Shape::Ellipsoid { radii: size }, can(size.x, size.z)]
                        [random.random_range(0..3)]
                    .clone();
                Solid { pose: Isometry3::new(place, Vector3::from_fn(|_, _| random.random_range(-2.0..2.0))), shape }
            })
            .collect(),
    };
    let footprint = solids.iter().flat_map(Solid::corners).map(|corner| corner.coords.xy().norm()).fold(0.0, f64::max);
    (solids, footprint)
}

/// Soft things that stick out of a box whose lid is out of their way. Unlike contents, they are not part of it.
pub fn overflow(model: &Model, opening: f64, random: &mut Random) -> Vec<Solid> {
    if !model.joints[0].kind.turns() || opening < FRAC_PI_2 || random.random_bool(0.8) {
        return Vec::new();
    }
    let Bounds { max, .. } = model.parts[0].bounds;
    (0..random.random_range(1..4))
        .map(|_| {
            let mut radii = max.coords.map(|half| half * random.random_range(0.25..0.85));
            radii.z = radii.xy().min() * random.random_range(0.6..1.3);
            let mut place = (max.coords - radii).map(|room| room * random.random_range(-1.0..1.0));
            place.z = radii.z.max(max.z * random.random_range(0.5..1.0));
            Solid { pose: place.into(), shape: Shape::Ellipsoid { radii } }
        })
        .collect()
}
