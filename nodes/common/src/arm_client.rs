//! A commander's end of the link to the arm.

use std::num::NonZeroU64;
use std::time::Duration;

use akb_arm::{ArmState, ArmStatus, Order, Request};
use r2r::Publisher;
use r2r::akbnet_msgs::msg;
use tokio::time::{Instant, sleep_until, timeout};

use crate::convert::{self, FromMessage};
use crate::{Inbox, Node, topics};

/// Safety does not rest on this: the arm has a watchdog of its own.
const SILENCE: Duration = Duration::from_secs(4);
const DISCOVERY: Duration = Duration::from_secs(12);
/// While a new process is still meeting the others, DDS can stall it for long enough to set off the watchdog.
const SETTLING: Duration = Duration::from_secs(2);
/// On the arm's clock. It may still be coming to rest from its last motion.
const TIME_TO_BE_HEARD_S: f64 = 6.0;

#[derive(Debug, thiserror::Error)]
pub enum ArmError {
    #[error("the arm cannot be reached: {0}")]
    Unreachable(String),
    #[error("the arm is not ready: {0}")]
    NotReady(String),
    #[error("the arm stopped: {0}")]
    Stopped(String),
}

pub struct ArmClient {
    node: Node,
    states: Inbox<msg::ArmState>,
    commands: Publisher<msg::ArmCommand>,
    created: Instant,
}

/// One motion. Dropping it makes the arm brake and hold.
pub struct Session<'a> {
    arm: &'a mut ArmClient,
    id: u64,
    pub state: ArmState,
}

impl ArmClient {
    pub fn new(node: &Node) -> anyhow::Result<Self> {
        let (states, commands) = (node.newest(&topics::ARM_STATE)?, node.publisher(&topics::ARM_COMMAND)?);
        Ok(Self { node: node.clone(), states, commands, created: Instant::now() })
    }

    /// A state from after this call, never one that a dead arm has left behind.
    pub async fn state(&mut self) -> Result<(ArmState, ArmStatus), ArmError> {
        self.states.skip();
        self.next().await
    }

    /// The state of an arm that could begin a motion now.
    pub async fn ready(&mut self) -> Result<(ArmState, ArmStatus), ArmError> {
        let (state, status) = self.state().await?;
        match (status.following, status.robot_fault.is_empty() || status.dry_run) {
            (true, _) => Err(ArmError::NotReady("another controller is driving it".into())),
            (_, false) => Err(ArmError::NotReady(status.robot_fault)),
            _ => Ok((state, status)),
        }
    }

    /// Repeats the first order until the arm follows it, so that no motion begins on a link that is not up.
    pub async fn begin(&mut self, first: impl Fn(&ArmState) -> Order) -> Result<Session<'_>, ArmError> {
        sleep_until(self.created + SETTLING).await;
        let (start, _) = self.ready().await?;
        let mut session = Session { arm: self, id: rand::random::<NonZeroU64>().get(), state: start };
        while session.state.time_s - start.time_s < TIME_TO_BE_HEARD_S {
            if session.exchange(first(&session.state)).await? {
                return Ok(session);
            }
        }
        Err(ArmError::NotReady("our commands do not reach it in time".into()))
    }

    /// Stops whoever is driving, and any goal that has yet to move. Returns once the arm has heard.
    pub async fn stop(&mut self) -> Result<(), ArmError> {
        const REPEATS: usize = 25;
        for repeat in 0.. {
            self.publish(&Request::Stop)?;
            let is_heard = self.commands.get_inter_process_subscription_count().is_ok_and(|count| count > 0);
            if !self.next().await?.1.following && is_heard && repeat >= REPEATS {
                break;
            }
        }
        Ok(())
    }

    async fn next(&mut self) -> Result<(ArmState, ArmStatus), ArmError> {
        let patience = if self.states.received() == 0 { DISCOVERY } else { SILENCE };
        let silent = |_| ArmError::Unreachable(format!("nothing came on {} for {patience:?}", topics::ARM_STATE.name));
        let message = timeout(patience, self.states.next()).await.map_err(silent)?;
        FromMessage::from_message(&*message)
            .map_err(|error| ArmError::Unreachable(format!("its state is bad: {error:#}")))
    }

    fn publish(&self, request: &Request) -> Result<(), ArmError> {
        let message = convert::arm_command(self.node.now(), request);
        self.commands.publish(&message).map_err(|error| ArmError::Unreachable(error.to_string()))
    }
}

impl Session<'_> {
    /// Answers `state`, and waits for the next one. An arm that has stopped is not started again.
    pub async fn send(&mut self, order: Order) -> Result<(), ArmError> {
        match self.exchange(order).await? {
            true => Ok(()),
            false => Err(ArmError::Stopped("its node has been restarted".into())),
        }
    }

    /// Unlike dropping it, this waits until the arm is free for the next session.
    pub async fn end(self) -> Result<(), ArmError> {
        self.send_stop();
        while matches!(self.arm.next().await?.1, ArmStatus { session, following: true, .. } if session == self.id) {}
        Ok(())
    }

    fn send_stop(&self) {
        let stop = convert::arm_command(self.arm.node.now(), &Request::Stop);
        // If this is lost, the watchdog does the same a moment later.
        _ = self.arm.commands.publish(&msg::ArmCommand { session: self.id, ..stop });
    }

    /// Returns whether the arm knows this session.
    async fn exchange(&mut self, order: Order) -> Result<bool, ArmError> {
        self.arm.publish(&Request::Move { session: self.id, answers_s: self.state.time_s, order })?;
        let (state, status) = self.arm.next().await?;
        self.state = state;
        match (status.session == self.id, status.following) {
            (true, true) if !status.hand_fault.is_empty() => Err(ArmError::Stopped(status.hand_fault)),
            (true, false) => Err(ArmError::Stopped(status.stop_cause)),
            (false, true) => Err(ArmError::NotReady("another controller is driving it".into())),
            (is_ours, _) => Ok(is_ours),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.send_stop();
    }
}
