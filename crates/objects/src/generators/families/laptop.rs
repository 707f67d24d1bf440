//! A keyboard, and a screen that is hinged along its rear edge.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "laptop",
    smallest: [0.16, 0.23, 0.013],
    largest: [0.26, 0.38, 0.032],
    stocks: &[PLASTIC.filling(0.5), PLASTIC, ALUMINIUM.filling(0.55)],
    build,
};

fn build(kit: &mut Kit) {
    let (depth, height) = (kit.size.x, kit.size.z);
    let width = kit.size.y.clamp(1.35 * depth, 1.6 * depth);
    let (deck, radius) = (height * kit.between(0.55, 0.7), kit.between(0.004, 0.016));
    kit.part("base", [slab(centered(depth, width, [0.0, deck]), radius)], kit.color);
    let inlay = |[back, front]: [f64; 2], half: f64, z: f64| {
        block([back * depth, -half * width, z], [front * depth, half * width, z + 0.0004])
    };
    let key_rows = (0..5).map(|row| -0.4 + 0.095 * f64::from(row));
    kit.trim(key_rows.map(|back| inlay([back, back + 0.08], 0.44, deck)), DARK);
    kit.trim([inlay([0.15, 0.43], 0.15, deck)], kit.light_color);

    let (screen, outline) = (deck + 0.001, centered(depth, width, [0.0; 2]));
    kit.part("screen", [cushion(&rounded(outline, radius, screen), height - screen, 0.002)], kit.light_color);
    kit.trim([inlay([-0.42, 0.45], 0.47, screen - 0.0004)], DARK);
    kit.hinge(BASE, [-depth / 2.0, 0.0, screen - 0.0005], -Vector3::y(), [120.0, 175.0]);
}
