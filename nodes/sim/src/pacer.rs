//! Keeps simulated time to the wall's, but holds it back while the arm moves and another node is short of CPU.
//!
//! Otherwise a busy machine would set off the watchdogs. A node that has died sets them off all the same.

use std::time::Duration;

use akb_node::{Inbox, Node, topics};
use anyhow::Result;
use r2r::akbnet_msgs::msg::{ArmCommand, Physics};
use tokio::time::{Instant, sleep, sleep_until, timeout};

/// Time stands still once it is this far past the last command.
const COMMAND_LEAD_S: f64 = 0.05;
/// The same for the last estimate. By then the camera has begun another frame.
const PERCEPTION_LEAD_S: f64 = 1.0 / crate::LEAST_FPS + 0.005;
/// Time that was lost is made up for, but no more than this at once.
const MAX_CATCH_UP: Duration = Duration::from_millis(10);
const GRACE: Duration = Duration::from_millis(30);

pub struct Pacer {
    /// After a pause this long, the node that was waited for is taken for dead.
    patience: Duration,
    due: Instant,
    commands: Pulse<ArmCommand>,
    estimates: Pulse<Physics>,
}

struct Pulse<T> {
    inbox: Inbox<T>,
    lead_s: f64,
    seen: u64,
    /// When to wait for the next message, unless that has been done in vain.
    deadline_s: Option<f64>,
}

impl Pacer {
    pub fn new(node: &Node, patience: Duration) -> Result<Self> {
        let commands = Pulse::new(node.newest(&topics::ARM_COMMAND)?, COMMAND_LEAD_S);
        let estimates = Pulse::new(node.newest(&topics::PHYSICS)?, PERCEPTION_LEAD_S);
        Ok(Self { patience, due: Instant::now(), commands, estimates })
    }

    /// Returns when the simulator, which is at `time_s`, may take a step of `step_s`.
    pub async fn wait(&mut self, time_s: f64, step_s: f64) {
        self.due = (self.due + Duration::from_secs_f64(step_s)).max(Instant::now() - MAX_CATCH_UP);
        sleep_until(self.due).await;
        let is_moving =
            self.commands.deadline_s.is_some() && self.commands.inbox.latest().is_some_and(|last| !last.stop);
        let patience = if is_moving { self.patience } else { Duration::ZERO };
        let start = Instant::now();
        self.commands.wait(time_s, patience).await;
        self.estimates.wait(time_s, patience).await;
        // What has reached us may not yet have reached the node that watches for it, so a long pause is not cut short.
        if start.elapsed() > MAX_CATCH_UP {
            sleep(GRACE).await;
            self.due = Instant::now();
        }
    }
}

impl<T: Send + Sync + 'static> Pulse<T> {
    fn new(inbox: Inbox<T>, lead_s: f64) -> Self {
        Self { inbox, lead_s, seen: 0, deadline_s: None }
    }

    async fn wait(&mut self, time_s: f64, patience: Duration) {
        if !patience.is_zero() && self.deadline_s.take_if(|deadline_s| time_s >= *deadline_s).is_some() {
            let news = async {
                while self.inbox.received() == self.seen {
                    self.inbox.next().await;
                }
            };
            _ = timeout(patience, news).await;
        }
        if std::mem::replace(&mut self.seen, self.inbox.received()) != self.seen {
            self.deadline_s = Some(time_s + self.lead_s);
        }
    }
}
