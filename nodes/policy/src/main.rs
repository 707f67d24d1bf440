//! Serves `/akb/manipulate`. It moves the arm only for a goal, and for one goal at a time.

mod ending;
mod lifting;
mod perception;
mod placement;
mod pursuit;

use std::cell::RefCell;
use std::convert::Infallible;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use akb_arm::StopCause;
use akb_manipulation::Policy;
use akb_node::{ArmClient, ArmError, DeviceName, Inbox, Node, PlanView, topics};
use anyhow::Result;
use futures::{Stream, StreamExt};
use r2r::akbnet_msgs::action::Manipulate::{Action, Feedback};
use r2r::akbnet_msgs::msg::ArmCommand;
use r2r::{ActionServerGoal, ActionServerGoalRequest};
use serde::{Deserialize, Serialize};

use crate::ending::Ending;
use crate::perception::Perception;
use crate::placement::Placement;
use crate::pursuit::{Progress, Pursuer};

/// Feedback goes out this often even while nothing changes, so that a client can tell when this node has died.
const FEEDBACK_PERIOD: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// For goals that name none.
    policy: String,
    /// Without one, TF must know where the camera is.
    calibration: Option<PathBuf>,
    device: DeviceName,
}

impl Default for Settings {
    fn default() -> Self {
        Self { policy: "tqc".into(), calibration: None, device: DeviceName::Cpu }
    }
}

fn main() -> ExitCode {
    akb_node::run("policy", serve)
}

async fn serve(node: Node) -> Result<()> {
    akb_learn::prepare_runtime(1);
    let Settings { policy, calibration, device } = node.parameters()?;
    let device = akb_learn::choose_device(device.is_cuda())?;
    // One that does not fit is refused now, and not at the first goal.
    Policy::named(&policy, device)?;
    let perception = Perception::new(&node, Placement::new(&node, calibration)?)?;
    let mut pursuer = Pursuer {
        default_policy: policy,
        device,
        perception,
        arm: ArmClient::new(&node)?,
        view: PlanView::new(&node)?,
    };
    let is_from_operator = |command: &ArmCommand| std::future::ready(command.stop && command.session == 0);
    let mut stops = Inbox::new(node.subscribe(&topics::ARM_COMMAND)?.filter(is_from_operator), 1);
    let mut requests = node.serve_action::<Action>(topics::MANIPULATE)?;
    while let Some(request) = requests.next().await {
        node.report(answer(&mut pursuer, request, &mut requests, &mut stops).await.map(|summary| node.info(summary)));
    }
    Ok(())
}

/// Every goal is accepted, because only a result can carry the name of a refusal.
async fn answer(
    pursuer: &mut Pursuer,
    request: ActionServerGoalRequest<Action>,
    others: &mut (impl Stream<Item = ActionServerGoalRequest<Action>> + Unpin),
    stops: &mut Inbox<ArmCommand>,
) -> Result<String> {
    stops.skip();
    let (mut goal, mut cancellations) = request.accept()?;
    let progress = RefCell::new(Progress { phase: "perceiving", result: Default::default() });
    let ending = tokio::select! {
        biased;
        Some(cancellation) = cancellations.next() => {
            cancellation.accept();
            Ending::Cancelled
        }
        _ = stops.next() => ArmError::Stopped(StopCause::Asked.to_string()).into(),
        Err(error) = turn_away(others) => return Err(error),
        outcome = pursuer.pursue(&goal.goal, &progress) => outcome.err().unwrap_or(Ending::Succeeded),
        never = give_feedback(&goal, &progress) => match never {},
    };
    let result = ending.result(progress.into_inner().result);
    let summary = format!("{}: {}", result.code_name, result.message);
    match ending {
        Ending::Succeeded => goal.succeed(result)?,
        Ending::Cancelled => goal.cancel(result)?,
        _ => goal.abort(result)?,
    }
    Ok(summary)
}

async fn give_feedback(goal: &ActionServerGoal<Action>, progress: &RefCell<Progress>) -> Infallible {
    loop {
        let feedback = Feedback { phase: progress.borrow().phase.into(), opening: progress.borrow().result.opening };
        // Feedback is a courtesy: a goal goes on without it.
        _ = goal.publish_feedback(feedback);
        tokio::time::sleep(FEEDBACK_PERIOD).await;
    }
}

async fn turn_away(requests: &mut (impl Stream<Item = ActionServerGoalRequest<Action>> + Unpin)) -> Result<()> {
    while let Some(request) = requests.next().await {
        request.accept()?.0.abort(Ending::Busy.result(Default::default()))?;
    }
    Ok(())
}
