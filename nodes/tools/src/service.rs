//! Calls a `std_srvs/Trigger`.

use std::time::Duration;

use akb_node::Node;
use anyhow::{Context, Result, ensure};
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use tokio::time::{sleep, timeout};

const PATIENCE: Duration = Duration::from_secs(10);
/// When we have found a server, it may not have found us yet, and its answer would be lost.
const DISCOVERY_LAG: Duration = Duration::from_millis(500);

/// Waits until a server is `available`, and can answer.
pub async fn meet(available: impl Future<Output = r2r::Result<()>>, patience: Duration) -> Option<()> {
    timeout(patience, available).await.ok()?.ok()?;
    sleep(DISCOVERY_LAG).await;
    Some(())
}

pub async fn trigger(node: &Node, name: &str) -> Result<()> {
    let client = node.ros().create_client::<Trigger::Service>(name, QosProfile::default())?;
    meet(r2r::Node::is_available(&client)?, PATIENCE).await.with_context(|| format!("nothing serves {name}"))?;
    let answer = timeout(PATIENCE, client.request(&Trigger::Request {})?).await;
    let answer = answer.ok().with_context(|| format!("{name} did not answer"))??;
    ensure!(answer.success, answer.message);
    Ok(())
}
