//! Serves `/akb/manipulate`. It moves the arm only for a goal, and for one goal at a time.

mod arm;
mod ending;
mod perception;

use std::cell::Cell;
use std::convert::Infallible;
use std::process::ExitCode;
use std::time::Duration;

use akb_manipulation::{Manipulation, Policy, select_target};
use akb_node::{Node, topics};
use anyhow::Result;
use futures::{Stream, StreamExt};
use r2r::akbnet_msgs::action::Manipulate::{Action, Feedback, Goal};
use r2r::{ActionServerGoal, ActionServerGoalRequest};
use serde::{Deserialize, Serialize};

use crate::arm::Arm;
use crate::ending::Ending;
use crate::perception::Perception;

/// Feedback goes out this often even while nothing changes, so that a client can tell when this node has died.
const FEEDBACK_PERIOD: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// For goals that name none.
    policy: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { policy: "tqc".into() }
    }
}

struct Server {
    default_policy: Policy,
    perception: Perception,
    arm: Arm,
}

#[derive(Clone, Copy)]
struct Progress {
    phase: &'static str,
    change: f64,
}

fn main() -> ExitCode {
    akb_node::run("policy", serve)
}

async fn serve(node: Node) -> Result<()> {
    akb_learn::prepare_runtime(1);
    let default_policy = Policy::named(&node.parameters::<Settings>()?.policy)?;
    let mut server = Server { default_policy, perception: Perception::new(&node)?, arm: Arm::new(&node)? };
    let mut requests = node.ros().create_action_server::<Action>(topics::MANIPULATE)?;
    while let Some(request) = requests.next().await {
        node.report(server.answer(request, &mut requests).await.map(|summary| node.info(summary)));
    }
    Ok(())
}

impl Server {
    /// Every goal is accepted, because only a result can carry the name of a refusal.
    async fn answer(
        &mut self,
        request: ActionServerGoalRequest<Action>,
        others: &mut (impl Stream<Item = ActionServerGoalRequest<Action>> + Unpin),
    ) -> Result<String> {
        let (mut goal, mut cancellations) = request.accept()?;
        let progress = Cell::new(Progress { phase: "perceiving", change: 0.0 });
        let ending = tokio::select! {
            biased;
            Some(cancellation) = cancellations.next() => {
                cancellation.accept();
                Ending::Cancelled
            }
            Err(error) = turn_away(others) => return Err(error),
            outcome = self.pursue(&goal.goal, &progress) => outcome.err().unwrap_or(Ending::Succeeded),
            never = give_feedback(&goal, &progress) => match never {},
        };
        let result = ending.result(progress.get().change);
        let summary = format!("{}: {}", result.code_name, result.message);
        match ending {
            Ending::Succeeded => goal.succeed(result)?,
            Ending::Cancelled => goal.cancel(result)?,
            _ => goal.abort(result)?,
        }
        Ok(summary)
    }

    /// However this ends, even by being dropped, the arm is told to brake and hold.
    async fn pursue(&mut self, asked: &Goal, progress: &Cell<Progress>) -> Result<(), Ending> {
        let named = (!asked.policy.is_empty()).then(|| Policy::named(&asked.policy)).transpose()?;
        let policy = named.as_ref().unwrap_or(&self.default_policy);

        let frames = self.perception.gather().await?;
        let state = self.arm.state().await?;
        let target = select_target(&frames, &state)?;
        let mut manipulation = Manipulation::plan(&target, (asked.change != 0.0).then_some(asked.change), &state)?;

        let mut control = self.arm.take_control().await?;
        loop {
            let state = control.state().await?;
            let Some(command) = manipulation.command(policy, &state)? else { return Ok(()) };
            control.send(&command)?;
            progress.set(Progress { phase: manipulation.phase().name(), change: manipulation.change() });
        }
    }
}

async fn give_feedback(goal: &ActionServerGoal<Action>, progress: &Cell<Progress>) -> Infallible {
    loop {
        let Progress { phase, change } = progress.get();
        // Feedback is a courtesy: a goal goes on without it.
        _ = goal.publish_feedback(Feedback { phase: phase.into(), change });
        tokio::time::sleep(FEEDBACK_PERIOD).await;
    }
}

async fn turn_away(requests: &mut (impl Stream<Item = ActionServerGoalRequest<Action>> + Unpin)) -> Result<()> {
    while let Some(request) = requests.next().await {
        request.accept()?.0.abort(Ending::Busy.result(0.0))?;
    }
    Ok(())
}
