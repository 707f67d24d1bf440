//! A sole with two cheeks, and between them an arm whose cover may lift off its magazine.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "stapler",
    smallest: [0.09, 0.024, 0.04],
    largest: [0.19, 0.042, 0.075],
    stocks: &[PLASTIC.filling(0.6), ALUMINIUM.filling(0.5), STEEL.filling(0.3)],
    build,
};

fn build(kit: &mut Kit) {
    let (length, width) = (kit.size.x, kit.size.y);
    let height = kit.size.z.clamp(0.3 * length, 0.48 * length);
    let (sole, hub) = (height * kit.between(0.16, 0.24), 0.3 * height);
    let (x, z, nose, inner) = (hub - length / 2.0, height - hub, 0.48 * length, width / 2.0 - 0.003);
    kit.part("base", [cushion(&rounded(centered(length, width, [0.0; 2]), 0.4 * width, 0.0), sole, 0.002)], kit.color);
    let cheek =
        [[x - 0.6 * hub, sole], [x + 2.0 * hub, sole], [x + 0.6 * hub, z + 0.5 * hub], [x - 0.6 * hub, z + 0.5 * hub]];
    let cheeks =
        [-1.0, 1.0].map(|side| profile(&cheek, 0.0024).moved(&(Vector3::y() * side * (inner + 0.0016)).into()));
    kit.add(cheeks, kit.color);
    kit.trim([block([0.28 * length, -0.2 * width, sole], [0.43 * length, 0.2 * width, sole + 0.001])], BRIGHT_METAL);

    let magazine = block([x + 1.05 * hub, -0.6 * inner, z - 0.65 * hub], [nose - 0.004, 0.6 * inner, z - 0.0003]);
    let (crest, slope) = (length * kit.between(0.1, 0.38), kit.between(0.35, 0.8));
    let back = profile(&[[x, z], [nose, z], [nose, z + slope * hub], [crest, height], [x, height]], 2.0 * inner);
    let cover = [back, rod([x, -inner, z], [x, inner, z], hub)];
    if kit.extra(0.35) {
        kit.part("magazine", [magazine], BRIGHT_METAL);
        kit.hinge(BASE, [x, 0.0, z], -Vector3::y(), [35.0, 60.0]);
        kit.part("cover", cover, kit.light_color);
        kit.hinge(1, [x, 0.0, z], -Vector3::y(), [70.0, 110.0]);
    } else {
        kit.part("arm", cover, kit.light_color);
        kit.add([magazine], BRIGHT_METAL);
        kit.hinge(BASE, [x, 0.0, z], -Vector3::y(), [100.0, 170.0]);
    }
}
