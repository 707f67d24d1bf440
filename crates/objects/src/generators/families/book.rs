//! A book that opens at its cover or among its pages, with the spine at the back.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "book",
    smallest: [0.105, 0.15, 0.012],
    largest: [0.22, 0.3, 0.05],
    stocks: &[CARD, PAPER, PAPER.filling(1.35)],
    build,
};

fn build(kit: &mut Kit) {
    let (depth, height) = (kit.size.x, kit.size.z);
    let width = kit.size.y.clamp(1.25 * depth, 1.6 * depth);
    let (board, margin) = (kit.between(0.0015, 0.003), kit.between(0.0005, 0.004));
    let parting = if kit.chance(0.35) { height - board - 0.001 } else { height * kit.between(0.35, 0.68) };
    let halves = [
        ("base", [0.0, parting], Bottom, [board, parting]),
        ("cover", [parting, height], Top, [parting, height - board]),
    ];
    for (name, heights, outside, [low, high]) in halves {
        kit.part(name, shell(centered(depth, width, heights), board, &[outside, Back]), kit.color);
        kit.trim(
            [block(
                [board - depth / 2.0, margin - width / 2.0, low],
                [depth / 2.0 - margin, width / 2.0 - margin, high],
            )],
            WHITE,
        );
    }
    kit.trim(
        [block([-0.25 * depth, 0.1 * width, height], [0.3 * depth, 0.3 * width, height + 0.0002])],
        kit.light_color,
    );
    kit.hinge(BASE, [-depth / 2.0, 0.0, parting], -Vector3::y(), [160.0, 180.0]);
}
