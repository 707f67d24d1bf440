//! `akb launch robot` with the fake Panda, as a researcher uses it.

use std::io::Write;
use std::process::{Command, Stdio};

use akb_arm::home;
use akb_geometry::seeded;
use akb_objects::Split;
use akb_sim::{Embodiment, Scenario, Scene, Task, capture};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{akb, checkout, installed_program, json_of, number, refusal_of, rosbags, signal};
use crate::lab::{Lab, assert_says, distance, result_of};

#[test]
fn the_robot_launch_opens_a_box_and_pulls_a_drawer() {
    for task in ["task:=opening", "task:=pulling"] {
        let lab = Lab::calibrated(&[task]);
        let _robot = lab.launch_robot(&[]);
        let result = lab.goal();
        assert!(result["success"] == true && lab.now()["success"] == true, "{result}");
        json_of(&mut lab.akb(&["arm", "home"]));
        assert!(lab.now()["success"] == true && lab.now()["arm"]["reflexes"] == json!([]));
    }
}

#[test]
fn the_robots_address_has_no_default() {
    assert!(refusal_of(akb().args(["launch", "robot", "--print"])).contains("robot_ip:= is required"));
}

#[test]
fn no_goal_is_taken_without_a_calibration() {
    let lab = Lab::new(&[]);
    let _robot = lab.launch_robot(&[]);
    let result = lab.goal();
    assert_eq!((&result["code"], &lab.now()["arm"]["requests"]), (&json!("NO_CALIBRATION"), &json!(0)));
    assert_says(&result["message"], "akb calibrate");
}

#[test]
fn no_goal_acts_on_a_recording_that_is_stamped_with_the_present() {
    let lab = Lab::calibrated(&[]);
    let (scene, frame) = (Scenario::draw(Task::Pulling, Split::Train, 100), lab.folder.path().join("frame"));
    let solids = Scene::new(&scene, Embodiment::WholeArm(home()), 0.08).solids();
    capture(&solids, &scene.viewpoint.camera(&home()), false, &mut seeded(0, 0)).unwrap().write_folder(&frame).unwrap();
    lab.cause(json!({"camera": false}));
    let _player =
        lab.run(installed_program("camera").args(["--ros-args", "-p", &format!("path:={}", frame.display())]));
    let _robot = lab.launch_robot(&[]);
    assert_says(&lab.goal()["message"], "a recording is playing");
    assert_eq!(lab.now()["arm"]["requests"], 0);
}

#[test]
fn a_dry_run_shows_the_motion_and_sends_nothing() {
    let lab = Lab::calibrated(&[]);
    let _robot = lab.launch_robot(&["dry_run:=true"]);
    assert_eq!(lab.goal()["code"], "DRY_RUN");
    let path = lab.client("plan");
    assert!(path.as_array().unwrap().iter().any(|point| number(&point[2]) < 0.2), "{path}");
    assert_says(&lab.client("step")["stop_cause"], "dry run");
    assert!(refusal_of(&mut lab.akb(&["arm", "recover"])).contains("dry run"));
    assert_eq!((&lab.now()["arm"]["requests"], &lab.now()["hand"]["commands"]), (&json!(0), &json!([])));
}

#[test]
fn a_second_goal_is_turned_away_and_ctrl_c_cancels_the_first() {
    let lab = Lab::calibrated(&[]);
    let parameters = lab.folder.path().join("slow.yaml");
    fs_err::write(&parameters, "/akb/franka: {ros__parameters: {limits: {speed: 0.02}}}").unwrap();
    let _robot = lab.launch_robot(&[&format!("parameters:={}", parameters.display())]);
    let first = lab.start_goal();
    lab.wait_for("the approach", |now| number(&now["speed"]) > 0.005);
    assert!(refusal_of(&mut lab.akb(&["manipulate", "--out", "other"])).contains("BUSY"));
    assert!(refusal_of(&mut lab.akb(&["arm", "home"])).contains("another controller"));
    signal(first.id(), Signal::INT);
    assert_eq!(result_of(first)["code"], "CANCELLED");
    assert!(lab.distance_to_rest(&lab.now()) < 0.01);
    assert!(lab.history().iter().all(|then| number(&then["speed"]) < 0.03));
}

