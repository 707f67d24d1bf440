//! What surrounds an object: the camera, the table, walls and the robot.

use std::f64::consts::PI;

use akb_arm::Panda;
use akb_geometry::{Base, Bounds, Camera, Random, Solid, Transform};
use akb_vision::Intrinsics;
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

const NEAREST: f64 = 0.3;
const FARTHEST: f64 = 1.5;

/// The image is only as large as the object's surroundings, at about the resolution that preprocessing thins to.
pub fn draw_camera(object: &Bounds, random: &mut Random) -> (Transform<Camera, Base>, Intrinsics) {
    let size = object.size().norm();
    // People put the camera where the object fills a fair part of the image, but not always.
    let usual = ((0.22 + size) * random.random_range(0.0..0.9f64).exp()).clamp(NEAREST, FARTHEST);
    let distance = if random.random_bool(0.1) { random.random_range(usual..=FARTHEST) } else { usual };
    let elevation = (random.random_range(5.0..45.0f64) + random.random_range(5.0..44.0)).to_radians();
    // People mostly turn an object's front to the camera.
    let azimuth = random.random_range(-PI..PI) * if random.random_bool(0.35) { 0.5 } else { 1.0 };
    let direction = Vector3::new(elevation.cos() * azimuth.cos(), elevation.cos() * azimuth.sin(), elevation.sin());
    let miss = if random.random_bool(0.1) { 0.12 } else { 0.03 };
    let target = object.center() + Vector3::from_fn(|_, _| random.random_range(-miss..miss));
    let roll = Transform::<Camera, Camera>::new(Isometry3::rotation(Vector3::z() * random.random_range(-0.2..0.2)));
    let focal_length = random.random_range(240.0..340.0);
    let width = (focal_length * (size + 0.3) / distance).max(96.0) as u32;
    let camera = Transform::looking_at(object.center() + distance * direction, target) * roll;
    (camera, Intrinsics::centered(width, width * 5 / 6, focal_length))
}

/// The table and, sometimes, a wall behind the object, a corner or a stair.
pub fn draw_room(object: &Bounds, camera: &Transform<Camera, Base>, random: &mut Random) -> Vec<Solid> {
    let toward = camera.isometry.translation;
    let facing = Isometry3::rotation(Vector3::z() * (toward.y.atan2(toward.x) + random.random_range(-0.8..0.8)));
    let turned = Bounds::around(object.corners().map(|corner| facing.inverse_transform_point(&corner)));
    let mut gap = || 0.01 + 0.7 * random.random::<f64>().powi(2);
    let [back, left, front, right] =
        [turned.min.x - gap(), turned.min.y - gap(), turned.max.x + gap(), turned.max.y + gap()];
    let mut solids = vec![Solid::between([back, left - 0.1, -0.03], [front, right + 0.1, 0.0])];
    let rise = random.random_range(0.08..0.2);
    match random.random_range(0..20) {
        0..5 => solids.push(Solid::between([back - 0.1, -2.0, -1.0], [back, 2.0, 2.0])),
        5 => {
            let seen_from = facing.inverse_transform_vector(&toward.vector);
            let side = if seen_from.y > 0.0 { [left - 0.1, left] } else { [right, right + 0.1] };
            solids.extend([
                Solid::between([back - 0.1, -2.0, -1.0], [back, 2.0, 2.0]),
                Solid::between([back, side[0], -1.0], [2.0, side[1], 2.0]),
            ]);
        }
        6 | 7 => solids.extend([
            Solid::between([back - 0.3, -2.0, -1.0], [back, 2.0, rise]),
            Solid::between([back, -2.0, -1.0], [front, 2.0, -1e-4]),
            Solid::between([front, -2.0, -1.0], [front + 0.3, 2.0, -rise]),
        ]),
        8 | 9 => solids.push(Solid::between([-3.0, -3.0, -1.0], [3.0, 3.0, -4.0 * rise])),
        _ => {}
    }
    solids.iter().map(|solid| solid.moved(&facing)).collect()
}

/// The Panda, with its fingers a little above the object.
pub fn draw_arm(object: &Bounds, random: &mut Random) -> Vec<Solid> {
    let panda = Panda::get();
    let joints = akb_arm::home().map(|angle| angle + random.random_range(-0.4..0.4));
    let width_m = random.random_range(0.0..0.08);
    let mut tip = object.center() + object.size().map(|side| (side / 2.0 + 0.05) * random.random_range(-1.0..1.0));
    tip.z = object.max.z + random.random_range(0.0..0.12);
    let turn = Isometry3::rotation(Vector3::z() * random.random_range(-PI..PI));
    let placement = Isometry3::from(tip.coords) * turn * Isometry3::from(-panda.tool_pose(&joints).translation.vector);
    panda.solids(&joints, width_m, 4).map(|solid| solid.moved(&placement)).collect()
}
