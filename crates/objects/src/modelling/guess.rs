//! First drafts of a joint, from the shapes that it joins.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use akb_geometry::Bounds;
use nalgebra::{Point3, UnitVector3, Vector3};

use super::spread::Spread;
use super::{Line, Placed, PrimitiveKind, Side, Sweep, realign, turned_to};
use crate::{Joint, JointKind, Thread};

/// That of a drinks bottle, in metres a turn.
const PITCH: f64 = 0.003;
/// As shares of the child's diagonal.
const SEAM_WIDTH: f64 = 0.002;
const PLAY: f64 = 0.02;

/// A part and the one that carries it, in the `Object` frame. Their joint is at zero as they lie.
pub struct Pair {
    pub parent: Placed,
    pub child: Placed,
}

impl Pair {
    pub fn guess(&self, kind: JointKind) -> Joint {
        let (middle, away) =
            (self.child.bounds().center(), self.child.bounds().center() - self.parent.bounds().center());
        let joint = |axis: Vector3<f64>, point| Joint::new("", kind, [0, 1], UnitVector3::new_normalize(axis), point);
        match kind {
            JointKind::Fixed => joint(Vector3::z(), middle),
            JointKind::Revolute => self.along(joint(Vector3::z(), middle), self.hinge()),
            JointKind::Prismatic => {
                let rating = |axis: &Vector3<f64>| {
                    let [back, out] = self.stops(&joint(*axis, middle)).map(|stop| f64::from(stop.is_some()));
                    back - 4.0 * out + axis.dot(&away.try_normalize(0.0).unwrap_or_default()) + 0.1 * axis.x
                };
                let ways = (0..3).flat_map(|axis| [1.0, -1.0].map(|sign| Vector3::ith(axis, sign)));
                let best = ways.map(|axis| (rating(&axis), axis)).max_by(|a, b| a.0.total_cmp(&b.0));
                self.with_limits(joint(best.map_or(Vector3::x(), |best| best.1), middle))
            }
            JointKind::Screw => {
                let out = Vector3::ith(away.iamax(), away[away.iamax()].signum());
                let round = realign(&self.child, PrimitiveKind::Cylinder, &turned_to(Side::Bottom, &-out));
                let point = round.pose * Point3::new(0.0, 0.0, round.primitive.size.z / 2.0);
                let screw = joint(squared(round.pose * Vector3::z(), 2.0), point);
                Joint { limits: [0.0, 2.0 * TAU], thread: Some(typical_thread()), ..screw }
            }
        }
    }

    /// With its axis on the line, and with the limits that it has there.
    pub fn along(&self, joint: Joint, [from, to]: Line) -> Joint {
        let Some(way) = (to - from).try_normalize(0.0) else { return joint };
        let axis = UnitVector3::new_normalize(squared(way, 0.7) * way.dot(&joint.axis).signum());
        let middle = nalgebra::center(&from, &to);
        let point = middle + axis.scale(axis.dot(&(self.child.bounds().center() - middle)));
        self.with_limits(Joint { axis, point, ..joint })
    }

    /// Closed where the child comes to rest nearest to the parent, and opening upwards from there.
    pub fn with_limits(&self, joint: Joint) -> Joint {
        if !matches!(joint.kind, JointKind::Revolute | JointKind::Prismatic) {
            return joint;
        }
        let (child, parent) = (self.child.bounds(), self.parent.bounds());
        let gap = |position: f64| (joint.motion(position) * child.center() - parent.center()).norm();
        let (sign, stops) = match self.stops(&joint) {
            [back, Some(on)] if back.is_none_or(|back| gap(on) < gap(back)) => {
                (-1.0, [Some(-on), back.map(|back| -back)])
            }
            stops => (1.0, stops),
        };
        let (range, unblocked, play) = match joint.kind.turns() {
            true => (PI, -FRAC_PI_2, 2.0 * PLAY),
            false => (0.8 * child.size().dot(&joint.axis.abs()), 0.0, PLAY * child.size().norm()),
        };
        let closed = Some(stops[0].unwrap_or(unblocked)).filter(|closed| *closed < -play).unwrap_or(0.0);
        let open = stops[1].unwrap_or(f64::MAX).min(closed + range).max(0.0);
        Joint { axis: UnitVector3::new_unchecked(joint.axis.scale(sign)), limits: [closed, open], closed, ..joint }
    }

    fn stops(&self, joint: &Joint) -> [Option<f64>; 2] {
        let reach = if joint.kind.turns() {
            1.6 * PI
        } else {
            self.child.bounds().size().norm() + self.parent.bounds().size().norm()
        };
        Sweep::of(joint, std::slice::from_ref(&self.child), std::slice::from_ref(&self.parent), [-reach, reach]).stops
    }

    /// The line along which the two touch, if it is one.
    pub fn seam_line(&self) -> Option<Line> {
        let seam = Spread::of(&self.seam());
        (seam.reaches[0] > 4.0 * seam.reaches[1]).then(|| principal_line(&seam, 0))
    }

    fn hinge(&self) -> Line {
        self.seam_line().unwrap_or_else(|| {
            let points = self.seam();
            let seam = Spread::of(&points);
            if seam.reaches[0] < 0.12 * self.child.bounds().size().norm() {
                // A pivot, as of scissors.
                return principal_line(&seam, 2);
            }
            // A closed lid touches all round. Its hinge is at the back, and a door's is at the side.
            let is_door = seam.axes[2].iamax() == 0;
            let (across, along) = if is_door { (1, Vector3::z()) } else { (0, Vector3::y()) };
            let mut point = seam.middle;
            point[across] = Bounds::around(points).min[across];
            [point - along, point + along]
        })
    }

    /// The child's points that are nearest to the parent.
    fn seam(&self) -> Vec<Point3<f64>> {
        let mut near: Vec<_> =
            self.child.samples(usize::MAX).map(|(point, _)| (self.parent.distance(&point), point)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let reach = near[30].0 + SEAM_WIDTH * self.child.bounds().size().norm();
        near.iter().take_while(|one| one.0 <= reach).map(|one| one.1).collect()
    }
}

/// Not yet named.
pub fn typical_thread() -> Thread {
    Thread { lead: PITCH / TAU, link_name: String::new(), joint_name: String::new() }
}

fn principal_line(spread: &Spread, axis: usize) -> Line {
    [-1.0, 1.0].map(|end| spread.middle + squared(spread.axes[axis], 1.0) * end)
}

/// A unit vector, or the object's axis that is within so many degrees of it.
pub fn squared(way: Vector3<f64>, degrees: f64) -> Vector3<f64> {
    let axis = way.iamax();
    if way[axis].abs() > degrees.to_radians().cos() { Vector3::ith(axis, way[axis].signum()) } else { way }
}