#[test]
fn the_example_drives_the_arm_and_its_recording_cannot() {
    let lab = Lab::new(&[]);
    let (node, start) = (lab.launch_arm(), lab.now());
    let mut player = lab.run(&mut lab.client_command("replay"));
    player.wait_for_log("listening");
    json_of(Command::new("python3").arg(checkout().join("examples/drive_arm.py")).envs(lab.domain.environment()));
    let furthest_m = lab.history().iter().map(|then| distance(&start, then)).fold(0.0, f64::max);
    assert!((furthest_m - 0.1).abs() < 0.005 && distance(&start, &lab.now()) < 0.005, "{furthest_m}");

    assert!(player.wait_for_exit().success());
    node.wait_for_log("it was delayed or recorded");
    assert_eq!(lab.now()["arm"]["starts"], 1);
}

fn series(lab: &Lab) -> std::process::Child {
    let mut command =
        lab.akb(&["manipulate", "--trials", "1", "--policy", "tqc", "--policy", "absent.safetensors", "--json"]);
    command.args(["--object", "=drawer", "--seed", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

fn answer(mut series: std::process::Child, answers: &str) -> Value {
    series.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    result_of(series)
}

#[test]
fn a_series_keeps_every_trial_and_resumes() {
    let lab = Lab::calibrated(&[]);
    let _robot = lab.launch_robot(&[]);
    assert_eq!((&answer(series(&lab), "")["remaining"], &lab.now()["arm"]["starts"]), (&json!(2), &json!(0)));
    // The operator leaves before judging the first trial. Whichever comes first, spare Enters are passed over.
    assert_eq!(answer(series(&lab), "\n")["remaining"], 1);
    let end = answer(series(&lab), "Yes, a little late\r\n\n\n\nn\n");
    assert_eq!((&end["remaining"], &end["conditions"][0]["refused"]), (&json!(0), &json!(1)), "{end}");
    assert_eq!(end["conditions"][1]["perceived"]["successes"], 1, "{end}");

    let log = lab.folder.path().join("trials");
    let table = fs_err::read_to_string(log.join("trials.csv")).unwrap();
    assert!(
        table.lines().count() == 3 && table.contains("refused,UNUSABLE_POLICY") && table.contains("a little late"),
        "{table}"
    );
    assert!(table.contains(",'=drawer,") && log.join("summary.png").is_file());
    let read = |path: std::path::PathBuf| akb_files::read_json::<Value>(&path).unwrap();
    let mut folders = ["trial-001", "trial-002"].into_iter().map(|name| log.join(name));
    let folder = folders.find(|folder| read(folder.join("trial.json"))["code"] == "SUCCEEDED").unwrap();
    let trial = read(folder.join("trial.json"));
    ["policy", "pose.model", "physics.model", "policy.calibration"]
        .iter()
        .for_each(|key| assert_says(&trial["software"][key], "sha256:"));
    assert_says(&trial["software"]["franka.version"], env!("CARGO_PKG_VERSION"));
    assert!((0.3..30.0).contains(&number(&trial["peak_force_n"])), "{trial}");
    assert_eq!(read(folder.join("estimate.json"))["object"]["category"], "drawer");
    assert!(fs_err::read_to_string(folder.join("force.csv")).unwrap().contains(",moving,"));
    let topics = rosbags("read", &folder.join("recording.mcap"), &[]);
    for topic in ["/camera/camera/color/image_raw", "/akb/articulation", "/akb/arm/command", "/tf_static", "/akb/plan"]
    {
        assert!(number(&topics[topic]) > 0.0, "{topic}");
    }
}
