use std::f64::consts::FRAC_PI_2;

use akb_geometry::{Random, Shape, Solid};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

use super::panels::{Side::*, shell};
use super::{Family, Style};
use crate::{Bounds, Joint, JointKind, Model, Part};

const CLEARANCE: f64 = 0.0015;
const LOWEST_ROW: f64 = 0.04;
const NARROWEST_COLUMN: f64 = 0.09;

/// A cabinet with a grid of drawers, of which one moves.
pub fn build(size: Vector3<f64>, max_rows: usize, style: &Style, random: &mut Random) -> Model {
    let (half, wall) = (size / 2.0, style.wall);
    let rows = random.random_range(1..=((size.z / LOWEST_ROW) as usize).min(max_rows).max(1));
    let columns = if rows > 1 && size.y > 2.0 * NARROWEST_COLUMN && random.random_bool(0.25) { 2 } else { 1 };
    // A single drawer is never much taller than it is wide or deep.
    let height = size.z.min(rows as f64 * 0.9 * size.x.min(size.y));
    let cabinet = Bounds::new([-half.x, -half.y, 0.0], [half.x, half.y, height]);
    let mut cabinet_solids = shell(cabinet, wall, &[Bottom, Top, Left, Right, Back]);

    let (pitch_y, pitch_z) = ((size.y - wall) / columns as f64, (height - wall) / rows as f64);
    for row in 1..rows {
        let z = row as f64 * pitch_z;
        cabinet_solids.push(Solid::between([wall - half.x, wall - half.y, z], [half.x, half.y - wall, z + wall]));
    }
    let mut slots: Vec<Bounds> = (0..rows * columns)
        .map(|slot| {
            let (y, z) = ((slot % columns) as f64 * pitch_y - half.y, (slot / columns) as f64 * pitch_z);
            let margin = wall + CLEARANCE;
            Bounds::new(
                [margin - half.x, y + margin, z + margin],
                [half.x, y + pitch_y - CLEARANCE, z + pitch_z - CLEARANCE],
            )
        })
        .collect();
    let slot = slots.swap_remove(random.random_range(0..slots.len()));
    let handle = Handle::draw(&slot, random);
    for closed in &slots {
        cabinet_solids.extend(shell(*closed, wall, &[Front]).into_iter().chain(handle.on(closed)));
    }

    let front = wall * random.random_range(1.0..2.0);
    let mut tray = slot;
    tray.max.x -= front;
    tray.max.z -= slot.size().z * random.random_range(-0.3..0.35f64).max(0.0);
    let mut drawer_solids = shell(slot, front, &[Front]);
    drawer_solids.extend(shell(tray, wall, &[Bottom, Left, Right, Back]).into_iter().chain(handle.on(&slot)));

    let base = Part::new("base", cabinet_solids, cabinet, style.base_color, style.material);
    let drawer = Part::new("drawer", drawer_solids, slot, style.moving_color, style.material);
    let weight = drawer.physics.mass * 9.81;
    let slide = Joint {
        kind: JointKind::Prismatic,
        parent: 0,
        child: 1,
        axis: Vector3::x_axis(),
        point: slot.center(),
        limits: [0.0, 0.85 * slot.size().x],
        friction: weight * random.random_range(0.15..0.35),
        damping: weight * random.random_range(0.1..0.6),
    };
    Model { category: Family::Drawer.name().into(), parts: vec![base, drawer], joints: vec![slide] }
}

enum Handle {
    None,
    Knob { radius: f64, reach: f64 },
    Bar { width: f64, reach: f64 },
}

impl Handle {
    fn draw(slot: &Bounds, random: &mut Random) -> Self {
        let reach = random.random_range(0.01..0.022);
        match random.random_range(0..3) {
            0 => Self::None,
            1 => Self::Knob { radius: random.random_range(0.005..0.012f64).min(slot.size().z / 3.0), reach },
            _ => Self::Bar { width: slot.size().y * random.random_range(0.25..0.6), reach },
        }
    }

    /// Its solids, in the middle of the front of `slot`.
    fn on(&self, slot: &Bounds) -> Vec<Solid> {
        let (x, y, z) = (slot.max.x, slot.center().y, slot.center().z);
        match *self {
            Self::None => Vec::new(),
            Self::Knob { radius, reach } => vec![Solid {
                pose: Isometry3::new(Vector3::new(x + reach / 2.0, y, z), Vector3::y() * FRAC_PI_2),
                shape: Shape::Cylinder { radius, half_length: reach / 2.0 },
            }],
            Self::Bar { width, reach } => {
                let bar = Bounds::new([x, y - width / 2.0, z - 0.004], [x + reach, y + width / 2.0, z + 0.004]);
                shell(bar, 0.005, &[Front, Left, Right])
            }
        }
    }
}
