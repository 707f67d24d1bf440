use akb_arm::controller::TRANSLATION;
use akb_arm::{ArmCommand, MAX_GRIPPER_WIDTH_M, Panda, home, pose_error};
use akb_objects::Split;
use nalgebra::{Isometry3, Translation3, UnitQuaternion, Vector3};

use crate::*;

const AJAR_M: f64 = 0.045;

fn station_at_home(task: Task, seed: u64) -> Station {
    Station::new(&Scenario::draw(task, Split::Train, seed), Embodiment::WholeArm(home()), MAX_GRIPPER_WIDTH_M)
}

fn open_at(tool: Isometry3<f64>) -> ArmCommand {
    ArmCommand { tool, gripper_width_m: MAX_GRIPPER_WIDTH_M, grip_force_n: 20.0 }
}

fn run(station: &mut Station, command: Option<ArmCommand>, seconds: f64) {
    for _ in 0..(seconds / STEP_S).round() as usize {
        command.inspect(|command| station.command(command));
        station.step();
    }
}

fn distance(from: &Isometry3<f64>, to: &Isometry3<f64>) -> f64 {
    pose_error(from, to).0.norm()
}

#[test]
fn nothing_moves_unasked() {
    for (task, seed) in Task::ALL.into_iter().flat_map(|task| (100..110).map(move |seed| (task, seed))) {
        let (mut station, start) = (station_at_home(task, seed), Scenario::draw(task, Split::Train, seed).opening);
        run(&mut station, None, 10.0);
        let truth = station.scene.truth();
        assert!((station.state().joints - home()).amax() < 1e-4);
        assert!(
            (truth.opening - start).abs() < [5e-3, 5e-4][task as usize] && truth.base_shift_m < 1e-3,
            "{seed}: {truth:?}"
        );
    }
}

#[test]
fn the_arm_reaches_a_target_within_the_speed_limit_and_agrees_with_the_kinematics() {
    let mut station = station_at_home(Task::Opening, 100);
    let target =
        Translation3::new(0.1, -0.3, 0.0) * station.state().tool * UnitQuaternion::from_euler_angles(0.4, 0.0, 0.6);
    for _ in 0..500 {
        run(&mut station, Some(open_at(target)), STEP_S);
        let state = station.state();
        // The springs let the arm overtake its setpoint a little.
        assert!(state.tool_velocity.amax() < 1.2 * TRANSLATION.speed);
        assert!(distance(&Panda::get().tool_pose(&state.joints), &state.tool) < 1e-5);
    }
    let (translation, rotation) = pose_error(&station.state().tool, &target);
    assert!(translation.norm() < 1e-3 && rotation.norm() < 0.01);
}

#[test]
fn the_simulated_arm_brakes_when_commands_end() {
    let mut station = station_at_home(Task::Opening, 100);
    let target = Translation3::new(0.0, -0.35, 0.0) * station.state().tool;
    run(&mut station, Some(open_at(target)), 1.0);
    let when_silenced = station.state().tool;
    assert!(distance(&when_silenced, &target) > 0.2 && station.state().tool_velocity.norm() > 0.1);
    run(&mut station, None, 0.2);
    assert!(!station.status().following);
    run(&mut station, None, 3.0);
    assert!(distance(&station.state().tool, &when_silenced) < 0.04 && station.state().tool_velocity.norm() < 1e-3);
}

/// A hand whose open fingers straddle the top of a drawer's front panel, and the same hand 10 cm further out.
fn hand_at_a_drawer(drawer_friction_n: f64) -> (Station, Isometry3<f64>) {
    let mut scenario = Scenario { opening: AJAR_M, ..Scenario::draw(Task::Pulling, Split::Train, 100) };
    scenario.model.parts[0].physics = scenario.model.parts[0].physics.with_mass(20.0);
    scenario.model.joints[scenario.joint].friction = drawer_friction_n;
    scenario.model.joints[scenario.joint].damping = 1.0;
    let corner = scenario.model.parts[scenario.model.joints[scenario.joint].child].bounds.max;
    let position = Translation3::new(corner.x + scenario.opening - 0.003, 0.0, corner.z - 0.003);
    let tool = scenario.pose.isometry * position * UnitQuaternion::face_towards(&-Vector3::z(), &Vector3::x());
    (Station::new(&scenario, Embodiment::FloatingHand(tool), 0.03), tool)
}

fn pull(drawer_friction_n: f64, gripper_width_m: f64) -> Truth {
    let (mut station, tool) = hand_at_a_drawer(drawer_friction_n);
    let grip = ArmCommand { tool, gripper_width_m, grip_force_n: 20.0 };
    run(&mut station, Some(grip), 0.5);
    run(&mut station, Some(ArmCommand { tool: tool * Translation3::new(0.0, 0.11, 0.0), ..grip }), 3.0);
    station.scene.truth()
}

#[test]
fn only_a_pinch_counts_as_holding() {
    let [pinched, hooked] = [0.0, 0.03].map(|width_m| pull(2.0, width_m));
    assert!(pinched.held && !hooked.held && pinched.opening.min(hooked.opening) > AJAR_M + 0.06);
}

#[test]
fn a_drawer_that_resists_more_than_the_leash_pulls_stays_put() {
    assert!(pull(40.0, 0.0).opening < AJAR_M + 0.01);
}

#[test]
fn a_grasp_holds_by_friction_alone() {
    let slip_m = |grip_force_n| {
        let (mut station, tool) = hand_at_a_drawer(2.0);
        let grip = ArmCommand { tool, gripper_width_m: 0.0, grip_force_n };
        run(&mut station, Some(grip), 0.5);
        assert!(station.scene.truth().held);
        // Along the panel's edge, against a cabinet that is too heavy to follow.
        run(&mut station, Some(ArmCommand { tool: tool * Translation3::new(0.04, 0.0, 0.0), ..grip }), 1.5);
        distance(&tool, &station.state().tool)
    };
    let (loose, firm) = (slip_m(5.0), slip_m(40.0));
    assert!(loose > 0.02 && firm < 0.004, "{loose} and {firm}");
}

#[test]
fn reset_leaks_state() {
    let fresh = pull(2.0, 0.0);
    pull(5.0, 0.03);
    assert_eq!(pull(2.0, 0.0), fresh);
}

#[test]
fn the_wrench_is_what_the_drawer_resists_with() {
    let (mut station, tool) = hand_at_a_drawer(6.0);
    let grip = ArmCommand { tool, gripper_width_m: 0.0, grip_force_n: 30.0 };
    run(&mut station, Some(grip), 0.5);
    run(&mut station, Some(ArmCommand { tool: tool * Translation3::new(0.0, 0.11, 0.0), ..grip }), 0.9);
    let resistance_n = -tool.inverse_transform_vector(&station.state().force_n).y;
    assert!((5.95..7.5).contains(&resistance_n), "{resistance_n}");
}
