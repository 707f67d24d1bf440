//! One state of an annotation. It is small, since shapes are kept apart by name. All is in the `Object` frame, in SI units.

use std::collections::BTreeMap;

use akb_objects::modelling::{Posed, Primitive};
use akb_objects::{JointKind, Material};
use anyhow::{Context, Error, Result, ensure};
use nalgebra::{Isometry3, Point3, UnitQuaternion, UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

pub const MAX_PARTS: usize = 64;
const MAX_NAME_LETTERS: usize = 100;
/// As in a mesh file, whose unit may be the micrometre.
const MAX_NUMBER: f64 = 1e10;

/// Unlike its index, it stays with a part.
pub type PartId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub name: String,
    pub category: String,
    /// Where the `Object` frame lies in the first scan.
    pub frame: Isometry3<f64>,
    pub primitive: Primitive,
    /// The base comes first, and each other part after its parent.
    pub parts: Vec<PartDraft>,
    /// By the name of the recorded frame.
    pub posed: BTreeMap<String, Posed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartDraft {
    pub id: PartId,
    pub name: String,
    pub shape: String,
    pub pose: Isometry3<f64>,
    pub color: Option<[u8; 3]>,
    pub is_unit_in_doubt: bool,
    /// Its place in the URDF that was opened, for as long as its shape is the one from there.
    pub link: Option<usize>,
    /// The base's is not used.
    pub joint: JointDraft,
    pub weight: Weight,
}

/// As `Joint`, and at zero as the part was scanned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointDraft {
    pub name: Option<String>,
    pub kind: JointKind,
    pub parent: PartId,
    pub axis: UnitVector3<f64>,
    pub point: Point3<f64>,
    pub orientation: UnitQuaternion<f64>,
    /// None for an endless turn.
    pub limits: Option<[f64; 2]>,
    pub closed: f64,
    /// Of a screw, in metres a turn.
    pub pitch: f64,
    /// The leader's part, the multiplier and the offset.
    pub mimic: Option<(PartId, f64, f64)>,
    /// Without them, a hinge just holds its load.
    pub friction: Option<f64>,
    pub damping: Option<f64>,
}

/// What is not given follows from the material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    pub mass: Option<f64>,
    pub material: Option<String>,
    pub friction: Option<f64>,
}

impl Work {
    pub fn index_of(&self, id: PartId) -> Result<usize> {
        self.parts.iter().position(|part| part.id == id).context("that part is not there any more")
    }

    pub fn part(&mut self, id: PartId) -> Result<&mut PartDraft> {
        let index = self.index_of(id)?;
        Ok(&mut self.parts[index])
    }

    /// `wanted`, or that with the first number that no part has.
    pub fn unused_name(&self, wanted: &str) -> String {
        let mut names = std::iter::once(wanted.into()).chain((2..).map(|number| format!("{wanted}_{number}")));
        names.find(|name| self.parts.iter().all(|part| part.name != *name)).unwrap_or_default()
    }

    /// Makes the `Object` frame the one that lies at `pose` in the present one.
    pub fn reframe(&mut self, pose: &Isometry3<f64>) {
        self.frame *= pose;
        self.parts.iter_mut().for_each(|part| part.transform(&pose.inverse()));
        self.posed.values_mut().for_each(|posed| posed.pose *= pose);
    }

