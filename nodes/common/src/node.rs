//! A node's life: start-up, the thread that spins it, and shutdown.

use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::panic;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures::Stream;
use r2r::builtin_interfaces::msg::Time;
use r2r::{ActionServerGoalRequest, LogSeverity, Publisher, WrappedActionTypeSupport, WrappedTypesupport};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::health::{self, Health};
use crate::topics::Topic;
use crate::{Inbox, Interrupt, parameters};

/// The longest that `Node::ros` waits for its turn. A message ends a spin at once.
const SPIN: Duration = Duration::from_millis(10);
/// r2r 0.9.7 never lets an action's goals expire. Once one is due to, each spin ends at once, and would take a whole core.
const ACTION_REST: Duration = Duration::from_millis(2);
const TIME_TO_TAKE_DOWN: Duration = Duration::from_secs(2);

/// The `main` of a node. Ctrl-C or SIGTERM drops `serve` at its next `await`.
pub fn run(name: &str, serve: impl AsyncFnOnce(Node) -> Result<()>) -> ExitCode {
    exit_code(name, run_to_end(name, async |node, mut interrupt| interrupt.or(serve(node)).await.unwrap_or(Ok(()))))
}

/// Logs the error that has ended a node.
pub fn exit_code(name: &str, outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(name, LogSeverity::Fatal, format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Runs `serve` as the node `/akb/NAME`, and leaves it to heed Ctrl-C.
///
/// `serve` has the calling thread to itself, so it may compute at length and hold what is not `Send`. Messages are
/// received meanwhile, and spawned tasks share one other thread.
pub fn run_to_end<T>(name: &str, serve: impl AsyncFnOnce(Node, Interrupt) -> Result<T>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (interrupt, node) = runtime.block_on(async { anyhow::Ok((Interrupt::new()?, Node::new(name)?)) })?;
    let spinner = Spinner::start(node.clone());
    let outcome = runtime.block_on(serve(node, interrupt));
    take_down((spinner, runtime));
    outcome
}

/// Ending a DDS participant can block, and a process that has ended its work must still tell why, and exit.
fn take_down(parts: impl Send + 'static) {
    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
        safe fn _exit(status: c_int) -> !;
    }
    extern "C" fn skip_destructors(status: c_int, _: *mut c_void) {
        _exit(status)
    }
    let (done, wait) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        drop(parts);
        done.send(())
    });
    if wait.recv_timeout(TIME_TO_TAKE_DOWN).is_err() {
        // SAFETY: glibc only stores the two pointers. The function then runs before DDS's own, which would block too.
        unsafe { on_exit(skip_destructors, std::ptr::null_mut()) };
    }
}

/// A handle to the running node, cheap to clone.
#[derive(Clone)]
pub struct Node(Arc<Shared>);

struct Shared {
    ros: Mutex<r2r::Node>,
    /// Taken before `ros`. A mutex is not fair, and without this one the spinning thread would never let go.
    turnstile: Mutex<()>,
    serves_action: AtomicBool,
    clock: Arc<Mutex<r2r::Clock>>,
    logger: String,
    health: Mutex<Health>,
}

impl Node {
    fn new(name: &str) -> Result<Self> {
        let mut ros = r2r::Node::create(create_context()?, name, "akb").context("cannot create the ROS node")?;
        parameters::serve(&mut ros)?;
        let (clock, logger) = (ros.get_ros_clock(), ros.logger().into());
        let shared = Shared {
            ros: ros.into(),
            turnstile: Mutex::default(),
            serves_action: false.into(),
            clock,
            logger,
            health: Mutex::default(),
        };
        let node = Self(Arc::new(shared));
        node.describe("version", akb_files::code_version());
        health::publish_every_second(&node)?;
        Ok(node)
    }

