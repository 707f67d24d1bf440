//! URDF has no screw: it is a revolute joint and a prismatic one that mimics it, with an empty link between them.

use akb_objects::{Joint, JointKind, Mimic, Model, Part, Thread};

/// Makes one joint of each such pair, in whichever order it comes.
pub fn join(model: &mut Model) {
    for second in (0..model.joints.len()).rev() {
        let Some(first) = model.joints[second].parent.checked_sub(1) else { continue };
        let Some((turn, advance, lead)) = as_screw(model, first, second).or(as_screw(model, second, first)) else {
            continue;
        };
        let (link, mut screw) = (model.parts.remove(first + 1), model.joints[turn].clone());
        screw.thread = Some(Thread { lead, link_name: link.name, joint_name: model.joints[advance].name.clone() });
        // The screw takes the place of the second joint, whose child it moves.
        let Joint { child, orientation, .. } = model.joints[second];
        model.joints[second] =
            Joint { kind: JointKind::Screw, parent: model.joints[first].parent, child, orientation, ..screw };
        model.joints.remove(first);
        for joint in &mut model.joints {
            for part in [&mut joint.parent, &mut joint.child] {
                *part -= usize::from(*part > first + 1);
            }
            if let Some(Mimic { leader, .. }) = &mut joint.mimic {
                *leader = if *leader == first { second - 1 } else { *leader - usize::from(*leader > first) };
            }
        }
        return join(model);
    }
}

fn as_screw(model: &Model, turn: usize, advance: usize) -> Option<(usize, usize, f64)> {
    let (revolute, prismatic, between) = (&model.joints[turn], &model.joints[advance], turn.min(advance) + 1);
    let mimic = prismatic.mimic.filter(|mimic| mimic.leader == turn && mimic.offset == 0.0)?;
    let alignment = revolute.axis.dot(&prismatic.axis);
    let is_screw = (revolute.kind, prismatic.kind) == (JointKind::Revolute, JointKind::Prismatic)
        && alignment.abs() > 1.0 - 1e-9
        && model.parts[between].pieces().is_empty()
        && model.joints.iter().filter(|joint| joint.parent == between).count() == 1;
    is_screw.then_some((turn, advance, mimic.multiplier * alignment.signum()))
}

/// The empty link, the turn that carries it, and the advance from it.
pub fn split(screw: &Joint, index: usize, thread: &Thread) -> (Part, Joint, Joint) {
    // An endless thread has no limits, which a prismatic joint must have.
    let mut limits = screw.limits.map(|limit| (limit * thread.lead).clamp(-1.0, 1.0));
    limits.sort_by(f64::total_cmp);
    let mimic = Some(Mimic { leader: index, multiplier: thread.lead, offset: 0.0 });
    let advance = Joint::new(&thread.joint_name, JointKind::Prismatic, [screw.child; 2], screw.axis, screw.point);
    (
        Part::new(&thread.link_name, Vec::new(), Vec::new(), screw.point),
        Joint { kind: JointKind::Revolute, ..screw.clone() },
        Joint { orientation: screw.orientation, limits, closed: screw.closed * thread.lead, mimic, ..advance },
    )
}
