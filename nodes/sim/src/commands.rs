//! Hands commands to the simulated arm, and holds simulated time back for a commander that is short of CPU.

use std::time::Duration;

use akb_node::convert::FromMessage;
use akb_node::{Inbox, Node, topics};
use akb_sim::Scene;
use anyhow::Result;
use r2r::akbnet_msgs::msg::ArmCommand;
use tokio::time::timeout;

/// While the arm follows commands, simulated time pauses once it is this far past the last one.
const MAX_LEAD_S: f64 = 0.035;
/// After a pause this long the commander is taken for dead: time goes on, and the arm's watchdog brakes it.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Commands {
    node: Node,
    inbox: Inbox<ArmCommand>,
    /// When to pause for the next command, unless that has been done in vain.
    pause_at_s: Option<f64>,
    fault: String,
}

impl Commands {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self {
            node: node.clone(),
            inbox: node.newest(&topics::ARM_COMMAND)?,
            pause_at_s: None,
            fault: String::new(),
        })
    }

    pub async fn pass_on(&mut self, scene: &mut Scene) {
        let time_s = scene.arm_state().time_s;
        let is_due = self.pause_at_s.take_if(|pause_at_s| time_s >= *pause_at_s).is_some();
        let Ok(message) = timeout(if is_due { PATIENCE } else { Duration::ZERO }, self.inbox.next()).await else {
            return;
        };
        self.fault = match obey(&message, scene) {
            Ok(()) => String::new(),
            Err(error) => {
                scene.stop();
                self.node.warn(format_args!("the arm has stopped: {error:#}"));
                format!("{error:#}")
            }
        };
        self.pause_at_s = scene.is_following().then_some(time_s + MAX_LEAD_S);
    }

    /// Why the last command was rejected; empty if it was accepted.
    pub fn fault(&self) -> &str {
        &self.fault
    }
}

fn obey(message: &ArmCommand, scene: &mut Scene) -> Result<()> {
    match Option::from_message(message)? {
        Some(command) => scene.command(&command)?,
        None => scene.stop(),
    }
    Ok(())
}
