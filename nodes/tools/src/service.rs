//! Calls a `std_srvs/Trigger`.

use std::time::Duration;

use akb_node::Node;
use anyhow::{Context, Result, ensure};
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use tokio::time::{sleep, timeout};

use crate::commander::DISCOVERY_LAG;

const PATIENCE: Duration = Duration::from_secs(10);

pub async fn trigger(node: &Node, name: &str) -> Result<()> {
    let client = node.ros().create_client::<Trigger::Service>(name, QosProfile::default())?;
    timeout(PATIENCE, r2r::Node::is_available(&client)?)
        .await
        .ok()
        .with_context(|| format!("nothing serves {name}"))??;
    sleep(DISCOVERY_LAG).await;
    let answer = timeout(PATIENCE, client.request(&Trigger::Request {})?).await;
    let answer = answer.ok().with_context(|| format!("{name} did not answer"))??;
    ensure!(answer.success, answer.message);
    Ok(())
}
