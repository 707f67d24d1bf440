//! A bottle or jar with a screw cap.

use super::prelude::*;
use crate::{JointKind, Thread};

pub(in crate::generators) const DESIGN: Design = Design {
    name: "bottle",
    smallest: [0.05, 0.05, 0.08],
    largest: [0.1, 0.1, 0.27],
    stocks: &[PLASTIC.filling(0.25), PLASTIC, ALUMINIUM.filling(0.3), GLASS],
    build,
};

fn build(kit: &mut Kit) {
    let (radius, wall) = ((kit.size.x * kit.size.y).sqrt() / 2.0, kit.wall);
    let height = kit.size.z.max(2.6 * radius);
    let neck = (radius * kit.between(0.3, 0.85)).max(0.012);
    let cap = kit.between(0.012, 0.028).min(0.2 * height);
    let mouth = height - wall - 0.0003;
    let collar = height - cap - kit.between(0.002, 0.04 * height);
    let shoulder = collar - ((radius - neck) * kit.between(0.6, 2.2)).min(0.4 * height);
    let bulge = [0.3 * neck + 0.7 * radius, (shoulder + collar) / 2.0];
    let outline =
        [[0.9 * radius, wall], [radius, 0.06 * height], [radius, shoulder], bulge, [neck, collar], [neck, mouth]];
    kit.part("base", vessel(&outline.map(|[radius, z]| circle(radius, z)), wall), kit.color);

    // The play lets the corners of the one outline turn past the sides of the other.
    let outer = 1.02 * neck + wall + 0.0003;
    let color = if kit.chance(0.5) { WHITE } else { kit.light_color };
    kit.part("cap", vessel(&[circle(outer, height - wall), circle(outer, height - cap)], wall), color);
    let (turns, pitch) = (kit.between(1.5, 3.0), kit.between(0.003, 0.0045));
    let thread = Thread { lead: pitch / TAU, link_name: "cap_thread".into(), joint_name: "cap_lead".into() };
    kit.joint(JointKind::Screw, BASE, Point3::new(0.0, 0.0, height - cap / 2.0), Vector3::z(), turns * TAU).thread =
        Some(thread);

    if kit.extra(0.4) {
        let [low, high] = [0.25, 0.85].map(|share| circle(radius + 0.0005, share * shoulder));
        kit.part("label", tube(&low, &high, 0.0004), kit.light_color);
        kit.joint(JointKind::Fixed, BASE, Point3::origin(), Vector3::z(), 0.0);
    }
}
