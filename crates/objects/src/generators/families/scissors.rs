//! Two blades in two layers, each with a bow for the fingers, lying flat.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "scissors",
    smallest: [0.13, 0.055, 0.009],
    largest: [0.24, 0.09, 0.016],
    stocks: &[PLASTIC, ALUMINIUM, STEEL.filling(0.5)],
    build,
};

fn build(kit: &mut Kit) {
    let (length, height) = (kit.size.x, kit.size.z);
    let (tip, spine) = (length * kit.between(0.44, 0.56), length * kit.between(0.05, 0.075));
    let (heel, band) = (-0.07 * length, length * kit.between(0.025, 0.036));
    let across = (kit.size.y / 4.0).clamp(0.085 * length, 0.11 * length);
    for (name, side) in [("base", -1.0), ("blade", 1.0)] {
        let layer = [height / 2.0 + side * 0.0001, height / 2.0 + side * 0.0026];
        let flat =
            |outline: &[[f64; 2]]| plate(&outline.iter().map(|&[x, y]| [x, side * y]).collect::<Vec<_>>(), layer);
        let along = length * kit.between(0.12, 0.165);
        let bow = ellipse([tip - length + along, -side * (across + 0.0005), 0.0], along, across);
        let neck = tip - length + 1.8 * along;
        let blade = flat(&[
            [heel, -0.5 * spine],
            [tip, -0.001],
            [tip, 0.001],
            [0.45 * tip, 0.7 * spine],
            [0.0, 0.8 * spine],
            [heel, 0.2 * spine],
        ]);
        let shank = flat(&[[heel, -0.5 * spine], [heel, 0.2 * spine], [neck, -0.45 * across], [neck, -1.2 * across]]);
        kit.part(name, [blade, shank], BRIGHT_METAL);
        kit.add(tube(&bow, &inset(&bow, 0.0, height), band), if side < 0.0 { kit.color } else { kit.light_color });
    }
    kit.trim([rod([0.0, 0.0, height / 2.0 + 0.0026], [0.0, 0.0, height / 2.0 + 0.004], 0.3 * spine)], DARK);
    kit.hinge(BASE, [0.0, 0.0, height / 2.0], Vector3::z(), [70.0, 100.0]);
}
