//! A fake Panda in a ROS domain of its own, and the commands and clients that talk to it.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};

use akb_calibration::{Calibration, Mount};
use akb_cli::launch::PrivateDomain;
use nalgebra::Isometry3;
use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{Launch, akb, checkout, installed_program, json_of, number, signal, wait_until};
use crate::host::Host;

pub struct Lab {
    fake: Child,
    snapshots: Arc<Mutex<Vec<Value>>>,
    pub domain: Arc<PrivateDomain>,
    /// The home and the working directory of every command.
    pub folder: TempDir,
    /// Where the fake and the `akb` commands run, if not in this machine's own network.
    host: Option<Host>,
}

impl Lab {
    /// `settings` are the fake's parameters, such as `task:=opening`.
    pub fn new(settings: &[&str]) -> Self {
        Self::on(None, settings)
    }

    pub fn on(host: Option<Host>, settings: &[&str]) -> Self {
        let domain = Arc::new(PrivateDomain::claim().unwrap());
        let mut command = installed_program("fake_panda");
        command.arg("--ros-args").args(settings.iter().flat_map(|setting| ["-p", setting])).envs(domain.environment());
        host.iter().for_each(|host| _ = host.enter(&mut command));
        let mut fake = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (snapshots, lines) = (Arc::<Mutex<Vec<_>>>::default(), BufReader::new(fake.stdout.take().unwrap()).lines());
        let kept = Arc::clone(&snapshots);
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| kept.lock().unwrap().extend(serde_json::from_str(&line)))
        });
        wait_until("the fake Panda", || !snapshots.lock().unwrap().is_empty());
        Self { fake, snapshots, domain, folder: tempfile::tempdir().unwrap(), host }
    }

    pub fn calibrated(settings: &[&str]) -> Self {
        Self::new(settings).with_calibration()
    }

    /// It is the camera's true pose.
    pub fn with_calibration(self) -> Self {
        let (pose, camera_frame) = (pose(&self.now()["camera"]), "camera_color_optical_frame".into());
        Calibration { mount: Mount::Stand, camera_frame, pose, residual: None }.write(&self.calibration()).unwrap();
        self
    }

    pub fn calibration(&self) -> PathBuf {
        self.folder.path().join(".config/akbnet/calibration.yaml")
    }

    pub fn address(&self) -> String {
        self.now()["address"].as_str().unwrap().into()
    }

    pub fn now(&self) -> Value {
        self.history().last().unwrap().clone()
    }

    pub fn history(&self) -> MutexGuard<'_, Vec<Value>> {
        self.snapshots.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn wait_for(&self, what: &str, condition: impl Fn(&Value) -> bool) -> Value {
        let mut now = Value::Null;
        wait_until(what, || {
            now = self.now();
            condition(&now)
        });
        now
    }

    /// On the robot's clock.
    pub fn let_pass(&self, seconds: f64) -> Value {
        let end_s = number(&self.now()["time_s"]) + seconds;
        self.wait_for("time to pass", |now| number(&now["time_s"]) > end_s)
    }

    pub fn wait_for_mid_pull(&self) -> Value {
        self.wait_for("the pull", |now| now["held"] == true && (0.015..0.06).contains(&number(&now["change"])))
    }

    /// See `Event` in the fake Panda.
    pub fn cause(&self, event: Value) {
        writeln!(self.fake.stdin.as_ref().unwrap(), "{event}").unwrap();
    }

    pub fn akb(&self, arguments: &[&str]) -> Command {
        let mut command = akb();
        command
            .args(arguments)
            .envs(self.domain.environment())
            .env("HOME", self.folder.path())
            .current_dir(&self.folder);
        self.host.iter().for_each(|host| _ = host.enter(&mut command));
        command
    }

    /// `akb launch robot`, as it is run with a camera driver of one's own.
    pub fn robot_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.akb(&["launch", "robot", "camera:=false", "reliable:=true", "realtime:=false"]);
        command.arg(format!("robot_ip:={}", self.address())).args(arguments);
        command
    }

    pub fn launch_robot(&self, arguments: &[&str]) -> Launch {
        self.run(&mut self.robot_command(arguments))
    }

    /// The franka node alone.
    pub fn launch_arm(&self) -> Launch {
        let address = format!("robot_ip:='{}'", self.address());
        self.run(installed_program("franka").args(["--ros-args", "-p", "realtime:=false", "-p", &address]))
    }

    pub fn run(&self, command: &mut Command) -> Launch {
        Launch::of(command, Arc::clone(&self.domain))
    }

    /// A function of `clients/arm.py`.
    pub fn client_command(&self, scenario: &str) -> Command {
        let mut command = Command::new("python3");
        command.arg(checkout().join("tests/clients/arm.py")).arg(scenario).envs(self.domain.environment());
        command
    }

    pub fn client(&self, scenario: &str) -> Value {
        json_of(&mut self.client_command(scenario))
    }

    pub fn start_goal(&self) -> Child {
        let goal = self.now()["goal"].as_str().unwrap().to_owned();
        self.akb(&["manipulate", "--to", &goal, "--json"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn goal(&self) -> Value {
        result_of(self.start_goal())
    }

    /// Waits until the robot has the arm again, and checks that it then stays. Returns how far it came since `start`.
    pub fn distance_to_rest(&self, start: &Value) -> f64 {
        self.wait_for("the motion to end", |now| now["arm"]["mode"] != "Move");
        let (rest, later) = (self.let_pass(0.6), self.let_pass(0.7));
        assert!(
            distance(&rest, &later) < 1e-3 && rest["arm"]["starts"] == later["arm"]["starts"],
            "{rest} then {later}"
        );
        distance(start, &later)
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        signal(self.fake.id(), rustix::process::Signal::INT);
        _ = self.fake.wait();
        // Shown only if the test fails.
        println!("{}", self.now());
    }
}

pub fn result_of(command: Child) -> Value {
    let output = command.wait_with_output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

pub fn pose(value: &Value) -> Isometry3<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

/// Between the tool in two snapshots.
pub fn distance(first: &Value, second: &Value) -> f64 {
    (pose(&first["tool"]).translation.vector - pose(&second["tool"]).translation.vector).norm()
}

#[track_caller]
pub fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "{text} does not say {part:?}");
}
