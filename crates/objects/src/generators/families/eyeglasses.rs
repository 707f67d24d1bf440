//! An upright front with two straight temples, which fold past each other at different heights.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "eyeglasses",
    smallest: [0.12, 0.125, 0.032],
    largest: [0.14, 0.152, 0.052],
    stocks: &[WOOD, PLASTIC, ALUMINIUM],
    build,
};

fn build(kit: &mut Kit) {
    let [reach, width, height] = kit.size.into();
    let (band, depth, bridge) = (kit.between(0.002, 0.005), kit.between(0.003, 0.006), kit.between(0.007, 0.01));
    let (side, lug, level) = (width / 2.0, 0.008, height * kit.between(0.62, 0.75));
    let lens = (side - lug - bridge) / 2.0;
    let corner = kit.chance(0.6).then(|| kit.between(0.008, 0.014));
    // The front is drawn lying down, with x for its height, and then stood up.
    let upright = Isometry3::rotation(Vector3::y() * -FRAC_PI_2);
    let outlines = [-1.0, 1.0].map(|hand| {
        let y = hand * (bridge + lens);
        let square = |radius| rounded(Bounds::new([0.0, y - lens, 0.0], [height, y + lens, 0.0]), radius, 0.0);
        corner.map_or_else(|| ellipse([height / 2.0, y, 0.0], height / 2.0, lens), square)
    });
    let rims = outlines.iter().flat_map(|outline| tube(outline, &inset(outline, 0.0, depth), band));
    kit.part("base", moved(rims.collect(), upright), kit.color);
    let bar = |from: f64, to: f64, back: f64, half: f64| block([-back, from, level - half], [0.0, to, level + half]);
    let lugs = [-1.0, 1.0].map(|hand| bar(hand * (side - lug - band), hand * side, depth + 0.002, 0.005));
    kit.add(lugs.into_iter().chain([bar(-bridge - band, bridge + band, depth, 0.002)]), kit.color);
    let glass = |outline: &Ring| loft(&[0.25, 0.75].map(|share| inset(outline, band, share * depth)));
    let tint = if kit.chance(0.5) { DARK } else { [196, 220, 230] };
    kit.trim(moved(outlines.iter().map(glass).collect(), upright), tint);

    let (x, thick, paddle) = (-depth - 0.0022, 0.003, kit.between(0.006, 0.01));
    for (name, hand) in [("right_temple", 1.0), ("left_temple", -1.0)] {
        let root = hand * (side - thick);
        // Each widens away from the height at which the two pass.
        let stretch = |[from, to]: [f64; 2], tall: f64| {
            block(
                [x - thick, root - hand * from * reach, level + hand * 0.0002],
                [x, root - hand * to * reach, level + hand * tall],
            )
        };
        kit.part(name, [stretch([0.0, 0.7], 0.0045), stretch([0.7, 1.0], paddle)], kit.light_color);
        kit.hinge(BASE, [x, root, level], Vector3::z() * -hand, [86.0, 90.0]);
    }
}
