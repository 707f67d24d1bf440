use std::path::PathBuf;
use std::sync::Arc;

use akb_files::Element;
use akb_geometry::{Bounds, Moments, Solid};
use nalgebra::Isometry3;

use crate::{Joint, JointKind, MassSource, Part, Piece};

/// An articulated object. All geometry is in the root's frame, with every joint at zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub name: String,
    pub category: String,
    /// The root comes first.
    pub parts: Vec<Part>,
    /// Joint n moves part n + 1, and its parent is an earlier part.
    pub joints: Vec<Joint>,
    pub source: Option<Arc<Source>>,
}

/// The URDF that a model was read from, with all that the model itself does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub document: Element,
    pub folder: PathBuf,
}

impl Model {
    /// One part, whose `mass` stands where a volume would.
    pub fn rigid(name: &str, solids: Vec<Solid>, mass: &Moments, friction: f64) -> Self {
        let pieces = solids.into_iter().map(|solid| Piece::new(solid, Some([190, 90, 70]))).collect();
        let mut part = Part::new("base", pieces, Vec::new(), mass.center());
        part.physics.friction = friction;
        part.set_mass(mass, mass.volume, MassSource::Stated);
        Self { name: name.into(), category: "rigid".into(), parts: vec![part], joints: Vec::new(), source: None }
    }

    /// How each part has moved, given a position for each joint. Those given for mimics are not used.
    pub fn part_motions(&self, positions: &[f64]) -> Vec<Isometry3<f64>> {
        let mut motions = vec![Isometry3::identity(); self.parts.len()];
        for (joint, position) in self.joints.iter().zip(self.with_mimics(positions)) {
            motions[joint.child] = motions[joint.parent] * joint.motion(position);
        }
        motions
    }

    /// The positions, with those of mimics set from their leaders'.
    pub fn with_mimics(&self, positions: &[f64]) -> Vec<f64> {
        let position = |(joint, &own): (&Joint, &f64)| {
            joint.mimic.map_or(own, |mimic| mimic.multiplier * positions[mimic.leader] + mimic.offset)
        };
        self.joints.iter().zip(positions).map(position).collect()
    }

    /// The positions with every joint at `share` of the way from closed to open.
    pub fn opened(&self, share: f64) -> Vec<f64> {
        self.with_mimics(&self.joints.iter().map(|joint| joint.opened(share)).collect::<Vec<_>>())
    }

    /// Of the parts that have a shape.
    pub fn bounds(&self) -> Bounds {
        Bounds::enclosing(self.parts.iter().filter(|part| !part.pieces().is_empty()).map(|part| part.bounds))
    }

    /// The link frame of a part.
    pub fn frame(&self, part: usize) -> Isometry3<f64> {
        part.checked_sub(1).map_or_else(Isometry3::identity, |joint| self.joints[joint].frame())
    }

    pub fn mass(&self) -> f64 {
        self.parts.iter().map(|part| part.physics.mass).sum()
    }

    /// Moves everything within the root's frame.
    pub fn transform(&mut self, motion: &Isometry3<f64>) {
        self.parts.iter_mut().for_each(|part| part.transform(motion));
        for joint in &mut self.joints {
            (joint.axis, joint.point) = (motion * joint.axis, motion * joint.point);
            joint.orientation = motion.rotation * joint.orientation;
        }
    }

    /// Puts the middle of its underside at the origin.
    pub fn stand_on_origin(&mut self) {
        let bounds = self.bounds();
        self.transform(&Isometry3::translation(-bounds.center().x, -bounds.center().y, -bounds.min.z));
    }

    /// About the origin, at the same density. The joints resist in proportion to the weights that they carry.
    pub fn scale(&mut self, factor: f64) {
        self.parts.iter_mut().for_each(|part| part.scale(factor));
        let stretch = |joint: &Joint| if joint.kind == JointKind::Prismatic { factor } else { 1.0 };
        let stretches: Vec<_> = self.joints.iter().map(stretch).collect();
        for (joint, &stretch) in self.joints.iter_mut().zip(&stretches) {
            joint.point *= factor;
            (joint.limits, joint.closed) = (joint.limits.map(|limit| limit * stretch), joint.closed * stretch);
            joint.friction *= factor.powi(4) / stretch;
            joint.damping *= factor.powi(4) / stretch;
            if let Some(thread) = &mut joint.thread {
                thread.lead *= factor;
            }
            if let Some(mimic) = &mut joint.mimic {
                mimic.multiplier *= stretch / stretches[mimic.leader];
                mimic.offset *= stretch;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use crate::{Family, generate};

    #[test]
    fn moving_and_scaling_commute_with_opening() {
        let motion = nalgebra::Isometry3::new(Vector3::new(0.1, -0.2, 0.3), Vector3::new(1.0, 0.4, -0.7));
        for (family, number) in Family::ALL.into_iter().flat_map(|family| (0..4).map(move |number| (family, number))) {
            let model = generate(family, number, &family.variety());
            let mut changed = model.clone();
            changed.scale(2.0);
            changed.transform(&motion);
            let [before, after] = [&model, &changed].map(|model| model.part_motions(&model.opened(0.7)));
            for (index, part) in model.parts.iter().enumerate() {
                let wanted = motion * (before[index] * part.center_of_mass * 2.0);
                assert!((after[index] * changed.parts[index].center_of_mass - wanted).norm() < 1e-9);
            }
            assert!((changed.mass() / model.mass() - 8.0).abs() < 1e-9);
        }
    }
}
