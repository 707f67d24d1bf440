//! A tapered pail whose bail swings from one side of the rim over the top to the other.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "bucket",
    smallest: [0.12, 0.12, 0.1],
    largest: [0.28, 0.28, 0.28],
    stocks: &[PLASTIC.filling(0.6), WOOD, PLASTIC, STEEL.filling(0.23)],
    build,
};

fn build(kit: &mut Kit) {
    let (radius, wall) = ((kit.size.x * kit.size.y).sqrt() / 2.0, kit.wall);
    let height = kit.size.z.clamp(1.3 * radius, 2.3 * radius);
    let (foot, lip) = (radius * kit.between(0.68, 0.95), kit.between(0.002, 0.006));
    kit.part("base", vessel(&[circle(foot, wall), circle(radius, height)], wall), kit.color);
    kit.add(tube(&circle(radius + lip, height - 0.006), &circle(radius + lip, height), lip), kit.color);

    let (thickness, pivot) = (kit.between(0.0025, 0.006), height - 0.014);
    let span = 1.03 * (radius + lip) + 1.6 * thickness + 0.002;
    let ears = [-1.0, 1.0].map(|side| {
        rod([0.0, side * (radius - wall), pivot], [0.0, side * (span - 1.1 * thickness - 0.0015), pivot], 0.007)
    });
    kit.trim(ears, kit.color);
    let rise = span * kit.between(1.05, 1.25);
    let arc: Vec<_> = (0..=12)
        .map(|step| (PI * f64::from(step) / 12.0).sin_cos())
        .map(|(sin, cos)| [rise * sin, span * cos, pivot])
        .collect();
    kit.part("handle", wire(&arc, thickness), if thickness < 0.004 { BRIGHT_METAL } else { kit.light_color });
    if kit.extra(0.5) {
        kit.trim([rod([rise - 0.002, -0.2 * span, pivot], [rise - 0.002, 0.2 * span, pivot], thickness + 0.003)], DARK);
    }
    kit.hinge(BASE, [0.0, 0.0, pivot], -Vector3::y(), [175.0, 180.0]);
}
