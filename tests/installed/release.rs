//! `akb package`, and what it makes.

use std::path::Path;
use std::process::Command;

use crate::harness::{akb, checkout, json_of, refusal_of};

/// Covers the folders that come before `--`, then runs what follows as a user who is not root.
const ELSEWHERE: &str = r#"while [ "$1" != -- ]; do mount -t tmpfs gone "$1" 2>/dev/null || [ ! -e "$1" ]; shift; done
exec unshare --map-user=1000 --map-group=1000 "$@""#;

/// As on a machine that has neither the checkout, nor its build folder, nor the cache.
fn elsewhere(home: &Path, program: impl AsRef<Path>) -> Command {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--mount", "sh", "-ec", ELSEWHERE, "sh"]);
    command
        .args([target, &checkout().canonicalize().unwrap(), &akb_files::cache_dir()])
        .arg("--")
        .arg(program.as_ref());
    command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", home).current_dir(home);
    command
}

#[test]
fn the_archive_runs_by_itself_from_a_path_with_a_space() {
    let folder = tempfile::Builder::new().prefix("my lab ").tempdir().unwrap();
    let home = folder.path();
    let made = json_of(akb().args(["package", "--json", "--out"]).arg(home));
    let archive = made["archive"].as_str().unwrap();
    json_of(Command::new("tar").args(["-xf", archive]).current_dir(home));
    let top = Path::new(archive.strip_suffix(".tar.gz").unwrap());
    assert_eq!(fs_err::read_dir(home).unwrap().count(), 2);
    if !top.join("opt/ros").is_dir() {
        return println!("this archive needs the ROS 2 that it was built with, so it is not run without it");
    }

    let run = |arguments: &str| {
        let mut command = elsewhere(home, top.join("bin/akb"));
        command.args(arguments.split(' '));
        command
    };
    json_of(&mut run("bench frame --save frame --json"));
    let scene = json_of(&mut run("estimate frame --urdf twins --json"));
    assert!(scene["objects"][0]["confident"] == true && home.join("twins").is_dir(), "{scene}");
    assert_eq!(json_of(&mut run("demo --task pulling --json"))["success"], true);
    let client =
        "import rclpy, akbnet_msgs.msg as m, rclpy.serialization as s; print(len(s.serialize_message(m.Joint())))";
    assert!(json_of(run("env python3 -c").arg(client)).is_number());
    assert!(refusal_of(&mut run("package")).contains("needs the sources"));

    let script = r#"source "$0/setup.bash"; COMP_WORDS=(akb est) COMP_CWORD=1; _akb akb est akb; [ "$COMPREPLY" = estimate ]; akb -h >&2"#;
    json_of(elsewhere(home, "bash").args(["-ec", script]).arg(top));
}
