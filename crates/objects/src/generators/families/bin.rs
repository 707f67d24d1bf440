//! A round or square bin with a hinged lid, which a pedal may follow.

use super::prelude::*;
use crate::Mimic;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "bin",
    smallest: [0.1, 0.1, 0.12],
    largest: [0.24, 0.28, 0.36],
    stocks: &[PLASTIC.filling(0.6), PLASTIC, TINPLATE, STEEL.filling(0.23)],
    build,
};

fn build(kit: &mut Kit) {
    let (depth, wall) = (kit.size.x, kit.wall);
    let (width, height) = (kit.size.y.clamp(0.8 * depth, 1.3 * depth), kit.size.z.clamp(depth, 1.9 * depth));
    let (lid_height, taper) = (kit.between(0.008, 0.03), depth * kit.between(0.0, 0.09));
    let (rim, corner) = (height - lid_height, depth * kit.between(0.16, 0.3));
    let mouth =
        if kit.chance(0.5) { circle(depth / 2.0, rim) } else { rounded(centered(depth, width, [0.0; 2]), corner, rim) };
    kit.part("base", vessel(&[inset(&mouth, taper, wall - rim), mouth.clone()], wall), kit.color);

    let crown = inset(&mouth, depth * kit.between(0.0, 0.1), lid_height - wall);
    kit.part("lid", vessel(&[crown, mouth], wall), kit.light_color);
    if kit.extra(0.4) {
        kit.trim([block([depth / 2.0, -0.02, rim], [depth / 2.0 + 0.012, 0.02, rim + wall])], kit.light_color);
    }
    let lid_range = kit.hinge(BASE, [-depth / 2.0, 0.0, rim], -Vector3::y(), [75.0, 115.0]).limits[1];

    if kit.extra(0.4) {
        let (root, level) = (depth / 2.0 - taper * (1.0 - 0.03 / rim) + 0.0005, 0.02);
        let tread = Bounds::new([root, -0.14 * depth, level], [root + 0.035, 0.14 * depth, level + 0.006]);
        kit.part("pedal", [slab(tread, 0.006)], DARK);
        let pedal = kit.hinge(BASE, [root, 0.0, level], Vector3::y(), [18.0, 28.0]);
        pedal.mimic = Some(Mimic { leader: 0, multiplier: pedal.limits[1] / lid_range, offset: 0.0 });
    }
}
