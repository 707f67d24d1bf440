//! Listens to the running graph for a few seconds.

use std::collections::BTreeMap;
use std::time::Duration;

use akb_arm::{ArmState, ArmStatus};
use akb_cli::doctor::Finding;
use akb_geometry::{Base, Camera};
use akb_node::convert::FromMessage;
use akb_node::tf::{BASE_FRAME, Listener};
use akb_node::{Node, topics};
use anyhow::Result;
use futures::StreamExt;
use r2r::diagnostic_msgs::msg::DiagnosticStatus;
use r2r::qos::ReliabilityPolicy;
use tokio::time::{Instant, sleep};

const DISCOVERY: Duration = Duration::from_secs(3);
const START_UP: Duration = Duration::from_secs(10);
const LISTENING: Duration = Duration::from_secs(3);
/// Any slower, and the policy node takes perception for lost.
const MIN_FRAME_HZ: f64 = 10.0;
const MIN_STATE_HZ: f64 = 25.0;

pub struct Heard {
    pub findings: Vec<Finding>,
    /// With the protocol's version, if it is a real one.
    pub arm: Option<(ArmState, ArmStatus, Option<String>)>,
}

pub async fn listen(node: &Node) -> Result<Heard> {
    let (depths, physics, states) =
        (node.newest(&topics::DEPTH)?, node.newest(&topics::PHYSICS)?, node.newest(&topics::ARM_STATE)?);
    let transforms = Listener::new(node)?;
    sleep(DISCOVERY).await;
    let totals = || [depths.received(), physics.received(), states.received()];
    // A graph that has only just been launched gets time for its first messages.
    let is_published = |name| node.ros().get_publishers_info_by_topic(name, false).is_ok_and(|found| !found.is_empty());
    let (names, deadline) =
        ([topics::DEPTH.name, topics::PHYSICS.name, topics::ARM_STATE.name], Instant::now() + START_UP);
    while Instant::now() < deadline
        && names.into_iter().zip(totals()).any(|(name, total)| total == 0 && is_published(name))
    {
        sleep(Duration::from_millis(100)).await;
    }
    let before = totals();
    let mut nodes = BTreeMap::<String, DiagnosticStatus>::new();
    let mut diagnostics = std::pin::pin!(node.subscribe(&topics::DIAGNOSTICS)?.take_until(sleep(LISTENING)));
    while let Some(message) = diagnostics.next().await {
        nodes.extend(
            message.status.into_iter().filter_map(|status| Some((status.name.strip_prefix("/akb/")?.into(), status))),
        );
    }
    let rates: [f64; 3] =
        std::array::from_fn(|index| (totals()[index] - before[index]) as f64 / LISTENING.as_secs_f64());

    let mut findings = vec![
        topic(
            node,
            "depth topic",
            topics::DEPTH.name,
            rates[0],
            MIN_FRAME_HZ,
            "use a USB 3 port, and start another driver through `akb env`",
        )?,
        topic(
            node,
            "estimates",
            topics::PHYSICS.name,
            rates[1],
            MIN_FRAME_HZ,
            "mend the depth topic first, then free a core or lower width:= and height:=",
        )?,
        topic(
            node,
            "arm topic",
            topics::ARM_STATE.name,
            rates[2],
            MIN_STATE_HZ,
            "see what the franka node says, and check the network between the machines",
        )?,
    ];
    findings.push(match depths.latest().filter(|_| states.latest().is_some()) {
        Some(depth) => {
            let frame = &depth.header.frame_id;
            let found = transforms.lookup::<Camera, Base>(frame, BASE_FRAME, &depth.header.stamp).await;
            Finding::of(
                "TF",
                found.map(|_| format!("{frame} is placed in {BASE_FRAME}")),
                "run `akb calibrate`, and keep the machines' clocks in step",
            )
        }
        None => Finding::unchecked(
            "TF",
            "it takes both a camera and an arm",
            "run this again while `akb launch robot` runs",
        ),
    });
    let complaints = nodes.iter().filter(|(_, status)| status.level != DiagnosticStatus::OK as u8);
    findings.extend(
        complaints.map(|(name, status)| {
            Finding::new(&format!("{name} node"), false, &status.message, "see the launch's log")
        }),
    );

    let protocol = nodes.get("franka").and_then(|status| status.values.iter().find(|fact| fact.key == "protocol"));
    let arm = states.latest().and_then(|state| <(ArmState, ArmStatus)>::from_message(&*state).ok());
    Ok(Heard { findings, arm: arm.map(|(state, status)| (state, status, protocol.map(|fact| fact.value.clone()))) })
}

fn topic(node: &Node, check: &str, name: &str, rate_hz: f64, least_hz: f64, remedy: &str) -> Result<Finding> {
    let publishers = node.ros().get_publishers_info_by_topic(name, false)?;
    Ok(match &publishers[..] {
        [] => Finding::unchecked(
            check,
            &format!("nothing publishes {name}"),
            "run this again while `akb launch robot` runs, in the same ROS domain",
        ),
        [one] => {
            let is_reliable = one.qos_profile.reliability == ReliabilityPolicy::Reliable;
            let policy = if is_reliable { "reliable" } else { "best effort, which reliable:=true does not hear" };
            Finding::new(
                check,
                rate_hz >= least_hz,
                format_args!("{rate_hz:.0} Hz ({least_hz} are needed), {policy}"),
                remedy,
            )
        }
        many => Finding::new(
            check,
            false,
            format_args!("{} nodes publish {name}", many.len()),
            "end the other launch, or the bag that is playing",
        ),
    })
}
