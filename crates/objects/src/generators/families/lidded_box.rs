//! A tray with a lid that is hinged along its rear rim. The lid is a plate or a shallow tray.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "box",
    smallest: [0.055, 0.07, 0.022],
    largest: [0.26, 0.36, 0.17],
    stocks: &[CARD, PLASTIC, WOOD, TINPLATE],
    build,
};

fn build(kit: &mut Kit) {
    let [depth, width, height] = kit.size.into();
    let height = height.min(1.3 * depth).min(1.3 * width);
    let wall = kit.wall.min(height / 6.0);
    let radius = if kit.extra(0.45) { kit.between(1.5 * wall, (0.22 * depth.min(width)).max(2.0 * wall)) } else { 0.0 };
    let is_plate = kit.chance(0.35);
    let deepest = (0.5 * height).min(0.035).min(height - 0.013).max(2.0 * wall);
    let rim = height - if is_plate { wall } else { kit.between(2.0 * wall, deepest) };
    kit.part("base", tray(centered(depth, width, [0.0, rim]), wall, radius, Bottom), kit.color);

    let lid = centered(depth, width, [rim, height]);
    kit.part("lid", if is_plate { vec![slab(lid, radius)] } else { tray(lid, wall, radius, Top) }, kit.light_color);
    let (front, half_lip) = (depth / 2.0, (width / 2.0 - radius) * kit.between(0.15, 1.0));
    if kit.extra(0.3) {
        let lip = block([front, -half_lip, rim], [front + kit.between(0.004, 0.012), half_lip, rim + wall]);
        kit.trim([lip], kit.light_color);
    } else if kit.extra(0.25) {
        let drop = rim.min(0.05) * kit.between(0.25, 0.8);
        kit.trim([block([front + 0.0003, -half_lip, rim - drop], [front + 0.0025, half_lip, height])], kit.light_color);
    }
    if kit.extra(0.25) {
        let (handle, x) = (Handle::draw(kit, width, depth), front * kit.between(0.0, 0.6));
        kit.trim(handle.at([x, 0.0, height], Vector3::y() * -FRAC_PI_2), DARK);
    }
    kit.hinge(BASE, [-front, 0.0, rim], -Vector3::y(), [110.0, 180.0]);
}