    /// Puts the parts in the order of their tree. One whose parent has gone passes to the base.
    pub fn sort(&mut self) -> Result<()> {
        ensure!(!self.parts.is_empty(), "an object needs at least one part");
        let ids: Vec<_> = self.parts.iter().map(|part| part.id).collect();
        let leaders: Vec<_> = self.parts[1..].iter().filter(|part| part.joint.is_free()).map(|part| part.id).collect();
        for PartDraft { joint, .. } in &mut self.parts {
            joint.parent = if ids.contains(&joint.parent) { joint.parent } else { ids[0] };
            joint.mimic = joint.mimic.filter(|mimic| leaders.contains(&mimic.0));
        }
        for done in 1..self.parts.len() {
            let (placed, rest) = self.parts.split_at_mut(done);
            let next = rest.iter().position(|part| placed.iter().any(|parent| parent.id == part.joint.parent));
            let next = next.context("a part cannot be carried by one that it carries itself")?;
            rest[..=next].rotate_right(1);
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        ensure!((1..=MAX_PARTS).contains(&self.parts.len()), "an object can have at most {MAX_PARTS} parts");
        [&self.name, &self.category].into_iter().try_for_each(|name| check_name(name))?;
        ensure!(self.primitive.size.iter().all(is_positive), "the primitive's sides must be above zero");
        let has_all_joints = |posed: &Posed| posed.positions.len() + 1 == self.parts.len();
        ensure!(self.posed.values().all(has_all_joints), "a pose needs a position for each joint");
        for (index, part) in self.parts.iter().enumerate() {
            let earlier = &self.parts[..index];
            ensure!(
                earlier.iter().all(|other| other.name != part.name),
                "there is a part called {} already",
                part.name
            );
            ensure!(index == 0 || earlier.iter().any(|other| other.id == part.joint.parent), "its parts form no tree");
            let is_leader = |id| self.parts[1..].iter().any(|other| other.id == id && other.joint.is_free());
            ensure!(part.joint.mimic.is_none_or(|mimic| is_leader(mimic.0)), "{} follows no free joint", part.name);
            check_name(&part.name)?;
            part.check().with_context(|| part.name.clone())?;
        }
        Ok(())
    }
}

impl PartDraft {
    pub fn transform(&mut self, motion: &Isometry3<f64>) {
        let joint = &mut self.joint;
        self.pose = motion * self.pose;
        (joint.axis, joint.point) = (motion * joint.axis, motion * joint.point);
        if self.link.is_some() {
            joint.orientation = motion.rotation * joint.orientation;
        }
    }

    fn check(&self) -> Result<()> {
        let Self { joint, weight, pose, .. } = self;
        let [lower, upper] = joint.limits.unwrap_or([joint.closed; 2]);
        let mut numbers = joint.point.iter().chain(&pose.translation.vector).chain([&lower, &upper, &joint.pitch]);
        ensure!(numbers.all(|number| number.abs() < MAX_NUMBER), "a number is too large");
        ensure!((joint.axis.norm() - 1.0).abs() < 1e-6, "its axis needs a direction");
        ensure!(lower <= upper, "its lower limit must not be above its upper one");
        ensure!((lower..=upper).contains(&joint.closed), "it must be closed within its limits");
        ensure!(joint.limits.is_some() || joint.kind == JointKind::Revolute, "only a revolute joint can be endless");
        ensure!(joint.kind != JointKind::Screw || joint.pitch != 0.0, "a screw without a pitch is a revolute joint");
        ensure!(weight.mass.iter().all(is_positive), "its mass must be above zero");
        let resistances = [weight.friction, joint.friction, joint.damping];
        ensure!(
            resistances.iter().flatten().all(|value| (0.0..MAX_NUMBER).contains(value)),
            "friction cannot be negative"
        );
        weight.material.as_deref().map(Material::named).transpose().map_err(Error::msg)?;
        Ok(())
    }
}

impl JointDraft {
    pub fn fixed(parent: PartId, point: Point3<f64>) -> Self {
        Self {
            name: None,
            kind: JointKind::Fixed,
            parent,
            axis: Vector3::z_axis(),
            point,
            orientation: UnitQuaternion::identity(),
            limits: Some([0.0; 2]),
            closed: 0.0,
            pitch: 0.0,
            mimic: None,
            friction: None,
            damping: None,
        }
    }

    fn is_free(&self) -> bool {
        self.kind != JointKind::Fixed && self.mimic.is_none()
    }
}

fn is_positive(number: &f64) -> bool {
    (1e-9..MAX_NUMBER).contains(number)
}

/// What XML can hold.
fn is_writable(letter: char) -> bool {
    !letter.is_control() && !['\u{fffe}', '\u{ffff}'].contains(&letter)
}

fn check_name(name: &str) -> Result<()> {
    ensure!((1..=MAX_NAME_LETTERS).contains(&name.chars().count()), "a name needs 1 to {MAX_NAME_LETTERS} letters");
    ensure!(name.chars().all(is_writable), "a name cannot hold control characters");
    Ok(())
}

/// A name that passes the check, with room for a number, from one that a file gave.
pub fn usable_name(given: &str) -> String {
    let name: String = given.trim().chars().filter(|&letter| is_writable(letter)).take(MAX_NAME_LETTERS - 4).collect();
    if name.is_empty() { "part".into() } else { name }
}
