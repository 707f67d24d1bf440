//! Meets a node's servers, and calls a `std_srvs/Trigger`.

use std::time::Duration;

use akb_node::Node;
use anyhow::{Context, Result, ensure};
use r2r::QosProfile;
use r2r::rcl_interfaces::srv::ListParameters;
use r2r::std_srvs::srv::Trigger;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(10);
const ASK_AGAIN: Duration = Duration::from_millis(500);

/// Waits until a server of the node `/akb/HOST` is `available` to a client that has just been made, and can answer it.
///
/// We may find a server seconds before it finds us, and it would then act on a request and lose its answer. DDS announces
/// a process's clients in order, so once a later client gets a harmless question answered, the earlier one is known too.
pub async fn meet(node: &Node, host: &str, available: impl Future<Output = r2r::Result<()>>) -> Result<()> {
    let name = format!("/akb/{host}/list_parameters");
    let later = node.ros().create_client::<ListParameters::Service>(&name, QosProfile::default())?;
    available.await?;
    r2r::Node::is_available(&later)?.await?;
    while timeout(ASK_AGAIN, later.request(&Default::default())?).await.is_err() {}
    Ok(())
}

pub async fn trigger(node: &Node, host: &str, name: &str) -> Result<()> {
    let client = node.ros().create_client::<Trigger::Service>(name, QosProfile::default())?;
    let met = timeout(PATIENCE, meet(node, host, r2r::Node::is_available(&client)?)).await;
    met.ok().with_context(|| format!("nothing serves {name}"))??;
    let answer = timeout(PATIENCE, client.request(&Trigger::Request {})?).await;
    let answer = answer.ok().with_context(|| format!("{name} did not answer"))??;
    ensure!(answer.success, answer.message);
    Ok(())
}
