//! A channel from which a thumb slider pushes a snap-off blade, lying on its side.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "cutter",
    smallest: [0.125, 0.02, 0.013],
    largest: [0.18, 0.036, 0.023],
    stocks: &[PLASTIC.filling(0.7), ALUMINIUM.filling(0.6), STEEL.filling(0.4)],
    build,
};

fn build(kit: &mut Kit) {
    let [length, width, height] = kit.size.into();
    let (end, side, bed, top) = (length / 2.0, width / 2.0, 0.4 * height, 0.75 * height);
    let (groove, waist, butt) = (side * kit.between(0.45, 0.6), end * kit.between(0.3, 0.7), 0.012 - end);
    // One half of its plan, from the line `inner` outwards.
    let half = |hand: f64, inner: f64, heights| {
        let outline =
            [[-end, inner], [end, inner], [end, groove + 0.002], [waist, side], [butt, side], [-end, 0.75 * side]];
        plate(&outline.map(|[x, y]| [x, hand * y]), heights)
    };
    let body = [-1.0, 1.0].map(|hand| [half(hand, 0.0, [0.0, bed]), half(hand, groove, [bed, top])]);
    kit.part("base", body.concat(), kit.color);
    kit.add([block([-end, -groove, bed], [butt, groove, top])], DARK);

    let (edge, heel, knob) = (groove - 0.0004, butt + 0.25 * length, kit.between(0.018, 0.03));
    let blade =
        plate(&[[heel, -edge], [end - 1.2 * edge, -edge], [end, edge], [heel, edge]], [bed + 0.0003, bed + 0.0025]);
    kit.part("blade", [blade], BRIGHT_METAL);
    let slider = Bounds::new([heel - knob, -edge, 0.0], [heel, edge, 0.0]);
    kit.add([cushion(&rounded(slider, 0.003, bed + 0.0003), height - bed, 0.002)], DARK);
    let travel = length * kit.between(0.3, 0.45);
    kit.slide(travel);
}
