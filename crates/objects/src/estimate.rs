use std::marker::PhantomData;

use akb_geometry::{Moments, Object, Shape, Solid, Transform};
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, UnitVector3, Vector3};

use crate::{JointKind, Model, PartPhysics};

/// What is known of one object at one moment, in the frame `F`.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate<F> {
    pub category: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// Whether it is good enough to act on.
    pub confident: bool,
    /// The base comes first.
    pub parts: Vec<PartEstimate>,
    /// Each comes after the joint that moves its parent.
    pub joints: Vec<JointEstimate>,
    pub frame: PhantomData<F>,
}

/// A rigid part, as an oriented box without its handles.
#[derive(Clone, Debug, PartialEq)]
pub struct PartEstimate {
    pub name: String,
    /// Of the box's centre. With the joints closed, its axes would be those of the `Object` frame.
    pub pose: Isometry3<f64>,
    pub size: Vector3<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JointEstimate {
    pub kind: JointKind,
    pub parent: usize,
    pub child: usize,
    /// Moving along it, or a right-handed turn about it, opens the joint.
    pub axis: UnitVector3<f64>,
    /// The middle of a hinge, or the centre of a sliding part when it is closed.
    pub point: Point3<f64>,
    /// From closed.
    pub opening: f64,
}

impl<F> Estimate<F> {
    /// The estimate that perfect perception would give, of a model whose joints open upwards from zero.
    pub fn from_model(model: &Model, pose: &Transform<Object, F>, openings: &[f64]) -> Self {
        let motions = model.part_motions(openings);
        let parts = model.parts.iter().zip(&motions).map(|(part, motion)| PartEstimate {
            name: part.name.clone(),
            pose: motion * Translation3::from(part.bounds.center()),
            size: part.bounds.size(),
        });
        let joints = model.joints.iter().zip(model.with_mimics(openings)).map(|(joint, opening)| JointEstimate {
            kind: joint.kind,
            parent: joint.parent,
            child: joint.child,
            axis: motions[joint.parent] * joint.axis,
            point: motions[joint.parent] * joint.point,
            opening,
        });
        let (parts, joints, category) = (parts.collect(), joints.collect(), model.category.clone());
        Estimate { category, confidence: 1.0, confident: true, parts, joints, frame: PhantomData }.transformed(pose)
    }

    /// Of the whole object's mass, with each part's at the centre of its box.
    pub fn mass_moments(&self, physics: &[PartPhysics]) -> Moments {
        let about_center = |own: &PartPhysics| Moments::new(own.mass, &Point3::origin(), &own.spread());
        self.parts.iter().zip(physics).map(|(part, own)| about_center(own).moved(&part.pose)).sum()
    }

    /// The joint that moves a part.
    pub fn joint_of(&self, part: usize) -> Option<&JointEstimate> {
        self.joints.iter().find(|joint| joint.child == part)
    }

    /// For each part, the motion from where it is to where it would be with all joints closed.
    pub fn closing_motions(&self) -> Vec<Isometry3<f64>> {
        let mut motions = vec![Isometry3::identity(); self.parts.len()];
        for joint in &self.joints {
            motions[joint.child] = motions[joint.parent] * joint.motion(-joint.opening);
        }
        motions
    }

    /// Whether a joint's child looks the same at any opening: a cap, a knob or a wheel.
    pub fn is_round(&self, joint: &JointEstimate) -> bool {
        let child = &self.parts[joint.child];
        let along = child.pose.inverse_transform_vector(&joint.axis).iamax();
        let [a, b] = [1, 2].map(|step| child.size[(along + step) % 3]);
        let eccentricity = (child.pose.translation.vector - joint.point.coords).cross(&joint.axis).norm();
        joint.kind.turns() && a.min(b) > 0.88 * a.max(b) && eccentricity < 0.08 * a
    }

    pub fn transformed<To>(&self, transform: &Transform<F, To>) -> Estimate<To> {
        let motion = transform.isometry;
        let (mut parts, mut joints) = (self.parts.clone(), self.joints.clone());
        for part in &mut parts {
            part.pose = motion * part.pose;
        }
        for joint in &mut joints {
            (joint.axis, joint.point) = (motion * joint.axis, motion * joint.point);
        }
        let Self { confidence, confident, .. } = *self;
        Estimate { category: self.category.clone(), confidence, confident, parts, joints, frame: PhantomData }
    }
}

impl PartEstimate {
    /// Names the same box by those of its axes that are nearest to `wanted`.
    pub fn relabel_axes(&mut self, wanted: &UnitQuaternion<f64>) {
        let near = (self.pose.rotation.inverse() * wanted).to_rotation_matrix().into_inner();
        let snap = |direction: Vector3<f64>| Vector3::ith(direction.iamax(), direction[direction.iamax()].signum());
        let z = snap(near.column(2).into());
        let x = snap(near.column(0) - z * z.dot(&near.column(0)));
        self.pose.rotation *= UnitQuaternion::from_basis_unchecked(&[x, z.cross(&x), z]);
        self.size = Vector3::from([x, z.cross(&x), z].map(|axis| axis.abs().dot(&self.size)));
    }

    pub fn solid(&self) -> Solid {
        Solid { pose: self.pose, shape: Shape::Cuboid { half_extents: self.size / 2.0 } }
    }
}

impl JointEstimate {
    /// The child's motion when the joint opens by a further `change`.
    pub fn motion(&self, change: f64) -> Isometry3<f64> {
        self.kind.motion(&self.axis, &self.point, change)
    }

    pub fn opening_text(&self) -> String {
        self.kind.position_text(self.opening)
    }
}
