//! Two jaws with bowed handles, crossed at a round joint, lying flat.

use super::prelude::*;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "pliers",
    smallest: [0.13, 0.042, 0.01],
    largest: [0.23, 0.062, 0.017],
    stocks: &[PLASTIC, ALUMINIUM, STEEL.filling(0.7)],
    build,
};

fn build(kit: &mut Kit) {
    let [length, width, height] = kit.size.into();
    let (hub, tip, middle) = (length * kit.between(0.06, 0.075), length * kit.between(0.2, 0.36), height / 2.0);
    let (nose, root) = (hub * kit.between(0.15, 0.6), hub + 0.0004);
    let grip = -root - middle;
    for (name, side) in [("base", -1.0), ("lever", 1.0)] {
        let layer = [middle + side * 0.0001, middle + side * 0.8 * middle];
        let handed = |outline: [[f64; 2]; 4]| outline.map(|[x, y]| [x, side * y]);
        let jaw =
            plate(&handed([[root, 0.0001], [tip, 0.0001], [tip, nose], [root, hub]]), [0.2 * middle, 1.8 * middle]);
        let cheek = plate(&handed([[0.0, hub], [root, 0.0001], [root, hub], [0.5 * root, 1.05 * hub]]), layer);
        let shank = plate(
            &handed([[0.0, -0.8 * hub], [-0.8 * hub, -0.001], [grip, -0.3 * middle], [grip, -1.8 * middle]]),
            layer,
        );
        kit.part(name, [rod([0.0, 0.0, layer[0]], [0.0, 0.0, layer[1]], hub), jaw, cheek, shank], [120, 124, 132]);
        let bow = [[0.0, 0.0], [0.2, 0.6], [0.45, 0.95], [0.72, 1.0], [1.0, 0.8]].map(|[along, out]| {
            [grip + along * (tip - length - grip), -side * (middle + 0.0005 + out * (width / 2.0 - height)), middle]
        });
        kit.add(wire(&bow, middle), if side < 0.0 { kit.color } else { kit.light_color });
    }
    kit.hinge(BASE, [0.0, 0.0, middle], Vector3::z(), [30.0, 42.0]);
}
