//! Names, part boxes, joint axes and their openings, for RViz.

use akb_geometry::Camera;
use akb_node::convert::ToMessage;
use akb_objects::{Estimate, JointEstimate, PartEstimate};
use nalgebra::{Point3, Vector3};
use r2r::geometry_msgs::msg::{Pose, Quaternion};
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

const AXIS_COLOR: [u8; 3] = [255, 225, 60];
const DOUBTFUL_COLOR: [u8; 3] = [170, 170, 170];
/// An axis is this much longer than its part, so that both of its ends show.
const AXIS_OVERHANG: f64 = 1.4;

/// Each array replaces all markers, so that a subscriber that missed one is left with nothing stale.
pub fn markers<'a>(header: &Header, estimates: impl IntoIterator<Item = (u32, &'a Estimate<Camera>)>) -> MarkerArray {
    let mut markers = vec![Marker { action: Marker::DELETEALL as i32, ..blank("", 0) }];
    for (id, estimate) in estimates {
        markers.push(name_tag(id, estimate));
        markers.extend(estimate.parts.iter().enumerate().map(|(index, part)| part_box(part, index)));
        markers.extend(
            (1..).zip(&estimate.joints).flat_map(|(number, joint)| axis_and_label([id, number], joint, estimate)),
        );
    }
    for (id, marker) in (0..).zip(&mut markers) {
        (marker.header, marker.id) = (header.clone(), id);
    }
    MarkerArray { markers }
}

/// In front of the base, where its box does not hide it.
fn name_tag(id: u32, estimate: &Estimate<Camera>) -> Marker {
    let base = &estimate.parts[0];
    let center = base.pose.translation.vector;
    let place = center * (1.0 - base.size.norm() / 2.0 / center.norm());
    let (text, color) = (format!("{id}:{}", estimate.category), rgba([255; 3], 1.0));
    Marker {
        pose: at(place.into()),
        scale: Vector3::repeat(0.025).to_message(),
        text,
        color,
        ..blank("names", Marker::TEXT_VIEW_FACING as i32)
    }
}

fn part_box(part: &PartEstimate, index: usize) -> Marker {
    let color = rgba(akb_report::part_color(index), 0.35);
    Marker { pose: part.pose.to_message(), scale: part.size.to_message(), color, ..blank("parts", Marker::CUBE as i32) }
}

/// The label begins with what a goal calls the joint.
fn axis_and_label([object, number]: [u32; 2], joint: &JointEstimate, estimate: &Estimate<Camera>) -> [Marker; 2] {
    let child = &estimate.parts[joint.child];
    let extent = child.pose.inverse_transform_vector(&joint.axis).abs().dot(&child.size);
    let half = joint.axis.scale(extent * AXIS_OVERHANG / 2.0);
    let (tail, tip) = (joint.point - half, joint.point + half);
    let color = rgba(if estimate.confident { AXIS_COLOR } else { DOUBTFUL_COLOR }, 1.0);
    let axis = Marker {
        points: [tail, tip].to_message(),
        // The diameters of the shaft and the head, and the head's length.
        scale: Vector3::new(0.005, 0.014, 0.025).to_message(),
        color: color.clone(),
        ..blank("axes", Marker::ARROW as i32)
    };
    let doubt = if estimate.confident { "" } else { "?" };
    let label = Marker {
        pose: at(tip + joint.axis.scale(0.03)),
        scale: Vector3::repeat(0.03).to_message(),
        // RViz's font has no degree sign, and draws a space far too wide.
        text: format!("{object}.{number}:{}{doubt}", joint.opening_text().replace('°', "deg").replace(' ', "")),
        color,
        ..blank("openings", Marker::TEXT_VIEW_FACING as i32)
    };
    [axis, label]
}

fn blank(namespace: &str, shape: i32) -> Marker {
    Marker {
        ns: namespace.into(),
        type_: shape,
        action: Marker::ADD as i32,
        pose: at(Point3::origin()),
        ..Marker::default()
    }
}

fn at(position: Point3<f64>) -> Pose {
    Pose { position: position.to_message(), orientation: Quaternion { x: 0.0, y: 0.0, z: 0.0, w: 1.0 } }
}

fn rgba(color: [u8; 3], a: f32) -> ColorRGBA {
    let [r, g, b] = color.map(|channel| f32::from(channel) / 255.0);
    ColorRGBA { r, g, b, a }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::marker::PhantomData;

    use akb_objects::JointKind;
    use nalgebra::Isometry3;

    use super::*;

    fn with_lids(lids: usize) -> Estimate<Camera> {
        let part = PartEstimate { name: "part".into(), pose: Isometry3::identity(), size: Vector3::new(0.1, 0.2, 0.3) };
        let (kind, axis, point) = (JointKind::Revolute, Vector3::y_axis(), Point3::new(0.0, 0.0, 0.7));
        let joints =
            (1..=lids).map(|child| JointEstimate { kind, parent: 0, child, axis, point, opening: 0.5 }).collect();
        let parts = vec![part; lids + 1];
        Estimate { category: "box".into(), confidence: 1.0, confident: true, parts, joints, frame: PhantomData }
    }

    #[test]
    fn stale_markers() {
        let mut shown = BTreeSet::new();
        for (estimates, expected) in [(vec![with_lids(2)], 8), (vec![with_lids(0)], 2), (vec![], 0)] {
            for marker in markers(&Header::default(), (1..).zip(&estimates)).markers {
                match marker.action == Marker::DELETEALL as i32 {
                    true => shown.clear(),
                    false => assert!(shown.insert((marker.ns, marker.id))),
                }
            }
            assert_eq!(shown.len(), expected);
        }
    }

    #[test]
    fn an_axis_runs_along_its_hinge_and_tells_its_opening() {
        let markers = markers(&Header::default(), [(1, &with_lids(1))]).markers;
        let [.., axis, label] = &markers[..] else { panic!("too few markers") };
        let [tail, tip] = &axis.points[..] else { panic!("an arrow has two points") };
        assert!((tip.y - 0.14).abs() < 1e-9 && (tail.y + 0.14).abs() < 1e-9 && tip.z == 0.7);
        assert_eq!(label.text, "1.1:29deg");
    }
}
