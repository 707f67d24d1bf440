//! The Panda's links, read once from `urdf/panda.urdf`.

use std::sync::LazyLock;

use akb_geometry::{Shape, Solid};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use crate::{JOINT_COUNT, Joints};

pub const URDF: &str = include_str!("../../../urdf/panda.urdf");
pub const BASE_LINK: &str = "panda_link0";
pub const HAND_LINK: &str = "panda_hand";
pub const TOOL_LINK: &str = "panda_hand_tcp";

/// How a link moves against its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    Fixed,
    /// Turned about its z axis by one of the arm's joints.
    Joint {
        index: usize,
        max_torque_nm: f64,
    },
    /// Slid by half the gripper's width.
    Finger {
        axis: Vector3<f64>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Inertial {
    pub mass_kg: f64,
    pub centre: Point3<f64>,
    /// About the centre, along the link's axes.
    pub moments: Vector3<f64>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub name: String,
    /// The joint that carries this link; empty for the base.
    pub joint_name: String,
    /// An index into [`Panda::links`], always of an earlier link.
    pub parent: Option<usize>,
    /// The link's pose in its parent, with the joint at zero.
    pub origin: Isometry3<f64>,
    pub drive: Drive,
    pub inertial: Inertial,
    /// In the link's frame, each with its colour.
    pub solids: Vec<(Solid, [u8; 3])>,
}

#[derive(Debug)]
pub struct Panda {
    pub links: Vec<Link>,
    pub lower_limits: Joints,
    pub upper_limits: Joints,
    /// The index of the hand's link.
    pub hand: usize,
    /// The index of the tool's link.
    pub tool: usize,
}

impl Panda {
    pub fn get() -> &'static Self {
        static PANDA: LazyLock<Panda> = LazyLock::new(|| Panda::parse(URDF).expect("the built-in URDF is tested"));
        &PANDA
    }

    /// Reads a Panda whose links are listed parents first.
    pub(crate) fn parse(urdf: &str) -> Option<Self> {
        let robot = urdf_rs::read_from_string(urdf).ok()?;
        let index_of = |name: &str| robot.links.iter().position(|link| link.name == name);
        let mut limits = Vec::new();
        let mut links = Vec::new();
        for link in &robot.links {
            let joint = robot.joints.iter().find(|joint| joint.child.link == link.name);
            let drive = match joint.map(|joint| (joint, &joint.joint_type)) {
                Some((joint, urdf_rs::JointType::Revolute)) => {
                    limits.push(&joint.limit);
                    Drive::Joint { index: limits.len() - 1, max_torque_nm: joint.limit.effort }
                }
                Some((joint, urdf_rs::JointType::Prismatic)) => Drive::Finger { axis: joint.axis.xyz.0.into() },
                _ => Drive::Fixed,
            };
            let urdf_rs::Inertial { origin, mass, inertia } = &link.inertial;
            links.push(Link {
                name: link.name.clone(),
                joint_name: joint.map(|joint| joint.name.clone()).unwrap_or_default(),
                parent: joint.and_then(|joint| index_of(&joint.parent.link)),
                origin: joint.map(|joint| isometry(&joint.origin)).unwrap_or_default(),
                drive,
                inertial: Inertial {
                    mass_kg: mass.value,
                    centre: origin.xyz.0.into(),
                    moments: Vector3::new(inertia.ixx, inertia.iyy, inertia.izz),
                },
                solids: link.visual.iter().filter_map(|visual| solid(visual, &robot.materials)).collect(),
            });
        }
        let limits: [_; JOINT_COUNT] = limits.try_into().ok()?;
        Some(Self {
            links,
            lower_limits: limits.map(|limit| limit.lower).into(),
            upper_limits: limits.map(|limit| limit.upper).into(),
            hand: index_of(HAND_LINK)?,
            tool: index_of(TOOL_LINK)?,
        })
    }
}

fn isometry(pose: &urdf_rs::Pose) -> Isometry3<f64> {
    let [roll, pitch, yaw] = pose.rpy.0;
    Isometry3::from_parts(pose.xyz.0.into(), UnitQuaternion::from_euler_angles(roll, pitch, yaw))
}

fn solid(visual: &urdf_rs::Visual, materials: &[urdf_rs::Material]) -> Option<(Solid, [u8; 3])> {
    let shape = match visual.geometry {
        urdf_rs::Geometry::Box { size } => Shape::Cuboid { half_extents: Vector3::from(size.0) / 2.0 },
        urdf_rs::Geometry::Cylinder { radius, length } => Shape::Cylinder { radius, half_length: length / 2.0 },
        urdf_rs::Geometry::Sphere { radius } => Shape::Ellipsoid { radii: Vector3::repeat(radius) },
        _ => return None,
    };
    let name = &visual.material.as_ref()?.name;
    let [red, green, blue, _] = materials.iter().find(|material| &material.name == name)?.color.as_ref()?.rgba.0;
    Some((Solid { pose: isometry(&visual.origin), shape }, [red, green, blue].map(|part| (part * 255.0) as u8)))
}
