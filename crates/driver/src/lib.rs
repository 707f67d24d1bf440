//! A real Panda and its hand behind the safety filter, on franka-rs.
//!
//! The robot is ours only while a session lasts. At all other times its own controller holds it, and it can be guided.

mod error;
mod hand;
mod link;
mod state;
mod supervisor;

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use akb_arm::{ArmState, ArmStatus, Request, SafetyLimits};
pub use error::DriverError;
pub use franka::realtime::has_realtime_kernel;
use serde::{Deserialize, Serialize};
use supervisor::{Message, Supervisor};

/// Requests that may wait. If more come, they are dropped, and at worst the watchdog stops the arm.
const QUEUE: usize = 256;

/// Under the names of the franka node's parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DriverConfig {
    /// A host, or `host:port` with the hand on the next port.
    pub robot_ip: String,
    /// Insist on a real-time kernel, and on the right to use it.
    pub realtime: bool,
    /// Only listen to the robot.
    pub dry_run: bool,
    /// Newtons at which the robot's own reflex stops it.
    pub collision_force: f64,
    pub limits: SafetyLimits,
}

impl Default for DriverConfig {
    fn default() -> Self {
        let limits = SafetyLimits::default();
        Self { robot_ip: String::new(), realtime: true, dry_run: false, collision_force: 40.0, limits }
    }
}

impl DriverConfig {
    fn check(&self) -> Result<(), String> {
        if self.robot_ip.trim().is_empty() {
            return Err("robot_ip is required: the address of the robot's control box".into());
        }
        if !(5.0..=100.0).contains(&self.collision_force) {
            return Err(format!("collision_force must be from 5 to 100, not {}", self.collision_force));
        }
        self.limits.check()
    }
}

pub enum Event {
    /// Fifty times in each of the robot's seconds, and when it starts or stops following.
    State(Box<(ArmState, ArmStatus)>),
    Problem(String),
}

/// Dropping it brakes the arm, and waits until the robot has taken over.
pub struct Driver {
    messages: Option<SyncSender<Message>>,
    supervisor: Option<JoinHandle<()>>,
    /// The version of the protocol that the robot speaks.
    pub protocol: u16,
}

impl Driver {
    /// Connects, and moves nothing. A link that is lost later is tried again each second. `report` must not block.
    pub fn start(config: DriverConfig, report: impl FnMut(Event) + Send + 'static) -> Result<Self, DriverError> {
        config.check().map_err(DriverError::Setting)?;
        let supervisor = Supervisor::connect(config, Box::new(report))?;
        let (protocol, (messages, inbox)) = (supervisor.protocol(), sync_channel(QUEUE));
        let supervisor = std::thread::spawn(move || supervisor.run(&inbox));
        Ok(Self { messages: Some(messages), supervisor: Some(supervisor), protocol })
    }

    pub fn request(&self, request: Request) {
        self.send(Message::Request(request));
    }

    /// Clears the robot's error, which moves nothing. If the driver cannot take this now, `answer` is dropped.
    pub fn recover(&self, answer: impl FnOnce(Result<(), DriverError>) + Send + 'static) {
        self.send(Message::Recover(Box::new(answer)));
    }

    /// Brakes the arm and hands it back. `report` is dropped once that is done.
    pub fn close(&mut self) {
        self.messages = None;
    }

    pub fn is_closed(&self) -> bool {
        self.messages.is_none()
    }

    fn send(&self, message: Message) {
        _ = self.messages.as_ref().map(|messages| messages.try_send(message));
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.close();
        _ = self.supervisor.take().map(JoinHandle::join);
    }
}

/// The arm must still be braked after a panic on another thread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
