//! A case with up to four drawers, above or beside each other.

use super::prelude::*;

const CLEARANCE: f64 = 0.0015;
const LOWEST_ROW: f64 = 0.04;
const NARROWEST_COLUMN: f64 = 0.09;

pub(in crate::generators) const DESIGN: Design = Design {
    name: "drawer",
    smallest: [0.09, 0.08, 0.05],
    largest: [0.32, 0.36, 0.28],
    stocks: &[CARD, PLASTIC, WOOD, TINPLATE],
    build,
};

fn build(kit: &mut Kit) {
    let ([depth, width, height], wall) = (kit.size.into(), kit.wall);
    let rows = if kit.extra(0.8) { kit.up_to(((height / LOWEST_ROW) as usize).min(4)) } else { 1 };
    let columns = if rows <= 2 && width > 2.0 * NARROWEST_COLUMN && kit.extra(0.3) { 2 } else { 1 };
    // A drawer is never much taller than it is wide or deep.
    let case = centered(depth, width, [0.0, height.min(rows as f64 * 0.9 * depth.min(width))]);
    kit.part("base", shell(case, wall, &[Bottom, Top, Left, Right, Back]), kit.color);
    fill(kit, case, rows, columns);
}

/// Adds shelves to the base, which must be the last part, and drawers between them. `case` includes its walls.
pub fn fill(kit: &mut Kit, case: Bounds, rows: usize, columns: usize) {
    let (Bounds { min, max }, wall) = (case, kit.wall);
    let (across, up) = ((case.size().y - wall) / columns as f64, (case.size().z - wall) / rows as f64);
    let shelf = |z: f64| block([min.x + wall, min.y + wall, z], [max.x, max.y - wall, z + wall]);
    kit.trim((1..rows).map(|row| shelf(min.z + row as f64 * up)), kit.color);
    let (handle, front) = (Handle::draw(kit, across - wall, up - wall), wall * kit.between(1.0, 2.0));
    let cut_down = kit.between(-0.3, 0.35).max(0.0);
    for index in 0..rows * columns {
        let (y, z) = (min.y + (index % columns) as f64 * across, min.z + (index / columns) as f64 * up);
        let margin = wall + CLEARANCE;
        let slot =
            Bounds::new([min.x + margin, y + margin, z + margin], [max.x, y + across - CLEARANCE, z + up - CLEARANCE]);
        let inside = Bounds::new(slot.min, slot.max - Vector3::new(front, 0.0, slot.size().z * cut_down));
        let body = [shell(slot, front, &[Front]), shell(inside, wall, &[Bottom, Left, Right, Back])].concat();
        let name = if rows * columns == 1 { "drawer".into() } else { format!("drawer_{}", index + 1) };
        kit.part(&name, body, kit.light_color);
        kit.trim(handle.at([max.x, slot.center().y, slot.center().z], Vector3::zeros()), DARK);
        kit.slide(0.85 * slot.size().x);
    }
}
