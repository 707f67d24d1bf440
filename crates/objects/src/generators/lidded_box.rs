use akb_geometry::Random;
use nalgebra::{Point3, Vector3};
use rand::RngExt;

use super::panels::{Side::*, shell};
use super::{Family, Style};
use crate::{Bounds, Joint, JointKind, Model, Part};

/// A tray with a lid that is hinged along its rear rim. The lid is a plate or a shallow tray.
pub fn build(size: Vector3<f64>, style: &Style, random: &mut Random) -> Model {
    let (half, height) = (size / 2.0, size.z.min(1.3 * size.x).min(1.3 * size.y));
    let wall = style.wall.min(height / 6.0);
    let is_plate = random.random_bool(0.35);
    let lid_depth = if is_plate {
        wall
    } else {
        random.random_range(2.0 * wall..=(0.5 * height).min(0.035).min(height - 0.013).max(2.0 * wall))
    };
    let rim = height - lid_depth;

    let tray = Bounds::new([-half.x, -half.y, 0.0], [half.x, half.y, rim]);
    let tray_walls = shell(tray, wall, &[Bottom, Back, Front, Left, Right]);
    let base = Part::new("base", tray_walls, tray, style.base_color, style.material);
    let cover = Bounds::new([-half.x, -half.y, rim], [half.x, half.y, height]);
    let cover_walls = shell(cover, wall, if is_plate { &[Top] } else { &[Top, Back, Front, Left, Right] });
    let lid = Part::new("lid", cover_walls, cover, style.moving_color, style.material);

    // The hinge is stiff enough to hold the lid at any angle: a lid that falls shut cannot be left ajar.
    let weight_torque = lid.physics.mass * 9.81 * half.x.hypot(lid_depth);
    let hinge = Joint {
        kind: JointKind::Revolute,
        parent: 0,
        child: 1,
        axis: -Vector3::y_axis(),
        point: Point3::new(-half.x, 0.0, rim),
        limits: [0.0, random.random_range(110.0..180.0f64).to_radians()],
        friction: weight_torque * random.random_range(1.15..1.6),
        damping: weight_torque * random.random_range(0.02..0.1),
    };
    Model { category: Family::Box.name().into(), parts: vec![base, lid], joints: vec![hinge] }
}
