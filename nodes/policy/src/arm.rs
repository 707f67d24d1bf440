//! The policy's end of the link to the arm.

use std::time::Duration;

use akb_arm::{ArmCommand, ArmState};
use akb_manipulation::Failure;
use akb_node::convert::{self, FromMessage};
use akb_node::{Inbox, Node, topics};
use r2r::Publisher;
use r2r::akbnet_msgs::msg;
use tokio::time::timeout;

use crate::ending::Ending;

/// Long enough for discovery. Safety does not rest on it: the arm has a watchdog of its own.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Arm {
    node: Node,
    states: Inbox<msg::ArmState>,
    commands: Publisher<msg::ArmCommand>,
}

/// The arm, while it follows our commands. Dropping this makes it brake and hold.
pub struct Control<'a>(&'a mut Arm);

impl Arm {
    pub fn new(node: &Node) -> anyhow::Result<Self> {
        let (states, commands) = (node.newest(&topics::ARM_STATE)?, node.publisher(&topics::ARM_COMMAND)?);
        Ok(Self { node: node.clone(), states, commands })
    }

    /// A state from after this call, never one that a dead arm has left behind.
    pub async fn state(&mut self) -> Result<ArmState, Ending> {
        self.next().await?;
        Ok(self.next().await?.0)
    }

    /// Tells the arm to stay where it is until it answers, so that no motion begins on a link that is not up.
    pub async fn take_control(&mut self) -> Result<Control<'_>, Ending> {
        let start = self.state().await?;
        let stay = ArmCommand { tool: start.tool, gripper_width_m: start.gripper_width_m, grip_force_n: 0.0 };
        let control = Control(self);
        loop {
            control.send(&stay)?;
            match control.0.next().await? {
                (_, None) => return Ok(control),
                (state, Some(cause)) if state.time_s - start.time_s > PATIENCE.as_secs_f64() => {
                    return Err(Failure::ArmStopped(cause).into());
                }
                _ => {}
            }
        }
    }

    /// The newest state and, if the arm is not following commands, why not.
    async fn next(&mut self) -> Result<(ArmState, Option<String>), Ending> {
        let silent = |_| Ending::NoArm(format!("nothing came on {} for {PATIENCE:?}", topics::ARM_STATE.name));
        let message = timeout(PATIENCE, self.states.next()).await.map_err(silent)?;
        let state = ArmState::from_message(&*message).map_err(|error| Ending::NoArm(format!("{error:#}")))?;
        let cause = if message.fault.is_empty() { "commands did not reach it in time" } else { &message.fault };
        Ok((state, (!message.following).then(|| cause.into())))
    }
}

impl Control<'_> {
    /// An arm that has stopped is not started again: that takes a new goal.
    pub async fn state(&mut self) -> Result<ArmState, Ending> {
        match self.0.next().await? {
            (state, None) => Ok(state),
            (_, Some(cause)) => Err(Failure::ArmStopped(cause).into()),
        }
    }

    pub fn send(&self, command: &ArmCommand) -> Result<(), Ending> {
        self.publish(Some(command)).map_err(|error| Ending::NoArm(error.to_string()))
    }

    fn publish(&self, command: Option<&ArmCommand>) -> r2r::Result<()> {
        self.0.commands.publish(&convert::arm_command(self.0.node.now(), command))
    }
}

impl Drop for Control<'_> {
    fn drop(&mut self) {
        // If this is lost, the watchdog does the same a moment later.
        _ = self.publish(None);
    }
}
