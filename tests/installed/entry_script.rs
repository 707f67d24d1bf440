//! `./akb` and its set-up steps.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output};

use crate::harness::checkout;

/// Runs `./akb` on a machine that has only these programs, and an empty cache.
fn akb_with_only(programs: &[&str]) -> String {
    let machine = tempfile::tempdir().unwrap();
    let basics = ["bash", "cksum", "cut", "dirname", "find", "flock", "mkdir", "readlink", "rm", "sort", "xargs"];
    for program in basics.iter().chain(programs) {
        let mut folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>().into_iter();
        let path = folders.find_map(|folder| Some(folder.join(program)).filter(|path| path.is_file())).unwrap();
        symlink(path, machine.path().join(program)).unwrap();
    }
    let mut akb = Command::new(checkout().join("akb"));
    let output = akb.arg("build").env_clear().env("PATH", machine.path()).env("HOME", machine.path()).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap().lines().last().unwrap().to_owned()
}

#[test]
fn a_missing_prerequisite_gets_one_sentence() {
    assert!(akb_with_only(&[]).starts_with("akb: cargo is missing: install"));
    assert!(akb_with_only(&["cargo"]).starts_with("akb: c++ is missing: install"));
    assert!(akb_with_only(&["cargo", "c++"]).starts_with("akb: micromamba is missing: install"));
}

fn set_up_step(folder: &Path, version: &str, step: &str) -> Output {
    let script = format!("set -euo pipefail; source \"$0\"; step() {{ {step}; }}; once stamp {version} step");
    Command::new("bash")
        .args(["-c", &script])
        .arg(checkout().join("stack/steps.sh"))
        .current_dir(folder)
        .output()
        .unwrap()
}

#[test]
fn a_step_runs_again_after_an_interruption_or_a_change_and_not_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let run = |version, step| set_up_step(folder.path(), version, step).status.success();
    assert!(!run("1", "echo killed >>runs; kill -9 $BASHPID"));
    assert!(!run("1", "echo failed >>runs; false; echo unreached >>runs"));
    assert!(run("1", "echo first >>runs") && run("1", "echo again >>runs") && run("2", "echo changed >>runs"));
    assert_eq!(fs_err::read_to_string(folder.path().join("runs")).unwrap(), "killed\nfailed\nfirst\nchanged\n");
}
