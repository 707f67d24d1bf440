//! The size and place of one primitive on a scan, of which a lid or a handle may stick out.

use akb_geometry::{Bounds, minimize};
use nalgebra::{DVector, Isometry3, Point3, UnitQuaternion, Vector3};

use super::{Alignment, Primitive, PrimitiveKind, Sample};

/// As shares of the diagonal: how far from the primitive a point stops counting, in the search and in the last round.
const WIDE: f64 = 0.025;
const NARROW: f64 = 0.008;
/// Each side of the bounds is tried at so many places further in.
const TRIMS: u32 = 10;
/// A larger primitive is better only if the scan covers this share of what is added to its surface.
const MIN_COVER: f64 = 0.4;

/// With its axes near those of `turn`. Also gives its merit: the share of the scan's `area` that it explains, less a
/// price for its own area.
pub fn fit(samples: &[Sample], area: f64, kind: PrimitiveKind, turn: &UnitQuaternion<f64>) -> (Alignment, f64) {
    let mut bounds = Bounds::around(samples.iter().map(|(point, _)| turn.inverse() * point));
    let scale = bounds.size().norm();
    let sized = |size: Vector3<f64>| Primitive::new(kind, size.map(|side| side.clamp(0.002 * scale, 1.2 * scale)));
    let filling = |bounds: &Bounds| {
        let foot = Point3::new(bounds.center().x, bounds.center().y, bounds.min.z);
        Alignment { primitive: sized(bounds.size()), pose: Isometry3::from_parts((turn * foot).into(), *turn) }
    };
    let merit = |tried: &Alignment, reach: f64| {
        let near = facing_alike(samples, tried, scale).map(|(_, distance)| 1.0 / (1.0 + (distance / reach).powi(2)));
        near.sum::<f64>() / samples.len() as f64 - MIN_COVER * tried.primitive.area() / area
    };
    for side in (0..6).rev().chain(0..6).filter(|_| matches!(kind, PrimitiveKind::Box | PrimitiveKind::Cylinder)) {
        let trimmed = |step: u32| {
            let (mut ends, axis) = ([bounds.min, bounds.max], side / 2);
            ends[side % 2][axis] +=
                (ends[1 - side % 2][axis] - ends[side % 2][axis]) * 0.8 * f64::from(step) / f64::from(TRIMS);
            Bounds::new(ends[0], ends[1])
        };
        let rated = (0..=TRIMS).map(trimmed).map(|bounds| (merit(&filling(&bounds), WIDE), bounds));
        bounds = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(bounds, |best| best.1);
    }
    // A prism keeps the axes that its faces' normals gave, which what sticks out cannot pull askew.
    let (mut found, tilt) = (filling(&bounds), f64::from(kind.is_round()));
    for reach in [WIDE, WIDE, NARROW] {
        let points: Vec<_> = facing_alike(samples, &found, scale).map(|(point, _)| point).collect();
        let changed = |state: &DVector<f64>| Alignment {
            primitive: sized(found.primitive.size + state.fixed_rows::<3>(3) * scale),
            pose: found.pose
                * Isometry3::new(state.fixed_rows::<3>(0) * scale, Vector3::new(state[6], state[7], 0.0) * tilt),
        };
        found = changed(&minimize(DVector::zeros(8), 5, |state, out| {
            let Alignment { primitive, pose } = changed(state);
            let (distance, to_primitive) = (primitive.distances(), pose.inverse());
            let distances = points.iter().map(|point| distance(&(to_primitive * point)) / scale);
            out.extend(distances.map(|distance| distance / (distance * distance + reach * reach).sqrt()));
            // A side that nothing lies on stays where it is.
            out.extend(state.iter().map(|change| 20.0 * change));
        }));
    }
    (found, merit(&found, NARROW))
}

/// The points whose normals are about those of the primitive, each with its distance as a share of `scale`. The inner
/// side of a wall is not among them.
pub fn facing_alike<'a>(
    samples: &'a [Sample],
    tried: &Alignment,
    scale: f64,
) -> impl Iterator<Item = (Point3<f64>, f64)> + use<'a> {
    let (distance, to_primitive, step) = (tried.primitive.distances(), tried.pose.inverse(), 1e-4 * scale);
    samples.iter().filter_map(move |(point, normal)| {
        let [here, beyond] = [*point, point + normal * step].map(|point| distance(&(to_primitive * point)));
        (beyond - here > 0.8 * step).then_some((*point, here / scale))
    })
}