    /// For what has no method here, such as services. Nothing is received while this is held.
    pub fn ros(&self) -> MutexGuard<'_, r2r::Node> {
        let _turn = lock(&self.0.turnstile);
        lock(&self.0.ros)
    }

    /// Reads the parameters as a struct, which should have `#[serde(default, deny_unknown_fields)]`.
    pub fn parameters<T: Serialize + DeserializeOwned>(&self) -> Result<T> {
        parameters::read(&mut lock(&self.ros().params))
    }

    /// ROS time, which follows `/clock` under `use_sim_time`.
    pub fn now(&self) -> Time {
        r2r::Clock::to_builtin_time(&lock(&self.0.clock).get_now().unwrap_or_default())
    }

    pub fn publisher<T: WrappedTypesupport>(&self, topic: &Topic<T>) -> Result<Publisher<T>> {
        (self.ros().create_publisher(topic.name, topic.publisher_qos()))
            .with_context(|| format!("cannot publish on {}", topic.name))
    }

    /// Every message in turn. r2r queues eleven and then drops the new ones, so slow work needs `newest`.
    pub fn subscribe<T>(&self, topic: &Topic<T>) -> Result<impl Stream<Item = T> + Unpin + use<T>>
    where
        T: WrappedTypesupport + 'static,
    {
        self.ros()
            .subscribe(topic.name, topic.qos.clone())
            .with_context(|| format!("cannot subscribe to {}", topic.name))
    }

    pub fn serve_action<T: WrappedActionTypeSupport + 'static>(
        &self,
        name: &str,
    ) -> Result<impl Stream<Item = ActionServerGoalRequest<T>> + Unpin + use<T>> {
        self.0.serves_action.store(true, Ordering::Relaxed);
        Ok(self.ros().create_action_server(name)?)
    }

    /// Keeps only the newest message, so that no backlog can build.
    pub fn newest<T: WrappedTypesupport + Send + Sync + 'static>(&self, topic: &Topic<T>) -> Result<Inbox<T>> {
        self.recent(topic, 1)
    }

    /// Keeps the last `count` messages, to be found by their stamps.
    pub fn recent<T>(&self, topic: &Topic<T>, count: usize) -> Result<Inbox<T>>
    where
        T: WrappedTypesupport + Send + Sync + 'static,
    {
        Ok(Inbox::new(self.subscribe(topic)?, count))
    }

    pub fn info(&self, message: impl Display) {
        log(&self.0.logger, LogSeverity::Info, message);
    }

    /// Shows on `/diagnostics` and, unless the like was said in the last few seconds, in the log.
    pub fn warn(&self, message: impl Display) {
        self.complain(LogSeverity::Warn, message.to_string());
    }

    /// Counts one input as processed or skipped. A bad input is logged, and never ends the node.
    pub fn report(&self, outcome: Result<()>) {
        self.count(if outcome.is_ok() { "processed" } else { "skipped" }, 1);
        if let Err(error) = outcome {
            self.complain(LogSeverity::Error, format!("skipped: {error:#}"));
        }
    }

    /// Adds to a total on `/diagnostics`.
    pub fn count(&self, what: &'static str, more: u64) {
        self.health().count(what, more);
    }

    /// States a fact on `/diagnostics`, such as which model is in use.
    pub fn describe(&self, what: &'static str, value: impl Display) {
        self.health().describe(what, value.to_string());
    }

    fn complain(&self, severity: LogSeverity, message: String) {
        if self.health().note_problem(&message) {
            log(&self.0.logger, severity, message);
        }
    }

    pub(crate) fn health(&self) -> MutexGuard<'_, Health> {
        lock(&self.0.health)
    }
}

struct Spinner {
    stop: Arc<AtomicBool>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Spinner {
    fn start(node: Node) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let thread = std::thread::spawn(move || {
            while !stopped.load(Ordering::Relaxed) {
                node.ros().spin_once(SPIN);
                if node.0.serves_action.load(Ordering::Relaxed) {
                    std::thread::sleep(ACTION_REST);
                }
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(std::thread::JoinHandle::join);
    }
}

/// r2r panics when rcl refuses the command line or a parameter file, which is a user's mistake and no bug.
fn create_context() -> Result<r2r::Context> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let outcome = panic::catch_unwind(r2r::Context::create);
    panic::set_hook(hook);
    let refusal = |cause: Box<dyn std::any::Any + Send>| anyhow!(cause.downcast::<String>().unwrap_or_default());
    outcome.map_err(refusal).and_then(|context| Ok(context?)).context("ROS did not start")
}

fn log(logger: &str, severity: LogSeverity, message: impl Display) {
    // A message may quote a file, and r2r panics on a NUL.
    r2r::log(&message.to_string().replace('\0', ""), logger, file!(), line!(), severity);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
