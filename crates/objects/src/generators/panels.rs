use akb_geometry::Solid;

use crate::Bounds;

/// One side of a box.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Back,
    Front,
    Left,
    Right,
    Bottom,
    Top,
}

/// Walls on the inside of `bounds`, on the given sides. Earlier walls run the full length, so none overlap.
pub fn shell(mut bounds: Bounds, wall: f64, sides: &[Side]) -> Vec<Solid> {
    let mut cut = |side: Side| {
        let (axis, mut panel) = (side as usize / 2, bounds);
        if (side as usize).is_multiple_of(2) {
            bounds.min[axis] += wall;
            panel.max[axis] = bounds.min[axis];
        } else {
            bounds.max[axis] -= wall;
            panel.min[axis] = bounds.max[axis];
        }
        Solid::between(panel.min.coords, panel.max.coords)
    };
    sides.iter().map(|&side| cut(side)).collect()
}
