//! All that an arm's node tells the graph, so that RViz needs no `robot_state_publisher`.

use akb_arm::{ArmState, ArmStatus, Drive, Joints, Panda, TOOL_LINK};
use anyhow::Result;
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::{Wrench, WrenchStamped};
use r2r::sensor_msgs::msg::JointState;
use r2r::{Publisher, akbnet_msgs, std_msgs};

use crate::convert::ToMessage;
use crate::tf::{Broadcaster, Link};
use crate::{Node, convert, topics};

pub struct ArmPublisher {
    state: Publisher<akbnet_msgs::msg::ArmState>,
    joint_states: Publisher<JointState>,
    wrench: Publisher<WrenchStamped>,
    transforms: Broadcaster,
    /// Latched, so it must outlive its one message.
    _description: Publisher<std_msgs::msg::String>,
}

impl ArmPublisher {
    pub fn new(node: &Node) -> Result<Self> {
        let description = node.publisher(&topics::ROBOT_DESCRIPTION)?;
        description.publish(&std_msgs::msg::String { data: akb_arm::URDF.into() })?;
        let transforms = Broadcaster::new(node)?;
        transforms.publish_static(links(true, Joints::zeros(), 0.0))?;
        let (state, joint_states) = (node.publisher(&topics::ARM_STATE)?, node.publisher(&topics::JOINT_STATES)?);
        Ok(Self {
            state,
            joint_states,
            wrench: node.publisher(&topics::WRENCH)?,
            transforms,
            _description: description,
        })
    }

    pub fn publish(&self, stamp: &Time, state: &ArmState, status: &ArmStatus) -> Result<()> {
        self.state.publish(&convert::arm_state(stamp.clone(), state, status))?;
        let [force, torque] =
            [state.force_n, state.torque_nm].map(|part| state.tool.inverse_transform_vector(&part).to_message());
        self.wrench.publish(&WrenchStamped {
            header: convert::header(stamp.clone(), TOOL_LINK),
            wrench: Wrench { force, torque },
        })?;
        let joints = Panda::get().links.iter().filter_map(|link| match link.drive {
            Drive::Fixed => None,
            Drive::Joint { index, .. } => Some((link.joint_name.clone(), state.joints[index])),
            Drive::Finger { .. } => Some((link.joint_name.clone(), state.gripper_width_m / 2.0)),
        });
        let (name, position) = joints.unzip();
        let header = convert::header(stamp.clone(), "");
        self.joint_states.publish(&JointState { header, name, position, ..Default::default() })?;
        self.transforms.publish(stamp, links(false, state.joints, state.gripper_width_m))
    }
}

/// Either the fixed links or the moving ones.
fn links<'a>(fixed: bool, joints: Joints, gripper_width_m: f64) -> impl Iterator<Item = Link<'a>> {
    let all = &Panda::get().links;
    all.iter().filter(move |link| (link.drive == Drive::Fixed) == fixed).filter_map(move |link| {
        Some(Link {
            parent: &all[link.parent?].name,
            child: &link.name,
            pose: link.local_pose(&joints, gripper_width_m),
        })
    })
}
