//! The robot, as the franka node reports it or else over a connection that only listens.

use std::time::Duration;

use akb_arm::{ArmState, ArmStatus};
use akb_cli::doctor::Finding;
use akb_driver::{Driver, DriverConfig, DriverError, Event, has_realtime_kernel};
use rustix::process::{Resource, geteuid, getrlimit};

/// A rightly set payload leaves less than this.
const MAX_FORCE_AT_REST_N: f64 = 6.0;
const TOP_PRIORITY: u64 = 99;

pub fn examine(heard: Option<(ArmState, ArmStatus, Option<String>)>, address: Option<&str>) -> Vec<Finding> {
    let mut findings = vec![realtime()];
    let (state, status, protocol) = match (heard, address) {
        (Some(heard), _) => heard,
        (None, None) => {
            findings.push(Finding::unchecked(
                "robot link",
                "no arm was heard",
                "give --robot-ip, or run this while `akb launch robot` runs",
            ));
            return findings;
        }
        (None, Some(address)) => match listen(address) {
            Ok(heard) => heard,
            Err(error) => {
                let (check, remedy) = match error {
                    DriverError::Protocol(_) => ("protocol", "update the robot's system in Desk"),
                    DriverError::LongTool(_) => {
                        ("end effector", "fit the stock fingers, and choose the Franka Hand in Desk")
                    }
                    _ => {
                        ("robot link", "see that Desk opens in a browser at this address, and that FCI is active there")
                    }
                };
                findings.push(Finding::new(check, false, error, remedy));
                return findings;
            }
        },
    };
    let faults: Vec<_> =
        [&*status.robot_fault, &status.hand_fault].into_iter().filter(|fault| !fault.is_empty()).collect();
    let link = if faults.is_empty() { "the arm and the hand answer, and are ready".into() } else { faults.join("; ") };
    findings.push(Finding::new("robot link", faults.is_empty(), link, "do as it says, then run this again"));
    findings.extend(protocol.map(|version| Finding::new("protocol", true, format_args!("version {version}"), "")));
    findings.push(payload(&state, &status));
    findings
}

fn listen(address: &str) -> Result<(ArmState, ArmStatus, Option<String>), DriverError> {
    let (sender, events) = std::sync::mpsc::channel();
    let config = DriverConfig { robot_ip: address.into(), dry_run: true, ..Default::default() };
    let driver = Driver::start(config, move |event| _ = sender.send(event))?;
    match events.recv_timeout(Duration::from_secs(3)) {
        Ok(Event::State(news)) => Ok((news.0, news.1, Some(driver.protocol.to_string()))),
        _ => Err(DriverError::NoState),
    }
}

fn realtime() -> Finding {
    let may_raise =
        geteuid().is_root() || getrlimit(Resource::Rtprio).current.is_none_or(|limit| limit >= TOP_PRIORITY);
    let (detail, remedy) = match (has_realtime_kernel(), may_raise) {
        (false, _) => ("this kernel is not PREEMPT_RT", "boot one on the machine that runs the franka node"),
        (_, false) => (
            "this user may not use real-time priority",
            "add `USER - rtprio 99` to /etc/security/limits.conf, and log in again",
        ),
        _ => ("a PREEMPT_RT kernel, and the right to use it", ""),
    };
    Finding::new("real time", remedy.is_empty(), detail, remedy)
}

fn payload(state: &ArmState, status: &ArmStatus) -> Finding {
    if status.following || state.grasping || state.tool_velocity.norm() > 0.01 {
        return Finding::unchecked(
            "payload",
            "the arm is moving or holds something",
            "run this again when it rests, touching nothing",
        );
    }
    let (force_n, excess_kg) = (state.force_n.norm(), -state.force_n.z / 9.81);
    let remedy =
        format!("if nothing touches the arm, change the end effector's mass in Desk by about {excess_kg:+.2} kg");
    Finding::new("payload", force_n < MAX_FORCE_AT_REST_N, format_args!("{force_n:.1} N on the tool at rest"), &remedy)
}
