//! The franka node against franka-sim, a robot server that we did not write.

use std::process::Command;

#[test]
#[ignore = "needs ../shared/data"]
fn the_franka_node_homes_follows_and_grasps_within_the_motion_limits() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/franka_sim/exercise");
    // franka-sim listens on every interface, so it gets a network that has none but loopback.
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--net", script]);
    let output = command.env("FR3_MJCF", akb_files::shared_data().join("fr3_mjcf/fr3.xml")).output().unwrap();
    let [report, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    println!("{report}{log}");
    assert!(output.status.success() && !log.contains("violat"));

    let ends: Vec<serde_json::Value> = report.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(ends.len(), 2);
    for end in ends {
        assert!(end["following"] == true && end["error_m"].as_f64().unwrap() < 0.01, "{end}");
    }
}
