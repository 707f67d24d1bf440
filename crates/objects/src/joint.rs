use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, UnitVector3};
use serde::{Deserialize, Serialize};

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
    pub name: String,
    pub kind: JointKind,
    pub parent: usize,
    pub child: usize,
    /// The position grows with a move along it, or a right-handed turn about it.
    pub axis: UnitVector3<f64>,
    /// On the axis. The child's link frame has its origin here.
    pub point: Point3<f64>,
    /// Of the child's link frame.
    pub orientation: UnitQuaternion<f64>,
    /// Infinite for a continuous joint.
    pub limits: [f64; 2],
    /// The position at which it is closed: an end of the range, unless it opens both ways.
    pub closed: f64,
    /// A screw has one, and no other kind.
    pub thread: Option<Thread>,
    pub mimic: Option<Mimic>,
    /// Dry friction, in N or N m.
    pub friction: f64,
    /// In N s/m or N m s/rad.
    pub damping: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    /// Metres along the axis for each radian.
    pub lead: f64,
    /// What a URDF calls the link between the turn and the advance, and the joint that advances.
    pub link_name: String,
    pub joint_name: String,
}

/// The position is `multiplier` times that of the joint `leader`, plus `offset`. A leader mimics none itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mimic {
    pub leader: usize,
    pub multiplier: f64,
    pub offset: f64,
}

impl Joint {
    /// Closed at zero, without friction, and with no room to move yet.
    pub fn new(
        name: &str,
        kind: JointKind,
        [parent, child]: [usize; 2],
        axis: UnitVector3<f64>,
        point: Point3<f64>,
    ) -> Self {
        Self {
            name: name.into(),
            kind,
            parent,
            child,
            axis,
            point,
            orientation: UnitQuaternion::identity(),
            limits: [0.0; 2],
            closed: 0.0,
            thread: None,
            mimic: None,
            friction: 0.0,
            damping: 0.0,
        }
    }

    /// The child's motion from where it is at zero.
    pub fn motion(&self, position: f64) -> Isometry3<f64> {
        let advance = self.thread.as_ref().map_or(0.0, |thread| thread.lead * position);
        Translation3::from(self.axis.scale(advance)) * self.kind.motion(&self.axis, &self.point, position)
    }

    /// The child's link frame.
    pub fn frame(&self) -> Isometry3<f64> {
        Isometry3::from_parts(self.point.into(), self.orientation)
    }

    pub fn is_continuous(&self) -> bool {
        self.limits[1].is_infinite()
    }

    /// Whether it can be moved, and not only by way of another.
    pub fn is_free(&self) -> bool {
        self.kind != JointKind::Fixed && self.mimic.is_none()
    }

    /// The position at `share` of the way from closed to the farther end, or of a whole turn.
    pub fn opened(&self, share: f64) -> f64 {
        let [lower, upper] = self.limits.map(|limit| limit - self.closed);
        self.closed
            + share
                * if self.is_continuous() {
                    TAU
                } else if -lower > upper {
                    lower
                } else {
                    upper
                }
    }
}

impl JointKind {
    pub const ALL: [Self; 4] = [Self::Fixed, Self::Prismatic, Self::Revolute, Self::Screw];

    /// The motion of a joint's child at `position`. Of a screw, this is the turn alone.
    pub fn motion(self, axis: &UnitVector3<f64>, point: &Point3<f64>, position: f64) -> Isometry3<f64> {
        match self {
            Self::Fixed => Isometry3::identity(),
            Self::Prismatic => axis.scale(position).into(),
            Self::Revolute | Self::Screw => {
                Isometry3::rotation_wrt_point(UnitQuaternion::from_axis_angle(axis, position), *point)
            }
        }
    }

    /// Whether its opening is an angle.
    pub fn turns(self) -> bool {
        matches!(self, Self::Revolute | Self::Screw)
    }

    /// As people read it, such as "45°" or "32 mm".
    pub fn position_text(self, position: f64) -> String {
        if self.turns() { format!("{:.0}°", position.to_degrees()) } else { format!("{:.0} mm", position * 1e3) }
    }

    pub fn name(self) -> &'static str {
        ["fixed", "prismatic", "revolute", "screw"][self as usize]
    }
}
