//! The Franka Hand. Each of its commands blocks until it is done, and may never be, so it has threads of its own.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use akb_arm::ArmCommand;
use franka::{FrankaResult, Gripper, GripperState};

use crate::{DriverError, lock};

const SPEED_M_PER_S: f64 = 0.1;
/// Widths that differ by less are the same, and a width below it is a grasp.
const WIDTH_STEP_M: f64 = 0.001;
/// A homed hand's widest opening is within this of the nominal one.
const WIDTH_SLACK_M: f64 = 0.005;
const FORCE_STEP_N: f64 = 5.0;
/// The hand lets go of anything whose width is outside the tolerance, and we cannot know that width.
const ANY_WIDTH_M: f64 = 0.1;
/// Fingers that are closer than this have closed on nothing.
const THINNEST_M: f64 = 0.0005;
const ANSWER_TIMEOUT_S: f64 = 5.0;
const POLL_PERIOD: Duration = Duration::from_millis(5);
const RETRY_PERIOD: Duration = Duration::from_secs(1);

pub struct Fingers {
    pub width_m: f64,
    pub grasping: bool,
    pub fault: String,
}

/// Its threads end when it is dropped, or with the process if they are blocked.
pub struct Hand(Arc<Mutex<Shared>>);

#[derive(Clone, Copy)]
enum Motion {
    Move { width_m: f64 },
    Grasp { force_n: f64 },
}

struct Shared {
    /// Or why there is none.
    gripper: Result<Arc<Gripper>, String>,
    state: GripperState,
    /// The last that was asked for in this session, and whether it has yet to be sent.
    asked: Option<Motion>,
    is_pending: bool,
    is_busy: bool,
    busy_since_s: Option<f64>,
    failure: Option<String>,
}

impl Hand {
    pub fn connect(robot_address: &str) -> Result<Self, DriverError> {
        let address = match robot_address.rsplit_once(':').map(|(host, port)| (host, port.parse::<u16>())) {
            Some((host, Ok(port))) => format!("{host}:{}", port.wrapping_add(1)),
            _ => robot_address.into(),
        };
        let (gripper, state) = open(&address)
            .map_err(|cause| DriverError::Unreachable { address: format!("the hand at {address}"), cause })?;
        let shared = Arc::new(Mutex::new(Shared {
            gripper: Ok(gripper),
            state,
            asked: None,
            is_pending: false,
            is_busy: false,
            busy_since_s: None,
            failure: None,
        }));
        let [for_reader, for_sender] = [(); 2].map(|()| Arc::downgrade(&shared));
        std::thread::spawn(move || read_states(&for_reader, &address));
        std::thread::spawn(move || send_motions(&for_sender));
        Ok(Self(shared))
    }

    /// A repeat is dropped, and only the newest of the rest waits for its turn.
    pub fn ask(&self, command: &ArmCommand) {
        let mut shared = lock(&self.0);
        let motion = match command.gripper_width_m < WIDTH_STEP_M && command.grip_force_n > 0.0 {
            true => Motion::Grasp { force_n: command.grip_force_n },
            false => Motion::Move { width_m: command.gripper_width_m },
        };
        let before = match shared.asked {
            Some(before) => before,
            None => {
                shared.failure = None;
                let as_it_is = Motion::Move { width_m: shared.state.width };
                *shared.asked.insert(as_it_is)
            }
        };
        if !motion.is_like(before) {
            (shared.asked, shared.is_pending) = (Some(motion), true);
        }
    }

    /// The session has ended: what has not been sent yet never will be.
    pub fn forget(&self) {
        let mut shared = lock(&self.0);
        (shared.asked, shared.is_pending) = (None, false);
    }

    pub fn fingers(&self, time_s: f64) -> Fingers {
        let mut shared = lock(&self.0);
        let busy_s = if shared.is_busy { time_s - *shared.busy_since_s.get_or_insert(time_s) } else { 0.0 };
        let fault = match &shared.gripper {
            Err(cause) => cause.clone(),
            Ok(_) if busy_s > ANSWER_TIMEOUT_S => format!("the hand has not answered for over {ANSWER_TIMEOUT_S} s"),
            Ok(_) => shared.failure.clone().unwrap_or_default(),
        };
        let GripperState { width, is_grasped, .. } = shared.state;
        Fingers { width_m: width, grasping: is_grasped && width > THINNEST_M && !shared.is_busy, fault }
    }
}

impl Motion {
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Move { width_m }, Self::Move { width_m: other }) => (width_m - other).abs() < WIDTH_STEP_M,
            (Self::Grasp { force_n }, Self::Grasp { force_n: other }) => (force_n - other).abs() < FORCE_STEP_N,
            _ => false,
        }
    }
}

fn open(address: &str) -> FrankaResult<(Arc<Gripper>, GripperState)> {
    let gripper = Gripper::new(address)?;
    let state = gripper.read_once()?;
    Ok((gripper.into(), state))
}

fn read_states(shared: &Weak<Mutex<Shared>>, address: &str) {
    while let Some(shared) = shared.upgrade() {
        let gripper = lock(&shared).gripper.clone();
        let news = match gripper {
            Ok(gripper) => gripper.read_once().map(|state| (gripper, state)),
            Err(_) => {
                std::thread::sleep(RETRY_PERIOD);
                open(address)
            }
        };
        let mut shared = lock(&shared);
        match news {
            Ok((gripper, state)) => (shared.gripper, shared.state) = (Ok(gripper), state),
            Err(cause) => shared.gripper = Err(format!("the link to the hand is lost: {cause}")),
        }
    }
}

fn send_motions(shared: &Weak<Mutex<Shared>>) {
    while let Some(shared) = shared.upgrade() {
        std::thread::sleep(POLL_PERIOD);
        let mut guard = lock(&shared);
        let (true, Some(motion), Ok(gripper)) = (guard.is_pending, guard.asked, guard.gripper.clone()) else {
            continue;
        };
        (guard.is_pending, guard.is_busy, guard.busy_since_s) = (false, true, None);
        let widest_m = guard.state.max_width;
        drop(guard);
        let (outcome, what) = match motion {
            // Cut down to what an unhomed hand reports, "open" would be "close".
            Motion::Move { width_m } if width_m > widest_m + WIDTH_SLACK_M => {
                let cause = format!("the hand opens to only {:.0} mm: home it in Desk", 1e3 * widest_m);
                let mut guard = lock(&shared);
                (guard.is_busy, guard.failure) = (false, Some(cause));
                continue;
            }
            Motion::Move { width_m } => (gripper.move_gripper(width_m.min(widest_m), SPEED_M_PER_S), "move"),
            Motion::Grasp { force_n } => {
                (gripper.grasp(0.0, SPEED_M_PER_S, force_n, ANY_WIDTH_M, ANY_WIDTH_M), "grasp")
            }
        };
        let mut guard = lock(&shared);
        guard.is_busy = false;
        guard.failure = match outcome {
            Ok(true) => None,
            Ok(false) => Some(format!("the hand's {what} was unsuccessful")),
            Err(cause) => Some(format!("the hand's {what} failed ({cause}): has it been homed in Desk?")),
        };
    }
}
