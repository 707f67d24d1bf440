//! A phone or tablet stand that unfolds like a Z: a foot, an arm on it, and a cradle on the arm.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "stand",
    smallest: [0.09, 0.065, 0.014],
    largest: [0.22, 0.2, 0.028],
    stocks: &[WOOD, PLASTIC, ALUMINIUM],
    build,
};

fn build(kit: &mut Kit) {
    let (depth, layer) = (kit.size.x, kit.size.z / 3.0);
    let width = kit.size.y.clamp(0.6 * depth, 1.1 * depth);
    let (back, front, radius) = (-0.42 * depth, 0.46 * depth, kit.between(0.004, 0.015));
    kit.part("base", [slab(centered(depth, width, [0.0, layer]), radius)], kit.color);

    let arm = width * kit.between(0.15, 0.35);
    kit.part("arm", [block([back, -arm, layer + 0.0003], [front, arm, 2.0 * layer])], BRIGHT_METAL);
    // About the arm's upper edge its heel would dig into the foot; about the lower one it lifts clear.
    kit.hinge(BASE, [back, 0.0, layer + 0.0003], -Vector3::y(), [60.0, 85.0]);

    let (edge, side, top) = (front - depth * kit.between(0.65, 0.85), width * kit.between(0.4, 0.5), 3.0 * layer);
    kit.part(
        "cradle",
        [slab(Bounds::new([edge, -side, 2.0 * layer + 0.0003], [front, side, top]), radius)],
        kit.light_color,
    );
    let hook = kit.between(0.008, 0.016);
    let hooks = [-1.0, 1.0]
        .map(|hand| block([front - 0.004, hand * 0.25 * side, top], [front, hand * 0.55 * side, top + hook]));
    kit.trim(hooks, DARK);
    kit.hinge(1, [front, 0.0, 2.0 * layer + 0.0003], Vector3::y(), [90.0, 125.0]);
}
