//! A flip-top lighter: the cap swings off a chimney and a flint wheel.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "lighter",
    smallest: [0.033, 0.012, 0.05],
    largest: [0.046, 0.018, 0.074],
    stocks: &[PLASTIC, ALUMINIUM, STEEL.filling(0.45)],
    build,
};

fn build(kit: &mut Kit) {
    let (depth, width) = (kit.size.x, kit.size.y);
    let height = kit.size.z.clamp(1.45 * depth, 1.7 * depth);
    let (rim, radius, back) = (height - 0.58 * depth, width * kit.between(0.2, 0.33), -depth / 2.0);
    kit.part("base", [slab(centered(depth, width, [0.0, rim]), radius)], kit.color);
    let chimney =
        Bounds::new([back + 0.22 * depth, -0.27 * width, rim], [back + 0.58 * depth, 0.27 * width, rim + 0.42 * depth]);
    kit.trim([slab(chimney, 0.002)], BRIGHT_METAL);
    let (x, z) = (back + 0.69 * depth, rim + 0.26 * depth);
    kit.trim([block([x - 0.04 * depth, -0.002, rim], [x + 0.04 * depth, 0.002, z - 0.1 * depth])], BRIGHT_METAL);
    let (wheel, wheel_turns) = (rod([x, -0.2 * width, z], [x, 0.2 * width, z], 0.095 * depth), kit.extra(0.3));
    if wheel_turns {
        kit.part("wheel", [wheel], DARK);
        kit.hinge(BASE, [x, 0.0, z], Vector3::y(), [0.0; 2]).limits = [f64::NEG_INFINITY, f64::INFINITY];
    } else {
        kit.trim([wheel], DARK);
    }
    kit.part("cap", tray(centered(depth, width, [rim, height]), 0.0015, radius, Top), kit.light_color);
    kit.hinge(BASE, [back, 0.0, rim], -Vector3::y(), [120.0, 165.0]);
}
