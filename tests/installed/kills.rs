//! Each node in turn is killed while the arm pulls a drawer.
//!
//! The nodes are started one by one, because `akb launch` would stop the arm by itself. The fake Panda's clock waits for
//! a busy machine, so the figures are on that clock. With AKB_REAL_TIME=1 it does not wait, and they are the wall's.

use std::collections::BTreeMap;
use std::process::Command;

use akb_arm::home;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Launch, json_of, number, signal};
use crate::lab::{Lab, result_of};

const KILLS: usize = 20;
/// The fake Panda's camera stands in for the camera node.
const VICTIMS: [&str; 7] = ["camera", "preprocess", "pose", "physics", "policy", "franka", "overlay"];

fn start(lab: &Lab, command_line: &str) -> Launch {
    lab.run(Command::new("bash").args(["-c", &format!("exec env {command_line}")]))
}

/// When the arm's node ceased to follow, or the robot lost that node, on the robot's clock.
fn braking_time_s(lab: &Lab, watcher: &Launch, killed: &Value) -> f64 {
    let log = watcher.log();
    let stops = log.lines().filter_map(|line| line.strip_prefix("following False ")?.parse::<f64>().ok());
    let stopped_unix_s = stops.filter(|&unix_s| unix_s > number(&killed["unix_s"])).fold(f64::MAX, f64::min);
    let has_stopped = |then: &&Value| number(&then["unix_s"]) >= stopped_unix_s || then["arm"]["mode"] != "Move";
    let history = lab.history();
    number(&history.iter().skip_while(|then| then["time_s"] != killed["time_s"]).find(has_stopped).unwrap()["time_s"])
}

#[test]
fn the_arm_brakes_whichever_node_is_killed_and_the_next_goal_works() {
    let lab = Lab::calibrated(if std::env::var_os("AKB_REAL_TIME").is_some() { &["patience:=0.0"] } else { &[] });
    let printed = String::from_utf8(lab.robot_command(&["--print"]).output().unwrap().stdout).unwrap();
    let line_of = |name: &str| printed.lines().find(|line| line.contains(&format!("lib/akbnet/{name}"))).unwrap();
    let mut nodes: BTreeMap<_, _> = VICTIMS[1..].iter().map(|&name| (name, start(&lab, line_of(name)))).collect();
    let watcher = lab.run(&mut lab.client_command("watch"));

    for (kill, victim) in VICTIMS.into_iter().cycle().take(KILLS).enumerate() {
        // Each goal but the first follows a restart, and shows that it worked by getting this far.
        let goal = lab.start_goal();
        let killed = lab.wait_for_mid_pull();
        match nodes.get(victim) {
            Some(node) => signal(node.process.id(), Signal::KILL),
            None => lab.cause(json!({"camera": false})),
        }
        let travel_m = lab.distance_to_rest(&killed);
        if victim == "overlay" {
            assert_eq!(result_of(goal)["code"], "SUCCEEDED");
        } else {
            let delay_s = braking_time_s(&lab, &watcher, &killed) - number(&killed["time_s"]);
            println!("{victim}: braking after {:.0} ms, at rest {:.1} mm further on", delay_s * 1e3, travel_m * 1e3);
            assert!(delay_s <= 0.2 && travel_m < 0.025 && lab.now()["held"] == true, "{victim}");
            let expected = match victim {
                "policy" => "NO_RESULT",
                "franka" => "NO_ARM",
                _ => "PERCEPTION_LOST",
            };
            assert_eq!(result_of(goal)["code"], expected);
        }

        match nodes.get_mut(victim) {
            Some(node) => *node = start(&lab, line_of(victim)),
            None => lab.cause(json!({"camera": true})),
        }
        if victim == "franka" {
            json_of(&mut lab.akb(&["arm", "recover"]));
        }
        // Guiding it home by hand is quicker, and also puts the drawer back.
        if kill < VICTIMS.len() {
            json_of(&mut lab.akb(&["arm", "home"]));
        }
        lab.wait_for("the arm to rest", |now| now["arm"]["mode"] == "Idle");
        lab.cause(json!({ "guide": home() }));
    }
    assert!(lab.goal()["success"] == true && lab.now()["success"] == true);

    let log = akb_trials::Log::open(&lab.folder.path().join("trials")).unwrap();
    assert_eq!(log.trials().len(), KILLS + 1);
    for trial in log.trials() {
        assert!(trial.code != "INTERRUPTED" && !log.forces(trial).unwrap().is_empty());
        let recording = akb_vision::bag::Bag::open(&log.folder_of(trial).join("recording.mcap"), None).unwrap();
        assert!(recording.collect::<Result<Vec<_>, _>>().unwrap().len() > 1);
    }
}
