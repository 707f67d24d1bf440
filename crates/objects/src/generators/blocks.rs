//! The shapes that all families are made of. Each solid is convex, so it collides as it looks.

use std::f64::consts::{FRAC_PI_2, TAU};

use akb_geometry::{Bounds, Mesh, Shape, Solid};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

/// The number of sides of a circle.
const FACETS: usize = 20;

/// A level, convex outline that runs counter-clockwise.
pub type Ring = Vec<Point3<f64>>;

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

/// Bounds that are centred on the z axis.
pub fn centered(depth: f64, width: f64, [bottom, top]: [f64; 2]) -> Bounds {
    Bounds::new([-depth / 2.0, -width / 2.0, bottom], [depth / 2.0, width / 2.0, top])
}

pub fn block(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::between(min, max)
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
        slab(panel, 0.0)
    };
    sides.iter().map(|&side| cut(side)).collect()
}

pub fn ellipse([x, y, z]: [f64; 3], along_x: f64, along_y: f64) -> Ring {
    let angles = (0..FACETS).map(|facet| TAU * facet as f64 / FACETS as f64);
    angles.map(|angle| Point3::new(x + along_x * angle.cos(), y + along_y * angle.sin(), z)).collect()
}

/// About the z axis.
pub fn circle(radius: f64, z: f64) -> Ring {
    ellipse([0.0, 0.0, z], radius, radius)
}

/// The plan of `bounds` at the height `z`, with its corners rounded.
pub fn rounded(bounds: Bounds, radius: f64, z: f64) -> Ring {
    let (center, half) = (bounds.center(), bounds.size().xy() / 2.0);
    let radius = radius.min(0.9 * half.min());
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().zip(0..);
    let arcs = corners.flat_map(|([right, up], quarter)| {
        (0..4).map(move |step| {
            let (sin, cos) = (FRAC_PI_2 * (f64::from(quarter) + f64::from(step) / 3.0)).sin_cos();
            let (x, y) = (right * (half.x - radius) + radius * cos, up * (half.y - radius) + radius * sin);
            Point3::new(center.x + x, center.y + y, z)
        })
    });
    arcs.collect()
}

/// A ring with its sides moved inwards by `margin`, which must be less than the radius of its corners, and up by `rise`.
pub fn inset(ring: &Ring, margin: f64, rise: f64) -> Ring {
    let inward =
        |side: usize| Vector3::z().cross(&(ring[(side + 1) % ring.len()] - ring[side % ring.len()])).normalize();
    let corner = |index: usize| {
        let (before, after) = (inward(index + ring.len() - 1), inward(index));
        ring[index] + (before + after) * margin / (1.0 + before.dot(&after)) + Vector3::z() * rise
    };
    (0..ring.len()).map(corner).collect()
}

/// The solid through rings that make a convex shape.
pub fn loft(rings: &[Ring]) -> Solid {
    Solid::convex(Mesh::loft(rings))
}

/// The wall inside two rings.
pub fn tube(bottom: &Ring, top: &Ring, wall: f64) -> Vec<Solid> {
    let ends = [bottom, top].map(|outer| (outer, inset(outer, wall, 0.0)));
    let stave = |here: usize| {
        let next = (here + 1) % bottom.len();
        loft(&ends.each_ref().map(|(outer, inner)| vec![outer[here], outer[next], inner[next], inner[here]]))
    };
    (0..bottom.len()).map(stave).collect()
}

/// A floor under the first ring, and a wall through all of them. Rings that descend give a lid.
pub fn vessel(rings: &[Ring], wall: f64) -> Vec<Solid> {
    let underside = inset(&rings[0], 0.0, wall.copysign(rings[0][0].z - rings[1][0].z));
    let walls = rings.array_windows().flat_map(|[one, next]| tube(one, next, wall));
    std::iter::once(loft(&[underside, rings[0].clone()])).chain(walls).collect()
}

/// A block whose upright edges are rounded.
pub fn slab(bounds: Bounds, radius: f64) -> Solid {
    if radius == 0.0 {
        return Solid::between(bounds.min.coords, bounds.max.coords);
    }
    loft(&[bounds.min.z, bounds.max.z].map(|z| rounded(bounds, radius, z)))
}

/// A ring made solid up to `height` above it, with a bevel around its top.
pub fn cushion(ring: &Ring, height: f64, bevel: f64) -> Solid {
    loft(&[ring.clone(), inset(ring, 0.0, height - bevel.min(0.7 * height)), inset(ring, bevel, height)])
}

/// Four walls inside `bounds`, closed at the bottom or the top. A radius that is not zero must exceed the wall.
pub fn tray(bounds: Bounds, wall: f64, radius: f64, closed: Side) -> Vec<Solid> {
    if radius == 0.0 {
        return shell(bounds, wall, &[closed, Side::Back, Side::Front, Side::Left, Side::Right]);
    }
    let (low, high) = (bounds.min.z, bounds.max.z);
    let heights = if closed == Side::Bottom { [low + wall, high] } else { [high - wall, low] };
    vessel(&heights.map(|z| rounded(bounds, radius, z)), wall)
}

/// A convex outline in x and y, between two heights.
pub fn plate(outline: &[[f64; 2]], heights: [f64; 2]) -> Solid {
    loft(&heights.map(|z| outline.iter().map(|&[x, y]| Point3::new(x, y, z)).collect()))
}

/// A convex outline in x and z, as wide as `width` about y = 0.
pub fn profile(outline: &[[f64; 2]], width: f64) -> Solid {
    loft(&[-width / 2.0, width / 2.0].map(|y| outline.iter().map(|&[x, z]| Point3::new(x, y, z)).collect()))
}

pub fn rod(from: [f64; 3], to: [f64; 3], radius: f64) -> Solid {
    let (from, to) = (Point3::from(from), Point3::from(to));
    let turn = UnitQuaternion::rotation_between(&Vector3::z(), &(to - from)).unwrap_or_default();
    Solid {
        pose: Isometry3::from_parts(nalgebra::center(&from, &to).into(), turn),
        shape: Shape::Cylinder { radius, half_length: (to - from).norm() / 2.0 },
    }
}

/// Rods from point to point.
pub fn wire(points: &[[f64; 3]], radius: f64) -> Vec<Solid> {
    points.array_windows().map(|&[from, to]| rod(from, to, radius)).collect()
}

pub fn moved(solids: Vec<Solid>, motion: Isometry3<f64>) -> impl Iterator<Item = Solid> {
    solids.into_iter().map(move |solid| solid.moved(&motion))
}
