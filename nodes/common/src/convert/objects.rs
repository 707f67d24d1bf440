//! Estimates and their physics.

use std::marker::PhantomData;

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate, PartPhysics, PhysicsEstimate};
use anyhow::{Context, Result, bail, ensure};
use nalgebra::{Isometry3, Point3, UnitVector3, Vector3};
use r2r::akbnet_msgs::msg;

use super::{FromMessage, ToMessage};

/// `features` has one entry for each part, or none at all.
pub fn articulated_object<Frame>(id: u32, estimate: &Estimate<Frame>, features: &[Vec<f32>]) -> msg::ArticulatedObject {
    let parts = estimate.parts.iter().enumerate().map(|(index, part)| msg::Part {
        name: part.name.clone(),
        pose: part.pose.to_message(),
        size: part.size.to_message(),
        features: features.get(index).cloned().unwrap_or_default(),
    });
    msg::ArticulatedObject {
        id,
        category: estimate.category.clone(),
        confidence: estimate.confidence as f32,
        confident: estimate.confident,
        parts: parts.collect(),
        joints: estimate.joints.to_message(),
    }
}

pub fn part_features(object: &msg::ArticulatedObject) -> Vec<Vec<f32>> {
    object.parts.iter().map(|part| part.features.clone()).collect()
}

impl FromMessage<msg::ArticulatedObject> for Estimate<Camera> {
    fn from_message(object: &msg::ArticulatedObject) -> Result<Self> {
        let count = object.parts.len();
        ensure!(count > 0, "an object has no parts");
        for &msg::Joint { parent, child, .. } in &object.joints {
            let is_valid = parent != child && (parent.max(child) as usize) < count;
            ensure!(is_valid, "a joint joins parts {parent} and {child} of an object with {count} parts");
        }
        Ok(Self {
            category: object.category.clone(),
            confidence: object.confidence.into(),
            confident: object.confident,
            parts: Vec::from_message(&object.parts)?,
            joints: Vec::from_message(&object.joints)?,
            frame: PhantomData,
        })
    }
}

impl FromMessage<msg::Part> for PartEstimate {
    fn from_message(part: &msg::Part) -> Result<Self> {
        let name = &part.name;
        let size = Vector3::from_message(&part.size).with_context(|| format!("the size of {name}"))?;
        ensure!(size.min() > 0.0, "the size of {name} is not positive");
        let pose = Isometry3::from_message(&part.pose).with_context(|| format!("the pose of {name}"))?;
        Ok(Self { name: name.clone(), pose, size })
    }
}

const JOINT_KINDS: [(JointKind, u8); 4] = [
    (JointKind::Fixed, msg::Joint::FIXED as u8),
    (JointKind::Prismatic, msg::Joint::PRISMATIC as u8),
    (JointKind::Revolute, msg::Joint::REVOLUTE as u8),
    (JointKind::Screw, msg::Joint::SCREW as u8),
];

impl ToMessage<msg::Joint> for JointEstimate {
    fn to_message(&self) -> msg::Joint {
        msg::Joint {
            kind: JOINT_KINDS.iter().find(|(kind, _)| *kind == self.kind).map_or(u8::MAX, |(_, code)| *code),
            parent: self.parent as u32,
            child: self.child as u32,
            axis: self.axis.to_message(),
            point: self.point.to_message(),
            opening: self.opening,
        }
    }
}

impl FromMessage<msg::Joint> for JointEstimate {
    fn from_message(joint: &msg::Joint) -> Result<Self> {
        let Some(&(kind, _)) = JOINT_KINDS.iter().find(|(_, code)| *code == joint.kind) else {
            bail!("{} is not a kind of joint", joint.kind);
        };
        ensure!(joint.opening.is_finite(), "a joint's opening is {}", joint.opening);
        Ok(Self {
            kind,
            parent: joint.parent as usize,
            child: joint.child as usize,
            axis: UnitVector3::from_message(&joint.axis).context("a joint's axis")?,
            point: Point3::from_message(&joint.point).context("a joint's point")?,
            opening: joint.opening,
        })
    }
}

