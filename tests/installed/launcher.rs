//! `akb launch` and the life of the nodes' processes.

use std::collections::BTreeMap;

use rustix::process::Signal;

use crate::harness::{Launch, akb, signal, wait_until};

/// `launch perception` once it is up, and its nodes' process ids by name.
fn running() -> (Launch, BTreeMap<String, u32>) {
    let launch = Launch::perception();
    launch.wait_for_log("no depth image");
    let log = launch.log();
    let started =
        log.lines().filter_map(|line| line.strip_prefix("akb: started ")?.strip_suffix(')')?.split_once(" (pid "));
    let nodes: BTreeMap<_, _> = started.map(|(name, pid)| (name.to_owned(), pid.parse().unwrap())).collect();
    assert_eq!(Vec::from_iter(nodes.keys()), ["overlay", "physics", "pose", "preprocess", "twin"]);
    assert!(nodes.values().all(is_alive));
    (launch, nodes)
}

/// An orphan that has ended stays a zombie, without a program, where nothing reaps it.
fn is_alive(pid: &u32) -> bool {
    fs_err::read_link(format!("/proc/{pid}/exe")).is_ok()
}

#[test]
fn ctrl_c_leaves_no_process() {
    let (mut launch, nodes) = running();
    signal(launch.process.id(), Signal::INT);
    assert!(launch.wait_for_exit().success());
    assert!(!nodes.values().any(is_alive));
    assert!(!launch.log().contains("killing it"));
}

#[test]
fn a_killed_launcher_leaves_no_process() {
    let (launch, nodes) = running();
    signal(launch.process.id(), Signal::KILL);
    wait_until("the nodes to end", || !nodes.values().any(is_alive));
}

#[test]
fn a_node_that_dies_is_named_and_the_others_stop() {
    let (mut launch, nodes) = running();
    signal(nodes["physics"], Signal::KILL);
    assert!(!launch.wait_for_exit().success());
    assert!(launch.log().contains("the node physics died (signal: 9 (SIGKILL))"));
    assert!(!nodes.values().any(is_alive));
}

#[test]
fn an_unknown_launch_file_gets_the_known_ones() {
    let output = akb().args(["launch", "perceptoin"]).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("choose arm, bag, camera, perception, robot"));
}

fn with_parameter_file(text: &str) -> (Launch, tempfile::NamedTempFile) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs_err::write(file.path(), text).unwrap();
    (Launch::start("perception", &[format!("parameters:={}", file.path().display())]), file)
}

#[test]
fn parameters_come_from_a_file_and_cannot_be_set_later() {
    let (launch, _file) = with_parameter_file("\u{feff}/akb/overlay:\r\n  ros__parameters: {max_rate: 2}\r\n");
    assert_eq!(launch.client("parameters"), 2);
}

#[test]
fn a_mistake_in_a_parameter_file_is_named() {
    for (text, cause) in [
        ("/akb/overlay: {ros__parameters: {max_rat: 2}}", "unknown field `max_rat`"),
        ("/akb/overlay: {max_rate: 2}", "ros__parameters"),
    ] {
        let (launch, _file) = with_parameter_file(text);
        assert!(launch.failure().contains(cause));
    }
}

#[test]
fn a_missing_model_is_named() {
    let log = Launch::start("perception", &["pose_model:=absent.safetensors"]).failure();
    assert!(log.contains("absent.safetensors") && log.contains("the node pose died"));
}
