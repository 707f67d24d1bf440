//! The franka node against the fake Panda, through each fault of an arm, its hand and its link.

use akb_arm::{Panda, home};
use nalgebra::Isometry3;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Launch, json_of, number, refusal_of, signal};
use crate::lab::{Lab, assert_says, distance, pose, result_of};

/// From the controller's top speed the arm overshoots by about this, and then comes back.
const BRAKING_M: f64 = 0.06;

fn arm() -> (Lab, Launch) {
    let lab = Lab::new(&[]);
    let node = lab.launch_arm();
    (lab, node)
}

/// A controller that is 10 cm into a long motion.
fn under_way(lab: &Lab) -> (std::process::Child, Value) {
    let start = lab.now();
    let controller = lab.client_command("far_target").stdout(std::process::Stdio::piped()).spawn().unwrap();
    (controller, lab.wait_for("the motion", |now| distance(&start, now) > 0.1))
}

#[test]
fn starting_moves_nothing_and_sends_nothing() {
    let (lab, _node) = arm();
    let start = lab.now();
    assert!(number(&lab.client("count_states")) > 0.0);
    assert!(lab.now()["arm"]["requests"] == 0 && distance(&start, &lab.now()) < 1e-4);
}

#[test]
fn target_step() {
    let (lab, _node) = arm();
    let end = lab.client("step");
    assert!(end["following"] == true && number(&end["error_m"]) < 0.003, "{end}");
    // The fake has a reflex for each torque that changes too fast.
    assert_eq!((&lab.now()["arm"]["reflexes"], &lab.now()["arm"]["collision_force"]), (&json!([]), &json!(40.0)));
    assert!(lab.history().iter().all(|then| number(&then["speed"]) < 0.2));
}

#[test]
fn long_pull() {
    let (lab, _node) = arm();
    let end = lab.client("long_pull");
    assert!(end["following"] == true && number(&end["error_m"]) < 0.004 && number(&end["error_rad"]) < 0.03, "{end}");
}

#[test]
fn command_silence() {
    let (lab, node) = arm();
    lab.client("die_on_the_way");
    lab.distance_to_rest(&lab.now());
    node.wait_for_log("no command came for 0.15 s");
    let furthest_m = lab.history().iter().map(|then| -pose(&then["tool"]).translation.y).fold(0.0, f64::max);
    assert!(-pose(&lab.now()["tool"]).translation.y < 0.18 && furthest_m < 0.18 + BRAKING_M, "{furthest_m}");
}

#[test]
fn a_command_past_a_limit_is_refused_by_name() {
    let (lab, _node) = arm();
    let start = lab.now();
    assert_says(&lab.client("under_the_table")["stop_cause"], "outside the workspace");
    lab.cause(json!({"arm": {"force_bias": [0, 0, -35]}}));
    assert_says(&lab.client("step")["stop_cause"], "the force on the tool is 35 N");
    assert!(lab.distance_to_rest(&start) < 0.002);
}

#[test]
fn a_stop_and_ctrl_c_brake_and_hold() {
    let (lab, mut node) = arm();
    let (controller, _) = under_way(&lab);
    signal(node.process.id(), Signal::INT);
    assert!(lab.distance_to_rest(&lab.now()) < BRAKING_M);
    assert!(node.wait_for_exit().success() && lab.now()["arm"]["reflexes"] == json!([]));
    assert_says(&result_of(controller)["stop_cause"], "shutting down");

    let _node = lab.launch_arm();
    json_of(&mut lab.akb(&["arm", "home"]));
    let joints: akb_arm::Joints = serde_json::from_value(lab.now()["joints"].clone()).unwrap();
    assert!((joints - home()).amax() < 0.02);
    let (controller, _) = under_way(&lab);
    json_of(&mut lab.akb(&["arm", "stop"]));
    assert_says(&result_of(controller)["stop_cause"], "told to stop");
    lab.distance_to_rest(&lab.now());
}

#[test]
fn reflex_recovery() {
    let (lab, node) = arm();
    let (controller, moving) = under_way(&lab);
    lab.cause(json!({"arm": {"reflex": "cartesian_reflex"}}));
    assert_says(&result_of(controller)["stop_cause"], "cartesian_reflex");
    node.wait_for_log("akb arm recover");
    assert!(refusal_of(&mut lab.akb(&["arm", "home"])).contains("Reflex"));
    assert_eq!(lab.now()["arm"]["recoveries"], 0);

    json_of(&mut lab.akb(&["arm", "recover"]));
    assert!(lab.distance_to_rest(&moving) < BRAKING_M && lab.now()["arm"]["starts"] == 1);
    let stopped = lab.now();
    assert!(number(&lab.client("step")["error_m"]) < 0.004);
    assert!((distance(&stopped, &lab.now()) - 0.1).abs() < 0.005);
}

