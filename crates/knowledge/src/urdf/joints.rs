//! The `<joint>` elements: the tree that they make, and how each moves.

use std::collections::HashMap;

use akb_files::Element;
use akb_objects::{Joint, JointKind, Mimic};
use nalgebra::{Isometry3, UnitVector3, Vector3};

use super::values::{Result, child, fault, not_negative, number, numbers, only, origin, text};
use crate::Finding;

const MAX_LINKS: usize = 2000;

/// The links with the root first and each after its parent. Joint n carries link n + 1.
pub struct Tree<'a> {
    pub links: Vec<&'a Element>,
    /// Each with the index of its parent link.
    pub joints: Vec<(&'a Element, usize)>,
}

impl<'a> Tree<'a> {
    pub fn of(robot: &'a Element) -> Result<Self> {
        let links = by_name(robot, "link")?;
        if links.len() > MAX_LINKS {
            return Err(format!("it has more than the limit of {MAX_LINKS} links"));
        }
        by_name(robot, "joint")?;
        let (mut parents, mut children) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for joint in robot.all("joint") {
            let name = text(joint, "name")?;
            let end = |end| {
                let link = text(child(joint, end)?, "link")?;
                links
                    .contains_key(link)
                    .then_some(link)
                    .ok_or_else(|| format!("joint {name} has the {end} {link}, which is no link"))
            };
            let (parent, link) = (end("parent")?, end("child")?);
            if parent == link {
                return Err(format!("joint {name} makes link {link} its own parent"));
            }
            if let Some(other) = parents.insert(link, parent) {
                return Err(format!("link {link} has two parents, {other} and {parent}"));
            }
            children.entry(parent).or_default().push((joint, link));
        }
        let names = || robot.all("link").filter_map(|link| link.attribute("name"));
        let mut order: Vec<_> = names().filter(|name| !parents.contains_key(name)).collect();
        if order.len() > 1 {
            return Err(format!("no joints connect the links {}", order.join(" and ")));
        }
        let (mut joints, mut next) = (Vec::new(), 0);
        while let Some(parent) = order.get(next) {
            for (joint, link) in children.remove(parent).unwrap_or_default() {
                joints.push((joint, next));
                order.push(link);
            }
            next += 1;
        }
        match names().filter(|name| children.contains_key(name)).collect::<Vec<_>>()[..] {
            [] if order.is_empty() => Err("it has no links".into()),
            [] => Ok(Self { links: order.iter().map(|name| links[name]).collect(), joints }),
            ref looped => Err(format!("the links {} make a loop", looped.join(" and "))),
        }
    }

    /// In the root's frame, and closed at zero.
    pub fn read_joints(&self, findings: &mut Vec<Finding>) -> Result<Vec<Joint>> {
        let (mut frames, mut joints) = (vec![Isometry3::identity()], Vec::new());
        for &(element, parent) in &self.joints {
            let name = text(element, "name")?;
            let joint = read_joint(element, [parent, frames.len()], &frames[parent], findings);
            let joint = joint.map_err(|cause| format!("joint {name}: {cause}"))?;
            frames.push(joint.frame());
            joints.push(joint);
        }
        for index in 0..joints.len() {
            joints[index].mimic =
                self.mimic(index, &joints).map_err(|cause| format!("joint {}: {cause}", joints[index].name))?;
        }
        Ok(joints)
    }

    /// Follows a chain of mimics to its end.
    fn mimic(&self, index: usize, joints: &[Joint]) -> Result<Option<Mimic>> {
        let mut chain = Mimic { leader: index, multiplier: 1.0, offset: 0.0 };
        for _ in joints {
            let element =
                only(self.joints[chain.leader].0, "mimic")?.filter(|_| joints[chain.leader].kind != JointKind::Fixed);
            let Some(element) = element else { return Ok((chain.leader != index).then_some(chain)) };
            let name = text(element, "joint")?;
            let leader = joints.iter().position(|joint| joint.name == name && joint.kind != JointKind::Fixed);
            chain.leader = leader.ok_or_else(|| format!("it mimics {name}, and no joint of that name moves"))?;
            chain.offset += chain.multiplier * number(Some(element), "offset")?.unwrap_or(0.0);
            chain.multiplier *= number(Some(element), "multiplier")?.unwrap_or(1.0);
        }
        Err("its mimics go round in a circle".into())
    }
}

fn by_name<'a>(robot: &'a Element, kind: &'a str) -> Result<HashMap<&'a str, &'a Element>> {
    let mut named = HashMap::new();
    for element in robot.all(kind) {
        let name = text(element, "name")?;
        if named.insert(name, element).is_some() {
            return Err(fault(element, format!("is the second with the name {name}")));
        }
    }
    Ok(named)
}

fn read_joint(
    element: &Element,
    ends: [usize; 2],
    parent_frame: &Isometry3<f64>,
    findings: &mut Vec<Finding>,
) -> Result<Joint> {
    let (name, frame) = (text(element, "name")?, parent_frame * origin(element)?);
    let type_name = text(element, "type")?.trim().to_lowercase();
    let kind = match &*type_name {
        "fixed" => JointKind::Fixed,
        "prismatic" => JointKind::Prismatic,
        "revolute" | "continuous" => JointKind::Revolute,
        other => return Err(format!("its type is {other}, not fixed, prismatic, revolute or continuous")),
    };
    let mut joint = Joint::new(name, kind, ends, Vector3::x_axis(), frame.translation.vector.into());
    joint.orientation = frame.rotation;
    if kind == JointKind::Fixed {
        return Ok(joint);
    }
    let axis = numbers(only(element, "axis")?, "xyz")?.map_or_else(Vector3::x, Vector3::from);
    joint.axis = frame * UnitVector3::try_new(axis, 1e-9).ok_or("its axis has no direction")?;
    let dynamics = only(element, "dynamics")?;
    joint.friction = not_negative(dynamics, "friction")?.unwrap_or(0.0);
    joint.damping = not_negative(dynamics, "damping")?.unwrap_or(0.0);
    joint.limits = if type_name == "continuous" {
        [f64::NEG_INFINITY, f64::INFINITY]
    } else {
        let limit = Some(child(element, "limit")?);
        [number(limit, "lower")?.unwrap_or(0.0), number(limit, "upper")?.unwrap_or(0.0)]
    };
    if joint.limits[0] > joint.limits[1] {
        joint.limits.reverse();
        findings.push(Finding::joint(
            name,
            "its lower limit is above its upper, so they were exchanged",
            "Exchange them in the file",
        ));
    }
    Ok(joint)
}
