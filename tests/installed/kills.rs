//! Each node in turn is killed while the arm pulls a drawer.
//!
//! The nodes are started one by one, because `akb launch` would stop the arm by itself.
//!
//! So that a busy machine cannot fail it, the fake Panda's clock waits for the nodes, and the delay counts from the last
//! estimate or command. With AKB_REAL_TIME=1 nothing waits, and it is the wall's time from the kill itself.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::SystemTime;

use akb_arm::home;
use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Launch, json_of, number, signal};
use crate::lab::{Lab, result_of};

/// For a measurement. Otherwise each node is killed once.
const REAL_TIME_KILLS: usize = 20;
/// The fake Panda's camera stands in for the camera node.
const VICTIMS: [&str; 7] = ["camera", "preprocess", "pose", "physics", "policy", "franka", "overlay"];

fn start(lab: &Lab, command_line: &str) -> Launch {
    lab.run(Command::new("bash").args(["-c", &format!("exec env {command_line}")]))
}

/// Until the arm's node ceased to follow, or the robot lost that node.
fn braking_delay_s(lab: &Lab, watcher: &Launch, killed_unix_s: f64, is_real_time: bool) -> f64 {
    let (log, history) = (watcher.log(), lab.history());
    let stops = log.lines().filter_map(|line| line.strip_prefix("stopped ")?.split_once(' '));
    let mut stops = stops.map(|(stopped, silent)| [stopped, silent].map(|unix_s| unix_s.parse::<f64>().unwrap()));
    let after = |unix_s: f64| history.iter().skip_while(move |then| number(&then["unix_s"]) < unix_s);
    let let_go_unix_s = number(&after(killed_unix_s).find(|then| then["arm"]["mode"] != "Move").unwrap()["unix_s"]);
    let stop = stops.find(|[stopped, _]| (killed_unix_s..let_go_unix_s).contains(stopped));
    let [stopped_unix_s, silent_unix_s] = stop.unwrap_or([let_go_unix_s, killed_unix_s]);
    let robots_time = |unix_s| number(&after(unix_s).next().unwrap()["time_s"]);
    match is_real_time {
        true => stopped_unix_s - killed_unix_s,
        false => robots_time(stopped_unix_s) - robots_time(silent_unix_s.max(killed_unix_s)),
    }
}

#[test]
fn the_arm_brakes_whichever_node_is_killed_and_the_next_goal_works() {
    let is_real_time = std::env::var_os("AKB_REAL_TIME").is_some();
    let kills = if is_real_time { REAL_TIME_KILLS } else { VICTIMS.len() };
    let lab = Lab::calibrated(if is_real_time { &["patience:=0.0"] } else { &[] });
    let printed = String::from_utf8(lab.robot_command(&["--print"]).output().unwrap().stdout).unwrap();
    let line_of = |name: &str| printed.lines().find(|line| line.contains(&format!("lib/akbnet/{name}"))).unwrap();
    let mut nodes: BTreeMap<_, _> = VICTIMS[1..].iter().map(|&name| (name, start(&lab, line_of(name)))).collect();
    let watcher = lab.run(&mut lab.client_command("watch"));

    for (kill, victim) in VICTIMS.into_iter().cycle().take(kills).enumerate() {
        // Each goal but the first follows a restart, and shows that it worked by getting this far.
        let goal = lab.start_goal();
        let killed = lab.wait_for_mid_pull();
        let killed_unix_s = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        match nodes.get(victim) {
            Some(node) => signal(node.process.id(), Signal::KILL),
            None => lab.cause(json!({"camera": false})),
        }
        let travel_m = lab.distance_to_rest(&killed);
        if victim == "overlay" {
            assert_eq!(result_of(goal)["code"], "SUCCEEDED");
        } else {
            let delay_s = braking_delay_s(&lab, &watcher, killed_unix_s, is_real_time);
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
        if matches!(kill, 0 | 4 | 5) {
            json_of(&mut lab.akb(&["arm", "home"]));
        }
        lab.wait_for("the arm to rest", |now| now["arm"]["mode"] == "Idle");
        lab.cause(json!({ "guide": home() }));
        lab.wait_for("the scene to be set", |now| now["held"] == false);
    }
    assert!(lab.goal()["success"] == true && lab.now()["success"] == true);

    let log = akb_trials::Log::open(&lab.folder.path().join("trials")).unwrap();
    assert_eq!(log.trials().len(), kills + 1);
    for trial in log.trials() {
        assert!(trial.code != "INTERRUPTED" && !log.forces(trial).unwrap().is_empty());
        let recording = akb_vision::bag::Bag::open(&log.folder_of(trial).join("recording.mcap"), None).unwrap();
        assert!(recording.collect::<Result<Vec<_>, _>>().unwrap().len() > 1);
    }
}