#[test]
fn comm_violation() {
    let (lab, _node) = arm();
    lab.cause(json!({"arm": {"reflex_at_each_start": "communication_constraints_violation"}}));
    for attempts in 1..=2 {
        let cause = &lab.client("step")["stop_cause"];
        assert_says(cause, "communication_constraints_violation");
        assert_says(cause, "control_command_success_rate: 0.");
        let later = lab.let_pass(1.5);
        assert_eq!((&later["arm"]["starts"], &later["arm"]["recoveries"]), (&json!(attempts), &json!(attempts - 1)));
        json_of(&mut lab.akb(&["arm", "recover"]));
    }
}

#[test]
fn user_stop() {
    let lab = Lab::calibrated(&[]);
    let _robot = lab.launch_robot(&[]);
    let goal = lab.start_goal();
    let moving = lab.wait_for("the approach", |now| number(&now["speed"]) > 0.1);
    lab.cause(json!({"arm": {"stop_button": true}}));
    let result = result_of(goal);
    assert_eq!(result["code"], "ARM_STOPPED");
    assert_says(&result["message"], "User stopped");
    assert_eq!(lab.goal()["code"], "ARM_NOT_READY");
    lab.cause(json!({"arm": {"stop_button": false}}));
    assert!(lab.distance_to_rest(&moving) < BRAKING_M && lab.now()["arm"]["starts"] == 1);
}

#[test]
fn state_stream_lost() {
    let lab = Lab::new(&[]);
    lab.cause(json!({"arm": {"state_stream": false}}));
    lab.let_pass(0.1);
    assert!(lab.launch_arm().failure().contains("firewall"));

    lab.cause(json!({"arm": {"state_stream": true}}));
    let node = lab.launch_arm();
    let (controller, moving) = under_way(&lab);
    lab.cause(json!({"arm": {"state_stream": false}}));
    node.wait_for_log("firewall");
    assert_eq!(lab.client("count_states"), 0);
    lab.cause(json!({"arm": {"state_stream": true}}));
    assert_says(&result_of(controller)["stop_cause"], "no state comes");
    assert!(lab.distance_to_rest(&moving) < BRAKING_M);
}

#[test]
fn protocol_version() {
    for version in [4, 7, 9] {
        let log = Lab::new(&[&format!("protocol:={version}")]).launch_arm().failure();
        assert!(log.contains(&format!("protocol {version}, and only 5")) && log.contains("and 10"), "{log}");
    }
}

#[test]
fn tool_frame() {
    let (lab, _node) = arm();
    let joints = [0.3, -0.4, 0.2, -2.0, 0.5, 1.9, -0.6];
    lab.cause(json!({ "guide": joints }));
    let simulated = pose(&lab.let_pass(0.2)["tool"]);
    let heard = lab.client("frames");
    let (mut by_tf, mut frame) = (Isometry3::identity(), "panda_hand_tcp");
    while frame != "panda_link0" {
        let link = &heard["links"][frame];
        (by_tf, frame) = (pose(&link["pose"]) * by_tf, link["parent"].as_str().unwrap());
    }
    // The state's tool is the robot's own O_T_EE.
    for found in [simulated, by_tf, pose(&heard["tool"])] {
        assert!((found.to_homogeneous() - Panda::get().tool_pose(&joints.into()).to_homogeneous()).amax() < 1e-4);
    }
}

#[test]
fn blocked_gripper() {
    let (lab, mut node) = arm();
    lab.cause(json!({"hand": "blocked"}));
    let end = lab.client("close_and_move");
    assert_says(&end["hand_fault"], "has not answered");
    assert!(end["following"] == true && number(&end["error_m"]) < 0.004, "{end}");
    signal(node.process.id(), Signal::INT);
    assert!(node.wait_for_exit().success());
    assert_eq!(lab.now()["hand"]["commands"], json!(["Grasp"]));
}

#[test]
fn gripper_flood() {
    let (lab, _node) = arm();
    lab.client("flood");
    assert!(lab.now()["hand"]["commands"] == json!(["Grasp", "Move"]) && number(&lab.now()["width"]) > 0.079);
}

#[test]
fn grasp_window() {
    let lab = Lab::new(&["block:=true"]);
    let _node = lab.launch_arm();
    json_of(&mut lab.akb(&["arm", "grip"]));
    let later = lab.let_pass(1.0);
    assert!(later["held"] == true && (number(&later["width"]) - 0.03).abs() < 0.001, "{later}");
    json_of(&mut lab.akb(&["arm", "open"]));
    lab.cause(json!({"hand": "unsuccessful"}));
    assert!(refusal_of(&mut lab.akb(&["arm", "grip"])).contains("grasp was unsuccessful"));
}

#[test]
fn an_unhomed_hand_is_not_closed_in_place_of_opened() {
    let lab = Lab::new(&["block:=true"]);
    let _node = lab.launch_arm();
    json_of(&mut lab.akb(&["arm", "grip"]));
    lab.cause(json!({"hand": "unhomed"}));
    let before = lab.let_pass(0.5);
    assert!(refusal_of(&mut lab.akb(&["arm", "open"])).contains("home it"));
    assert_eq!(lab.let_pass(0.5)["hand"]["commands"], before["hand"]["commands"]);
}
