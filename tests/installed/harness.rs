//! Runs the installed programs and the Python clients, each test in a ROS domain of its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use akb_cli::launch::PrivateDomain;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::NamedTempFile;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn from_entry_script(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("these tests run through ./akb test").into()
}

pub fn akb() -> Command {
    Command::new(from_entry_script("AKB_PREFIX").join("bin/akb"))
}

pub fn installed_program(name: &str) -> Command {
    Command::new(from_entry_script("AKB_PREFIX").join("lib/akbnet").join(name))
}

/// The standard error of a command that must fail, and without a panic.
pub fn refusal_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.code() == Some(1) && !complaint.contains("panicked"), "{command:?}: {complaint}");
    complaint
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// The standard output of a command that must succeed, as JSON. No output is `null`.
pub fn json_of(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
}

/// Runs a script of `clients/` with other people's libraries.
pub fn outside(script: &str) -> Command {
    let mut python = Command::new(from_entry_script("AKB_OUTSIDE_PYTHON"));
    python.arg("-I").arg(checkout().join("tests/clients").join(script));
    python
}

pub fn rosbags(verb: &str, path: &Path, options: &[&str]) -> Value {
    json_of(outside("bags.py").arg(verb).arg(path).args(options))
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// A running `akb launch`. Dropping it is Ctrl-C.
pub struct Launch {
    pub process: Child,
    log: NamedTempFile,
    pub domain: Arc<PrivateDomain>,
}

impl Launch {
    pub fn start(name: &str, arguments: &[impl AsRef<OsStr>]) -> Self {
        Self::of(akb().args(["launch", name]).args(arguments), PrivateDomain::claim().unwrap().into())
    }

    /// Any program that runs until Ctrl-C.
    pub fn of(command: &mut Command, domain: Arc<PrivateDomain>) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.envs(domain.environment());
        let process = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log.as_file().try_clone().unwrap())
            .spawn()
            .unwrap();
        Self { process, log, domain }
    }

    pub fn perception() -> Self {
        Self::start("perception", &[""; 0])
    }

    pub fn bag(path: &Path) -> Self {
        Self::start("bag", &[format!("path:={}", path.display())])
    }

    /// Runs a function of `clients/scenarios.py` against this graph, and gives what it printed.
    pub fn client(&self, scenario: &str) -> Value {
        let script = checkout().join("tests/clients/scenarios.py");
        json_of(Command::new("python3").arg(script).arg(scenario).envs(self.domain.environment()))
    }

    /// An `akb` command that talks to this graph.
    pub fn akb(&self, arguments: &[&str]) -> Command {
        let mut command = akb();
        command.args(arguments).envs(self.domain.environment());
        command
    }

    pub fn log(&self) -> String {
        fs_err::read_to_string(self.log.path()).unwrap()
    }

    pub fn wait_for_log(&self, text: &str) {
        wait_until(text, || self.log().contains(text));
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_until("the launcher to end", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap()
    }

    /// The log of a launch that must fail by itself, and without a panic.
    pub fn failure(mut self) -> String {
        assert_eq!(self.wait_for_exit().code(), Some(1));
        let log = self.log();
        assert!(!log.contains("panicked") && !log.contains("signal"), "{log}");
        log
    }
}

impl Drop for Launch {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            signal(self.process.id(), Signal::INT);
            _ = self.process.wait();
        }
        // Shown only if the test fails.
        println!("{}", self.log());
    }
}
