use akb_geometry::Solid;
use nalgebra::{Isometry3, Point3, UnitQuaternion, UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use crate::{Material, PartPhysics};

/// An articulated object. All geometry is in the `Object` frame, with every joint at zero, which is closed.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub category: String,
    /// The base comes first.
    pub parts: Vec<Part>,
    /// Each comes after the joint that moves its parent.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    pub solids: Vec<Solid>,
    /// Of the part's body, without handles.
    pub bounds: Bounds,
    pub color: [u8; 3],
    pub center_of_mass: Point3<f64>,
    pub physics: PartPhysics,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point3<f64>,
    pub max: Point3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JointKind {
    Fixed,
    Prismatic,
    Revolute,
    Screw,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub kind: JointKind,
    pub parent: usize,
    pub child: usize,
    /// Moving along it, or a right-handed turn about it, opens the joint.
    pub axis: UnitVector3<f64>,
    pub point: Point3<f64>,
    pub limits: [f64; 2],
    /// Dry friction, in N or N m.
    pub friction: f64,
    /// In N s/m or N m s/rad.
    pub damping: f64,
}

impl Model {
    /// How each part has moved from its closed place, given one opening for each joint.
    pub fn part_motions(&self, openings: &[f64]) -> Vec<Isometry3<f64>> {
        let mut motions = vec![Isometry3::identity(); self.parts.len()];
        for (joint, &opening) in self.joints.iter().zip(openings) {
            motions[joint.child] = motions[joint.parent] * joint.kind.motion(&joint.axis, &joint.point, opening);
        }
        motions
    }

    /// Of the closed object.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]))
    }
}

impl Part {
    pub fn new(name: &str, solids: Vec<Solid>, bounds: Bounds, color: [u8; 3], material: Material) -> Self {
        let (center_of_mass, physics) = PartPhysics::of_solids(&solids, material);
        Self { name: name.into(), solids, bounds, color, center_of_mass, physics }
    }
}

impl Bounds {
    pub fn new(min: impl Into<Point3<f64>>, max: impl Into<Point3<f64>>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    pub fn around(points: impl IntoIterator<Item = Point3<f64>>) -> Self {
        let empty = Self::new([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        points.into_iter().fold(empty, |bounds, point| Self::new(bounds.min.inf(&point), bounds.max.sup(&point)))
    }

    pub fn center(&self) -> Point3<f64> {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn size(&self) -> Vector3<f64> {
        self.max - self.min
    }
}

impl JointKind {
    pub const ALL: [Self; 4] = [Self::Fixed, Self::Prismatic, Self::Revolute, Self::Screw];

    /// The motion of a joint's child when it opens by `opening`. Of a screw, this is the turn alone.
    pub fn motion(self, axis: &UnitVector3<f64>, point: &Point3<f64>, opening: f64) -> Isometry3<f64> {
        match self {
            Self::Fixed => Isometry3::identity(),
            Self::Prismatic => axis.scale(opening).into(),
            Self::Revolute | Self::Screw => {
                Isometry3::rotation_wrt_point(UnitQuaternion::from_axis_angle(axis, opening), *point)
            }
        }
    }

    /// Whether its opening is an angle.
    pub fn turns(self) -> bool {
        matches!(self, Self::Revolute | Self::Screw)
    }

    pub fn name(self) -> &'static str {
        ["fixed", "prismatic", "revolute", "screw"][self as usize]
    }
}
