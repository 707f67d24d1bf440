//! What real objects have that the generators leave out. It is seen, but changes no physics.

use akb_geometry::{Bounds, Random, Shape, Solid};
use akb_objects::{Family, JointKind, Model, Part, Piece};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

pub fn furnish(model: &mut Model, family: Family, random: &mut Random) {
    if matches!(family, Family::Box | Family::Cabinet) {
        fill(&mut model.parts[0], random);
    }
    for joint in &mut model.joints {
        let part = &mut model.parts[joint.child];
        match (family, joint.kind) {
            (Family::Box, _) => {
                dress_lid(part, random);
                // Real lids swing on until they rest on the table.
                joint.limits[1] = 200_f64.to_radians();
            }
            (Family::Drawer | Family::Cabinet, JointKind::Prismatic) => dress_drawer(part, random),
            _ => {}
        }
    }
    if matches!(family, Family::Drawer | Family::Cabinet) && random.random_bool(0.25) {
        build_into_furniture(model, random);
    }
    if matches!(family, Family::Box | Family::Drawer | Family::Cabinet | Family::Bin | Family::Bottle)
        && random.random_bool(0.3)
    {
        add_fittings(&mut model.parts[0], random);
    }
}

fn add(part: &mut Part, solid: Solid) {
    part.visuals.push(Piece::new(solid, part.visuals[0].color));
}

fn fill(container: &mut Part, random: &mut Random) {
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
}

/// A lining, a flap or a dome.
fn dress_lid(lid: &mut Part, random: &mut Random) {
    let Bounds { min, max } = lid.bounds;
    match random.random_range(0..10) {
        0..2 => add(lid, Solid::between(min.coords, max.coords)),
        2 => {
            let (drop, inset) =
                (min.z.min(0.06) * random.random_range(0.3..1.0), random.random_range(0.0..0.4) * max.y);
            add(lid, Solid::between([max.x - 0.002, min.y + inset, min.z - drop], [max.x, max.y - inset, max.z]));
        }
        3 => {
            let radii = Vector3::new(max.x, max.y, (max.z - min.z).min(0.012));
            add(lid, Solid { pose: Isometry3::translation(0.0, 0.0, max.z), shape: Shape::Ellipsoid { radii } });
        }
        _ => {}
    }
}

/// Contents, and a front that laps over the case.
fn dress_drawer(drawer: &mut Part, random: &mut Random) {
    fill(drawer, random);
    if random.random_bool(0.3) {
        let (Bounds { min, max }, lap) = (drawer.bounds, random.random_range(0.001..0.003));
        add(
            drawer,
            Solid::between([max.x - 0.004, min.y - lap, min.z - lap], [max.x + 0.002, max.y + lap, max.z + lap]),
        );
    }
}

/// A closed compartment beside the case, as an appliance has, or a wider top on legs.
fn build_into_furniture(model: &mut Model, random: &mut Random) {
    let base = &mut model.parts[0];
    let Bounds { mut min, mut max } = base.bounds;
    let (case, extra) =
        (base.bounds, base.bounds.size().y * random.random_range(0.15..0.9_f64).min(0.2 / base.bounds.size().y));
    if random.random_bool(0.5) {
        max.y += extra
    } else {
        min.y -= extra
    }
    if random.random_bool(0.45) {
        let [from, to] = if max.y > case.max.y { [case.max.y, max.y] } else { [min.y, case.min.y] };
        add(base, Solid::between([min.x, from, min.z], [max.x, to, max.z]));
    } else {
        let (leg, eaves) = (random.random_range(0.006..0.016), random.random_range(0.0..0.012));
        min.z -= (0.3 - case.size().z).clamp(0.02, 0.16) * random.random::<f64>();
        (min.y, max.y, max.z) = (min.y - leg, max.y + leg, max.z + random.random_range(0.004..0.012));
        add(base, Solid::between([min.x - eaves, min.y - eaves, case.max.z], [max.x + eaves, max.y + eaves, max.z]));
        for [x, y] in [[min.x, min.y], [min.x, max.y - leg], [max.x - leg, min.y], [max.x - leg, max.y - leg]] {
            add(base, Solid::between([x, y, min.z], [x + leg, y + leg, case.max.z]));
        }
    }
    base.bounds = Bounds::new(min, max);
    model.stand_on_origin();
}

/// Latches, feet, badges and the like, on its sides.
fn add_fittings(base: &mut Part, random: &mut Random) {
    let (center, half) = (base.bounds.center(), base.bounds.size() / 2.0);
    for _ in 0..random.random_range(1..5) {
        let side = random.random_range(0..2);
        let mut size = half.map(|half| half * random.random_range(0.05..0.3));
        let mut place = (half - size).map(|room| room * random.random_range(-0.7..0.7));
        size[side] = random.random_range(0.003..0.012);
        place[side] = half[side] * if side == 0 || random.random() { -1.0 } else { 1.0 };
        let shape =
            if random.random() { Shape::Cuboid { half_extents: size } } else { Shape::Ellipsoid { radii: size } };
        add(base, Solid { pose: (center + place).coords.into(), shape });
    }
}
