//! The franka node: a real Panda behind the safety filter. Starting it moves nothing.

use std::process::ExitCode;

use akb_arm::{ArmState, ArmStatus, Order, Request, home};
use akb_driver::{Driver, DriverConfig, Event};
use akb_node::{ArmPublisher, Interrupt, Node, PlanView, convert, topics};
use anyhow::{Result, bail};
use futures::StreamExt;
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use tokio::sync::mpsc;

/// Events that may wait to be published. The arm's safety never waits for them.
const QUEUE: usize = 16;

fn main() -> ExitCode {
    akb_node::exit_code("franka", akb_node::run_to_end("franka", serve))
}

async fn serve(node: Node, mut interrupt: Interrupt) -> Result<()> {
    let config: DriverConfig = node.parameters()?;
    let dry_run_view = config.dry_run.then(|| PlanView::new(&node)).transpose()?;
    let ((sender, mut events), clock) = (mpsc::channel(QUEUE), node.clone());
    let mut driver = Driver::start(config, move |event| _ = sender.try_send((clock.now(), event)))?;
    node.describe("protocol", driver.protocol);

    let output = ArmPublisher::new(&node)?;
    let mut commands = node.subscribe(&topics::ARM_COMMAND)?;
    let mut recoveries = node.ros().create_service::<Trigger::Service>(topics::RECOVER, QosProfile::default())?;
    let mut last_status = ArmStatus::default();
    loop {
        tokio::select! {
            // States go on while the arm brakes, so that its commander learns why.
            None = interrupt.or(std::future::pending::<()>()), if !driver.is_closed() => driver.close(),
            Some(command) = commands.next() => {
                let request = convert::arm_request(&command);
                dry_run_view.iter().for_each(|view| show(view, &request));
                driver.request(request);
            }
            Some(call) = recoveries.next() => driver.recover(|outcome| {
                let message = outcome.as_ref().err().map(ToString::to_string).unwrap_or_default();
                _ = call.respond(Trigger::Response { success: outcome.is_ok(), message });
            }),
            event = events.recv() => match event {
                Some((stamp, Event::State(news))) => {
                    let (state, status) = *news;
                    node.report(output.publish(&stamp, &state, &status));
                    warn_of_faults(&node, &last_status, &status);
                    last_status = status;
                }
                Some((_, Event::Problem(problem))) => node.warn(problem),
                None if driver.is_closed() => return Ok(()),
                None => bail!("the driver has crashed"),
            },
        }
    }
}

fn show(view: &PlanView, request: &Request) {
    let Request::Move { order, .. } = request else { return };
    _ = match order {
        Order::Follow(command) => view.show(&[command.tool]),
        Order::Home => view.show(&[ArmState::at_rest(home()).tool]),
        Order::Impossible(_) => view.show(&[]),
    };
}

fn warn_of_faults(node: &Node, before: &ArmStatus, now: &ArmStatus) {
    if !now.stop_cause.is_empty() && (now.session, &now.stop_cause) != (before.session, &before.stop_cause) {
        node.info(format_args!("the arm holds its pose: {}", now.stop_cause));
    }
    [&now.robot_fault, &now.hand_fault]
        .into_iter()
        .filter(|fault| !fault.is_empty())
        .for_each(|fault| node.warn(fault));
}
