//! `akb demo`, and the commands on `akb launch sim`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::harness::{Launch, akb, json_of, number, refusal_of, rosbags};
use crate::lab::result_of;

#[test]
fn the_demo_opens_an_unseen_object_and_its_recording_plays() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = json_of(akb().args(["demo", "--json", "--out"]).arg(folder.path()));
    assert!(
        outcome["success"] == true && number(&outcome["opening"]) - number(&outcome["start"]) > 45_f64.to_radians(),
        "{outcome}"
    );
    assert!(fs_err::read(folder.path().join("opening-0.gif")).unwrap().starts_with(b"GIF89a"));
    let recording = folder.path().join("opening-0.mcap");
    assert!(number(&rosbags("read", &recording, &[])["/joint_states"]) > 200.0);
    assert_eq!(Launch::bag(&recording).client("first_frame")["sizes"][0], json!([640, 360]));
}

#[test]
fn a_series_gets_a_new_scene_for_each_trial_and_can_be_recorded() {
    let (folder, sim) =
        (tempfile::tempdir().unwrap(), Launch::start("sim", &["task:=pulling", "split:=train", "seed:=100"]));
    let mut series = sim.akb(&["manipulate", "--trials", "2", "--policy", "scripted", "--json"]);
    let mut series = series.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    series.stdin.take().unwrap().write_all(b"\ny\n\ny\n").unwrap();
    assert_eq!(result_of(series)["conditions"][0]["perceived"]["successes"], 2);
    assert!(fs_err::read_to_string(folder.path().join("trials/trial-002/trial.json")).unwrap().contains("pulling 102"));

    let mut record = sim.akb(&["record", "idle.mcap", "--seconds", "3", "--json"]);
    let written = json_of(record.current_dir(&folder));
    let read = rosbags("read", &folder.path().join("idle.mcap"), &[]);
    assert!(number(&read["/akb/arm/state"]) > 0.0 && read["/akb/arm/state"] == written["messages"]["/akb/arm/state"]);
    assert!(refusal_of(&mut record).contains("exists already"));
}

#[test]
fn a_camera_on_the_wrist_may_be_blind_while_the_hand_works() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["demo", "--camera", "wrist", "--seed", "3", "--json"];
    let output = akb().args(arguments).current_dir(&folder).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("no pixel has a depth"), "{log}");
}

#[test]
fn a_model_that_does_not_fit_is_refused_at_launch() {
    let pose = akb_files::share_dir().join("models/pose.safetensors");
    for argument in ["policy", "physics_model"] {
        assert!(
            Launch::start("sim", &[format!("{argument}:={}", pose.display())]).failure().contains("holds \"pose\"")
        );
    }
}
