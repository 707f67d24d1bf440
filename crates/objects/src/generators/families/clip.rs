//! A peg or bag clip: two levers whose jaws part when their tails are pressed together.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "clip",
    smallest: [0.06, 0.012, 0.018],
    largest: [0.13, 0.07, 0.05],
    stocks: &[WOOD, PLASTIC, ALUMINIUM, STEEL.filling(0.4)],
    build,
};

fn build(kit: &mut Kit) {
    let length = kit.size.x;
    let half = kit.size.z.clamp(0.24 * length, 0.42 * length) / 2.0;
    let (width, tail) = (kit.size.y.min(0.7 * length), length * kit.between(0.45, 0.58));
    let (jaw, gap, waist) = (length - tail, half * kit.between(0.7, 0.82), width.min(0.24 * length));
    for (name, side, color) in [("base", -1.0, kit.color), ("lever", 1.0, kit.light_color)] {
        let handed = |outline: &[[f64; 2]]| outline.iter().map(|&[x, z]| [x, half + side * z]).collect::<Vec<_>>();
        let front = handed(&[[0.0, 0.0001], [jaw, 0.0001], [jaw, 0.35 * half], [0.55 * jaw, half], [0.0, half]]);
        let back = handed(&[[0.0, 0.0001], [0.0, half], [-tail, half], [-tail, gap]]);
        kit.part(name, [profile(&front, width), profile(&back, waist)], color);
        if side < 0.0 {
            let coil = |hand: f64| {
                rod([0.0, hand * (width / 2.0 + 0.0002), half], [0.0, hand * (width / 2.0 + 0.002), half], 0.5 * half)
            };
            kit.trim([-1.0, 1.0].map(coil), BRIGHT_METAL);
        }
    }
    let tails_meet = 2.0 * (gap / tail).atan().to_degrees();
    kit.hinge(BASE, [0.0, 0.0, half], -Vector3::y(), [0.85 * tails_meet, 0.98 * tails_meet]);
}
