//! Things without joints.

use std::f64::consts::{FRAC_PI_2, TAU};

use akb_geometry::{Bounds, Random, Shape, Solid};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

/// A random place for a thing of this radius, beside `object`. Some are so close that they become one cloud with it.
pub fn place_beside(object: &Bounds, radius: f64, random: &mut Random) -> Isometry3<f64> {
    let (sin, cos) = random.random_range(0.0..TAU).sin_cos();
    let half = object.size() / 2.0 + Vector3::repeat(0.85 * radius + random.random_range(0.0..0.16));
    let distance = (half.x / cos.abs()).min(half.y / sin.abs());
    let place = Vector3::new(object.center().x + distance * cos, object.center().y + distance * sin, 0.0);
    Isometry3::new(place, Vector3::z() * random.random_range(0.0..TAU))
}

pub fn scatter(object: &Bounds, random: &mut Random) -> Vec<Solid> {
    let mut solids = Vec::new();
    for _ in 0..random.random_range(-2..5) {
        let (mut thing, radius) = rigid_thing(random);
        if random.random_bool(0.25) {
            // A heap, which is easily taken for a base and a lid.
            let lean =
                Isometry3::new(Vector3::new(0.6 * radius, 0.0, 0.01), Vector3::y() * random.random_range(-0.6..0.1));
            thing.extend(rigid_thing(random).0.iter().map(|solid| solid.moved(&lean)));
        }
        let pose = place_beside(object, radius, random);
        solids.extend(thing.iter().map(|solid| solid.moved(&pose)));
    }
    solids
}

/// A rigid thing that stands at the origin, and the radius of its footprint.
pub fn rigid_thing(random: &mut Random) -> (Vec<Solid>, f64) {
    let reach = random.random_range(0.02..0.15);
    let half = Vector3::from_fn(|_, _| reach * random.random_range(0.2..1.0f64));
    let radius = half.x.min(0.07);
    let upright = |shape: Shape, bottom: f64| Solid {
        pose: Isometry3::translation(0.0, 0.0, bottom + shape.bounds().max.z),
        shape,
    };
    let can = |radius: f64, half_length: f64| Shape::Cylinder { radius, half_length };
    let solids = match random.random_range(0..8) {
        0 | 1 => vec![upright(Shape::Cuboid { half_extents: half }, 0.0)],
        // A can, or a mug.
        2 => {
            let ear = Solid::between([radius, -0.005, 0.4 * half.z], [radius + 0.025, 0.005, 1.6 * half.z]);
            [upright(can(radius, half.z), 0.0)].into_iter().chain(random.random_bool(0.4).then_some(ear)).collect()
        }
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
pub fn overflow(Bounds { max, .. }: Bounds, random: &mut Random) -> Vec<Solid> {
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
