//! The client of the `manipulate` action.

use std::cell::RefCell;
use std::time::Duration;

use akb_node::{Interrupt, Node, topics};
use anyhow::{Context, Result, bail};
use futures::StreamExt;
use r2r::ActionClient;
use r2r::akbnet_msgs::action::Manipulate::{self, Action, Goal};
use tokio::time::{sleep, timeout};

use crate::service::meet;

/// Long enough for a graph that has only just been launched.
const START_PATIENCE: Duration = Duration::from_secs(20);
/// The policy node gives feedback five times a second.
const SILENCE: Duration = Duration::from_secs(8);

pub struct Commander(ActionClient<Action>);

impl Commander {
    pub async fn connect(node: &Node) -> Result<Self> {
        let client = node.ros().create_action_client::<Action>(topics::MANIPULATE)?;
        let hint = ": is `akb launch sim` or `robot` running, in this ROS domain?";
        let met = timeout(START_PATIENCE, meet(node, "policy", r2r::Node::is_available(&client)?)).await;
        met.ok().with_context(|| format!("nothing serves {}{hint}", topics::MANIPULATE))??;
        Ok(Self(client))
    }

    /// Prints each phase, and keeps it in `phase`. An interrupt cancels the goal.
    /// An error means that the policy node gave no result.
    pub async fn pursue(
        &self,
        goal: Goal,
        interrupt: &mut Interrupt,
        phase: &RefCell<String>,
    ) -> Result<Manipulate::Result> {
        let accepted = timeout(SILENCE, self.0.send_goal_request(goal)?).await;
        let (goal, result, mut feedback) = accepted.ok().context("the policy node did not answer the goal")??;
        let mut ended = std::pin::pin!(async {
            let mut result = std::pin::pin!(result);
            loop {
                tokio::select! {
                    result = &mut result => return Ok(result?.1),
                    Some(news) = feedback.next() => {
                        if phase.replace(news.phase.clone()) != news.phase {
                            eprintln!("akb: {}", news.phase);
                        }
                    }
                    () = sleep(SILENCE) => bail!("the policy node has been silent for {SILENCE:?}"),
                }
            }
        });
        if let Some(result) = interrupt.or(&mut ended).await {
            return result;
        }
        // The request goes out at once. What came of it shows in the result.
        let _answer = goal.cancel()?;
        ended.await
    }
}
