//! A cupboard with one door, two, or a flap that folds down, and sometimes drawers above them.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "cabinet",
    smallest: [0.12, 0.14, 0.14],
    largest: [0.3, 0.42, 0.4],
    stocks: &[CARD, PLASTIC, WOOD, TINPLATE],
    build,
};

fn build(kit: &mut Kit) {
    let ([depth, width, height], wall) = (kit.size.into(), kit.wall);
    let (front, side, thickness) = (depth / 2.0, width / 2.0, wall * kit.between(1.2, 2.2));
    let floor = if kit.extra(0.4) { kit.between(0.008, 0.025) } else { 0.0 };
    kit.part(
        "base",
        shell(centered(depth, width, [floor, height]), wall, &[Bottom, Top, Left, Right, Back]),
        kit.color,
    );
    if floor > 0.0 {
        let places = centered(depth - 0.03, width - 0.03, [0.0; 2]).corners();
        kit.add(places[..4].iter().map(|at| rod([at.x, at.y, 0.0], [at.x, at.y, floor], 0.008)), DARK);
    }
    let has_drawers = height > 0.22 && kit.extra(0.35);
    let top = if has_drawers { height - kit.between(0.055, 0.08) } else { height };
    let shelf = |z: f64| block([wall - front, wall - side, z - wall], [front, side - wall, z]);
    let shelves = kit.up_to(3);
    kit.trim((1..shelves).map(|index| shelf(floor + (top - floor) * index as f64 / shelves as f64)), kit.color);
    if has_drawers {
        kit.trim([shelf(top)], kit.color);
        let columns = kit.up_to(if width > 0.2 { 2 } else { 1 });
        super::drawer::fill(kit, centered(depth, width, [top - wall, height]), 1, columns);
    }

    let (low, high, outside) = (floor + 0.002, top - 0.001, front + thickness);
    let handle = Handle::draw(kit, (high - low).min(width), 0.05);
    if kit.extra(0.15) {
        kit.part("flap", [block([front, -side, low + thickness], [outside, side, high])], kit.light_color);
        kit.trim(handle.at([outside, 0.0, high - 0.02], Vector3::zeros()), DARK);
        kit.hinge(BASE, [front, 0.0, low + thickness], Vector3::y(), [70.0, 80.0]);
        return;
    }
    let is_pair = width > 0.2 && kit.extra(0.55);
    let first = if kit.chance(0.5) { 1.0 } else { -1.0 };
    for hand in [first, -first].into_iter().take(1 + usize::from(is_pair)) {
        let edge = hand * if is_pair { 0.0007 } else { -side };
        let name = if hand > 0.0 { "right_door" } else { "left_door" };
        kit.part(name, [block([front, edge, low], [outside, hand * side, high])], kit.light_color);
        kit.trim(handle.at([outside, edge + hand * 0.018, (low + high) / 2.0], Vector3::x() * FRAC_PI_2), DARK);
        kit.hinge(BASE, [front, hand * side, (low + high) / 2.0], Vector3::z() * hand, [95.0, 150.0]);
    }
}
