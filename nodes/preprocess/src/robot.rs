//! Where the robot's body is in the camera's view.

use akb_arm::{ArmState, ArmStatus, BASE_LINK, Panda};
use akb_geometry::{Base, Camera, Solid};
use akb_node::convert::{FromMessage, seconds_between};
use akb_node::tf::Listener;
use akb_node::{Inbox, Node, topics};
use r2r::akbnet_msgs::msg;
use r2r::std_msgs::msg::Header;

/// Half a second of states, which is longer than a frame takes to arrive.
const KEPT_STATES: usize = 25;
/// A state that is further from the frame says nothing of it.
const MAX_OFFSET_S: f64 = 0.2;

pub struct Robot {
    states: Inbox<msg::ArmState>,
    transforms: Listener,
}

impl Robot {
    pub fn new(node: &Node) -> anyhow::Result<Self> {
        Ok(Self { states: node.recent(&topics::ARM_STATE, KEPT_STATES)?, transforms: Listener::new(node)? })
    }

    /// When a frame was captured. `None` without a robot, or without the camera's place in TF.
    pub async fn body(&self, frame: &Header) -> Option<Vec<Solid>> {
        let offset_s = |state: &msg::ArmState| seconds_between(&state.header.stamp, &frame.stamp).abs();
        let state = self.states.least(offset_s).filter(|state| offset_s(state) < MAX_OFFSET_S)?;
        let (state, _) = <(ArmState, ArmStatus)>::from_message(&*state).ok()?;
        let to_camera = self.transforms.lookup::<Base, Camera>(BASE_LINK, &frame.frame_id, &frame.stamp).await.ok()?;
        Some(
            Panda::get()
                .solids(&state.joints, state.gripper_width_m, 0)
                .map(|solid| solid.moved(&to_camera.isometry))
                .collect(),
        )
    }
}