impl ToMessage<msg::PartPhysics> for PartPhysics {
    fn to_message(&self) -> msg::PartPhysics {
        msg::PartPhysics {
            mass: self.mass,
            inertia: self.inertia.to_vec(),
            friction: self.friction,
            ..Default::default()
        }
    }
}

impl FromMessage<msg::PartPhysics> for PartPhysics {
    fn from_message(part: &msg::PartPhysics) -> Result<Self> {
        let (mass, friction, inertia) = (part.mass, part.friction, <[f64; 6]>::try_from(&part.inertia[..])?);
        let is_finite = inertia.iter().chain([&mass, &friction]).all(|value| value.is_finite());
        ensure!(is_finite && mass > 0.0 && friction >= 0.0, "no part has the physics {part:?}");
        Ok(Self { mass, inertia, friction })
    }
}

impl ToMessage<msg::PartPhysics> for PhysicsEstimate {
    fn to_message(&self) -> msg::PartPhysics {
        let [mass_interval, inertia_interval] =
            [self.mass_interval, self.inertia_interval].map(|interval| interval.map(Vec::from).unwrap_or_default());
        let friction_interval = self.friction_interval.into();
        msg::PartPhysics { mass_interval, inertia_interval, friction_interval, ..self.physics.to_message() }
    }
}

impl FromMessage<msg::PartPhysics> for PhysicsEstimate {
    fn from_message(part: &msg::PartPhysics) -> Result<Self> {
        let [mass_interval, inertia_interval, friction_interval] =
            [&part.mass_interval, &part.inertia_interval, &part.friction_interval].map(|ends| ends[..].try_into().ok());
        let friction_interval = friction_interval.unwrap_or([part.friction; 2]);
        Ok(Self { physics: PartPhysics::from_message(part)?, mass_interval, inertia_interval, friction_interval })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lidded_box() -> Estimate<Camera> {
        let part = |name: &str, z| PartEstimate {
            name: name.into(),
            pose: Isometry3::new(Vector3::new(0.1, 0.2, z), Vector3::new(0.3, -0.2, 0.1)),
            size: Vector3::new(0.1, 0.2, 0.3),
        };
        let (kind, axis, point) = (JointKind::Revolute, Vector3::y_axis(), Point3::new(0.0, 0.1, 0.7));
        Estimate {
            category: "box".into(),
            confidence: 0.75,
            confident: true,
            parts: vec![part("base", 0.7), part("lid", 0.6)],
            joints: vec![JointEstimate { kind, parent: 0, child: 1, axis, point, opening: 0.5 }],
            frame: PhantomData,
        }
    }

    #[test]
    fn an_estimate_comes_back_as_it_went() {
        let (sent, features) = (lidded_box(), vec![vec![1.0], vec![2.0]]);
        let message = articulated_object(1, &sent, &features);
        let received = Estimate::from_message(&message).unwrap();
        assert_eq!((&received.joints, received.confidence, part_features(&message)), (&sent.joints, 0.75, features));
        for (received, sent) in received.parts.iter().zip(&sent.parts) {
            assert_eq!((&received.name, received.size), (&sent.name, sent.size));
            assert!((received.pose.to_matrix() - sent.pose.to_matrix()).norm() < 1e-12);
        }
    }

    #[test]
    fn an_impossible_object_is_refused() {
        type Damage = fn(&mut msg::ArticulatedObject);
        let cases: [(Damage, &str); 6] = [
            (|object| object.parts.clear(), "no parts"),
            (|object| object.joints[0].child = 2, "parts 0 and 2"),
            (|object| object.joints[0].kind = 9, "9 is not a kind"),
            (|object| object.joints[0].axis.y = 0.0, "not a unit vector"),
            (|object| object.parts[1].pose.position.x = f64::NAN, "the pose of lid"),
            (|object| object.parts[0].size.z = 0.0, "the size of base"),
        ];
        for (damage, cause) in cases {
            let mut message = articulated_object(1, &lidded_box(), &[]);
            damage(&mut message);
            let error = format!("{:#}", Estimate::from_message(&message).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
