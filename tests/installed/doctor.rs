//! `akb doctor`.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::lab::{Lab, assert_says, result_of};

/// The findings by their checks.
fn findings(command: &mut Command) -> Value {
    let report = result_of(command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| (finding["verdict"] == "ok") == (finding["remedy"] == "")), "{report}");
    findings.iter().map(|finding| (finding["check"].as_str().unwrap(), finding.clone())).collect()
}

#[test]
fn without_a_graph_it_listens_to_the_robot_itself() {
    let lab = Lab::new(&[]);
    lab.cause(json!({"arm": {"force_bias": [0, 0, -9.81]}}));
    let found = findings(&mut lab.akb(&["doctor", "--robot-ip", &lab.address()]));
    for (check, verdict) in
        [("ROS", "ok"), ("models", "ok"), ("robot link", "ok"), ("calibration", "problem"), ("TF", "unchecked")]
    {
        assert_eq!(found[check]["verdict"], verdict, "{found}");
    }
    assert_says(&found["protocol"]["detail"], "version 5");
    assert_says(&found["payload"]["remedy"], "+1.00 kg");
    assert_eq!(lab.now()["arm"]["requests"], 0);

    let old = Lab::new(&["protocol:=4"]);
    assert_says(&findings(&mut old.akb(&["doctor", "--robot-ip", &old.address()]))["protocol"]["remedy"], "update");
}

#[test]
fn with_a_graph_it_checks_the_topics_and_tf() {
    let lab = Lab::calibrated(&[]);
    let robot = lab.launch_robot(&[]);
    lab.cause(json!({"arm": {"stop_button": true}}));
    robot.wait_for_log("User stopped");
    let found = findings(&mut lab.akb(&["doctor"]));
    assert_says(&found["depth topic"]["detail"], "reliable");
    assert_says(&found["robot link"]["detail"], "release the stop button");
    assert_eq!((&found["calibration"]["verdict"], &found["payload"]["verdict"]), (&json!("ok"), &json!("ok")));
    assert_says(&found["TF"]["detail"], "is placed in panda_link0");
}

#[test]
fn a_broken_install_is_a_finding() {
    let lab = Lab::new(&[]);
    let found = findings(lab.akb(&["doctor"]).env_remove("LD_LIBRARY_PATH").env("AKB_SHARE", lab.folder.path()));
    assert_says(&found["ROS"]["detail"], "akb_tools cannot run");
    assert_says(&found["models"]["detail"], "pose.safetensors");
}
