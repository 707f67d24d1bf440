//! Shows a motion of the hand in RViz before it is made, or in place of it.

use akb_arm::{ArmState, Panda, home};
use anyhow::Result;
use nalgebra::{Isometry3, Point3, Vector3};
use r2r::Publisher;
use r2r::std_msgs::msg::ColorRGBA;
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

use crate::convert::{self, ToMessage};
use crate::tf::BASE_FRAME;
use crate::{Node, topics};

/// A hand is drawn at every so many poses, counted from the last.
const POSES_PER_HAND: usize = 25;
const PATH_WIDTH_M: f64 = 0.004;

pub struct PlanView {
    node: Node,
    markers: Publisher<MarkerArray>,
}

impl PlanView {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self { node: node.clone(), markers: node.publisher(&topics::PLAN)? })
    }

    /// Replaces what was shown. No poses clear it.
    pub fn show(&self, tool_poses: &[Isometry3<f64>]) -> Result<()> {
        let marker = |shape: u8, pose: Isometry3<f64>, scale: Vector3<f64>, a| Marker {
            type_: shape.into(),
            pose: pose.to_message(),
            scale: scale.to_message(),
            color: ColorRGBA { r: 0.3, g: 0.9, b: 0.5, a },
            frame_locked: true,
            ..Marker::default()
        };
        let mut markers = vec![Marker { action: Marker::DELETEALL as i32, ..Marker::default() }];
        if tool_poses.len() > 1 {
            let points = tool_poses.iter().map(|pose| Point3::from(pose.translation.vector).to_message()).collect();
            let path = marker(Marker::LINE_STRIP as u8, Isometry3::identity(), Vector3::repeat(PATH_WIDTH_M), 1.0);
            markers.push(Marker { points, ..path });
        }
        let (panda, open) = (Panda::get(), ArmState::at_rest(home()));
        let links = panda.links.iter().zip(panda.link_poses(&open.joints, open.gripper_width_m)).skip(panda.hand);
        let hand: Vec<_> = (links
            .flat_map(|(link, pose)| link.solids.iter().map(move |(solid, _)| solid.moved(&pose))))
        .map(|solid| solid.moved(&open.tool.inverse()))
        .collect();
        for tool in tool_poses.iter().rev().step_by(POSES_PER_HAND) {
            let boxes = hand.iter().map(|solid| (tool * solid.pose, solid.shape.bounds().size()));
            markers.extend(boxes.map(|(pose, size)| marker(Marker::CUBE as u8, pose, size, 0.25)));
        }
        for (id, marker) in (0..).zip(&mut markers) {
            (marker.header, marker.ns, marker.id) = (convert::header(self.node.now(), BASE_FRAME), "plan".into(), id);
        }
        Ok(self.markers.publish(&MarkerArray { markers })?)
    }
}
