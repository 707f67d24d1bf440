//! The connection to the arm, and the 1 kHz loop that runs on it during a session.

use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use akb_arm::Target;
use franka::{
    CartesianTargetControl, FrankaResult, JointTargetControl, JointTargetControlOptions, RealtimeConfig, Robot,
    RobotState, TargetControlOptions,
};

use crate::state::{check_end_effector, tool_in_end_effector};
use crate::{DriverConfig, DriverError, lock};

const POLL_PERIOD: Duration = Duration::from_millis(4);
/// The driver's own timeout is 1 s, but a loop that has failed may then wait for the robot without end.
const SILENCE: Duration = Duration::from_millis(1500);
/// The driver measures deviation from where a motion began. Our filter bounds the motion, so these never bind.
const ANY_DEVIATION: f64 = 10.0;
/// About how far the tool is from each joint's axis, in metres.
const JOINT_LEVERS: [f64; 7] = [0.9, 0.9, 0.7, 0.6, 0.3, 0.3, 0.2];

pub struct Link {
    robot: Arc<Robot>,
    mode: Mode,
    /// Written by the 1 kHz loop.
    observed: Arc<Mutex<RobotState>>,
    pub state: RobotState,
    state_came: Instant,
}

enum Mode {
    Idle,
    Driving(Control),
    /// The arm comes to rest, and is handed back to the robot.
    Finishing(JoinHandle<FrankaResult<()>>),
}

enum Control {
    Tool(CartesianTargetControl),
    Joints(JointTargetControl),
}

impl Link {
    pub fn connect(config: &DriverConfig) -> Result<Self, DriverError> {
        let realtime =
            if config.realtime && !config.dry_run { RealtimeConfig::Enforce } else { RealtimeConfig::Ignore };
        // On a thread of its own, because connecting raises the caller to the highest real-time priority.
        let robot = std::thread::scope(|scope| scope.spawn(|| Robot::new(&config.robot_ip, realtime)).join());
        let robot = robot.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let robot = robot.map_err(|cause| DriverError::connecting(&config.robot_ip, cause))?;
        let state = robot.read_once()?;
        check_end_effector(&state)?;
        Ok(Self { robot: robot.into(), mode: Mode::Idle, observed: Arc::default(), state, state_came: Instant::now() })
    }

    pub fn protocol(&self) -> u16 {
        self.robot.server_version()
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.mode, Mode::Idle)
    }

    /// Waits a moment, and takes the newest state. An error that does not end the link has ended the motion.
    pub fn refresh(&mut self) -> Result<(), DriverError> {
        std::thread::sleep(POLL_PERIOD);
        let state = match std::mem::replace(&mut self.mode, Mode::Idle) {
            Mode::Idle => self.robot.read_once()?,
            Mode::Driving(control) if !control.is_running() => return Ok(control.stop()?),
            Mode::Finishing(thread) if thread.is_finished() => return Ok(thread.join().unwrap_or(Ok(()))?),
            running => {
                self.mode = running;
                *lock(&self.observed)
            }
        };
        if state.time > self.state.time {
            (self.state, self.state_came) = (state, Instant::now());
        }
        if self.state_came.elapsed() > SILENCE { Err(DriverError::NoState) } else { Ok(()) }
    }

    /// Takes the arm over where it is.
    pub fn start(&mut self, target: &Target, config: &DriverConfig) -> Result<(), DriverError> {
        let force = config.collision_force;
        let (torques, wrench) =
            (JOINT_LEVERS.map(|lever| lever * force), [1.0, 1.0, 1.0, 0.5, 0.5, 0.5].map(|share| share * force));
        self.robot.set_collision_behavior_simple(torques, torques, wrench, wrench)?;

        let observed = Arc::clone(&self.observed);
        let observe = move |state: &RobotState| _ = observed.try_lock().map(|mut observed| *observed = *state);
        self.mode = Mode::Driving(if target.joints.is_some() {
            let options = JointTargetControlOptions::default().with_max_deviation(ANY_DEVIATION);
            Control::Joints(
                self.robot.start_joint_target_control(options.with_observer(move |state, _| observe(state)))?,
            )
        } else {
            let mut options = TargetControlOptions::default().with_observer(move |state, _| observe(state));
            (options.max_deviation, options.max_angular_deviation) = (ANY_DEVIATION, ANY_DEVIATION);
            options.limits.max_velocity = config.limits.speed;
            options.rotation_limits.max_velocity = config.limits.angular_speed;
            Control::Tool(self.robot.start_cartesian_target_control(options)?)
        });
        Ok(())
    }

    /// A loop that has ended tells why in the next `refresh`. Joints that are too near a limit for the driver are
    /// passed over, which leaves a target that is only a moment old.
    pub fn follow(&self, target: &Target) {
        _ = match (&self.mode, target.joints) {
            (Mode::Driving(Control::Joints(control)), Some(joints)) => control.set_joints(joints.into()),
            (Mode::Driving(Control::Tool(control)), None) => {
                let pose = target.command.tool * tool_in_end_effector(&self.state).inverse();
                control.set_target(pose.translation.into(), pose.rotation.coords.into())
            }
            _ => Ok(()),
        };
    }

    /// Left to itself, the loop would travel on to its last target before it ends.
    pub fn finish_at(&mut self, rest: &Target) {
        self.follow(rest);
        self.mode = match std::mem::replace(&mut self.mode, Mode::Idle) {
            Mode::Driving(control) => Mode::Finishing(std::thread::spawn(|| control.stop())),
            other => other,
        };
    }

    pub fn recover(&self) -> Result<(), DriverError> {
        Ok(self.robot.automatic_error_recovery()?)
    }
}

impl Control {
    fn is_running(&self) -> bool {
        match self {
            Self::Tool(control) => control.is_running(),
            Self::Joints(control) => control.is_running(),
        }
    }

    fn stop(self) -> FrankaResult<()> {
        match self {
            Self::Tool(control) => control.stop(),
            Self::Joints(control) => control.stop(),
        }
    }
}
