//! Any model in the form that the generators give, which is what perception learns from and is measured on.

use akb_geometry::Moments;
use nalgebra::{Isometry3, Vector3};

use crate::{Joint, JointKind, MassSource, Model, Part};

impl Model {
    /// In the `Object` frame, at most `longest` long, without fixed joints, and with the others opening upwards from zero.
    pub fn on_table(mut self, longest: f64) -> Self {
        self.close_at_zero();
        self.merge_rigid_parts();
        let front = self.front();
        self.transform(&Isometry3::rotation(Vector3::z() * -front.y.atan2(front.x)));
        self.parts.iter_mut().for_each(Part::fit_bounds);
        self.stand_on_origin();
        self.scale((longest / self.bounds().size().max()).min(1.0));
        for joint in &mut self.joints {
            let middle = self.parts[joint.child].bounds.center();
            joint.point = if joint.kind.turns() {
                joint.point + joint.axis.scale(joint.axis.dot(&(middle - joint.point)))
            } else {
                middle
            };
        }
        self
    }

    fn close_at_zero(&mut self) {
        let closed = self.opened(0.0);
        let motions = self.part_motions(&closed);
        let signs: Vec<_> = self.joints.iter().map(|joint| (joint.opened(1.0) - joint.closed).signum()).collect();
        self.parts.iter_mut().zip(&motions).for_each(|(part, motion)| part.transform(motion));
        for (index, joint) in self.joints.iter_mut().enumerate() {
            let (motion, sign) = (motions[joint.child], signs[index]);
            joint.limits =
                [0.0, if joint.is_continuous() { f64::INFINITY } else { (joint.opened(1.0) - joint.closed).abs() }];
            (joint.axis, joint.point, joint.closed) = (motion * joint.axis, motion * joint.point, 0.0);
            joint.axis.as_mut_unchecked().scale_mut(sign);
            if let Some(mimic) = &mut joint.mimic {
                (mimic.multiplier, mimic.offset) = (mimic.multiplier * sign * signs[mimic.leader], 0.0);
            }
        }
    }

    /// A part whose joint is fixed joins its parent. So does a link without a shape, whose joint then passes to its child.
    pub fn merge_rigid_parts(&mut self) {
        for index in (0..self.joints.len()).rev() {
            let Joint { kind, parent, child, .. } = self.joints[index];
            let is_frame = self.parts[child].pieces().is_empty();
            if kind != JointKind::Fixed && !is_frame {
                continue;
            }
            let (part, gone) = (self.parts.remove(child), self.joints.remove(index));
            self.parts[parent].absorb(part);
            for joint in &mut self.joints {
                if joint.parent == child && kind != JointKind::Fixed && (kind.turns() || !joint.kind.turns()) {
                    *joint = Joint { child: joint.child, ..gone.clone() };
                }
                joint.parent =
                    if joint.parent == child { parent } else { joint.parent - usize::from(joint.parent > child) };
                joint.child -= usize::from(joint.child > child);
                joint.mimic = joint.mimic.filter(|mimic| mimic.leader != index);
                joint.mimic.iter_mut().for_each(|mimic| mimic.leader -= usize::from(mimic.leader > index));
            }
        }
    }

    /// Along the level axis that is nearest to what its largest moving part suggests.
    fn front(&self) -> Vector3<f64> {
        let size = |joint: &&Joint| self.parts[joint.child].bounds.size().norm().to_bits();
        let Some(joint) = self.joints.iter().max_by_key(size) else { return Vector3::x() };
        let front =
            front(joint.kind, &joint.axis, &(self.parts[joint.child].bounds.center() - joint.point), &Vector3::z());
        let axis = front.xy().iamax();
        Vector3::ith(axis, front[axis].signum())
    }
}

/// A drawer or a door comes out of an object's front, and a lid lifts off it. `arm` runs from the joint to the closed part.
pub fn front(kind: JointKind, axis: &Vector3<f64>, arm: &Vector3<f64>, up: &Vector3<f64>) -> Vector3<f64> {
    let way = if kind.turns() { axis.cross(arm) } else { *axis };
    let is_lid = kind.turns() && way.dot(up).abs() > way.cross(up).norm();
    let level = if is_lid { up.cross(axis) } else { way - up * way.dot(up) };
    level.try_normalize(1e-9).unwrap_or_else(|| up.cross(&Vector3::y()).normalize())
}

impl Part {
    fn absorb(&mut self, other: Self) {
        // A link without a shape is only a frame, unless it is a point mass.
        if other.pieces().is_empty() && (other.mass_source != MassSource::Stated || other.physics.mass <= 0.0) {
            return;
        }
        let both: Moments =
            [&*self, &other].into_iter().filter(|part| part.physics.mass > 0.0).map(Self::mass_moments).sum();
        let is_known = self.mass_source != MassSource::Assumed || self.pieces().is_empty();
        self.set_mass(&both, both.volume, if is_known { other.mass_source } else { MassSource::Assumed });
        (self.visuals, self.collisions) =
            ([self.pieces(), other.pieces()].concat(), [self.colliding_pieces(), other.colliding_pieces()].concat());
        self.fit_bounds();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Family, Variety, generate};

    #[test]
    fn an_object_that_was_stored_open_turned_and_too_large_comes_back() {
        for family in [Family::Box, Family::Drawer, Family::Cabinet, Family::Laptop] {
            let truth = generate(family, 2, &Variety { plain: true, ..family.variety() }).on_table(1.0);
            let mut stored = truth.clone();
            let (range, motion) = (truth.joints[0].limits[1], truth.part_motions(&truth.opened(1.0))[1]);
            stored.parts[1].transform(&motion);
            stored.joints[0] = Joint { axis: -truth.joints[0].axis, closed: range, ..truth.joints[0].clone() };
            stored.transform(&Isometry3::new(Vector3::new(1.0, 2.0, 3.0), Vector3::z() * std::f64::consts::FRAC_PI_2));
            stored.scale(3.0);
            let found = stored.on_table(truth.bounds().size().max());
            assert!((found.parts[1].bounds.max - truth.parts[1].bounds.max).norm() < 1e-9, "{family:?}");
            let [found, truth] =
                [&found, &truth].map(|model| model.part_motions(&model.opened(0.5))[1].to_homogeneous());
            assert!((found - truth).norm() < 1e-9, "{family:?}");
        }
    }

    #[test]
    fn a_point_mass_is_kept_when_its_link_is_merged() {
        let mut part = generate(Family::Box, 0, &Family::Box.variety()).parts.remove(0);
        let (mut ballast, mass) = (part.clone(), part.physics.mass);
        (ballast.visuals, ballast.collisions, ballast.mass_source) = (Vec::new(), Vec::new(), MassSource::Stated);
        part.absorb(ballast);
        assert!((part.physics.mass - 2.0 * mass).abs() < 1e-12);
    }

    #[test]
    fn a_label_becomes_part_of_its_bottle() {
        let mut bottles = (0..).map(|number| generate(Family::Bottle, number, &Family::Bottle.variety()));
        let labelled = bottles.find(|bottle| bottle.parts.len() == 3).unwrap();
        let merged = labelled.clone().on_table(1.0);
        assert!(merged.joints.len() == 1 && (merged.mass() - labelled.mass()).abs() < 1e-12);
    }
}
