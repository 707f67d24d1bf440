use akb_arm::{ArmState, Workspace, home};
use akb_geometry::{Base, Transform};
use akb_objects::{Estimate, Family, Variety, generate};
use nalgebra::{Isometry3, Point3, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::*;

fn state_at_home() -> ArmState {
    ArmState::at_rest(home())
}

/// Its front faces the robot's right.
fn seen(family: Family, index: u64, [x, y]: [f64; 2], opening: f64) -> SeenObject {
    let variety = Variety { smallest: [0.16, 0.16, 0.08], largest: [0.24, 0.3, 0.16], plain: true };
    let model = generate(family, index, &variety);
    let pose = Transform::new(Isometry3::new(Vector3::new(x, y, 0.0), Vector3::z() * -1.6));
    let physics = model.parts.iter().map(|part| part.physics).collect();
    SeenObject { id: 0, estimate: Estimate::<Base>::from_model(&model, &pose, &[opening]), physics }
}

fn box_at(place: [f64; 2]) -> SeenObject {
    seen(Family::Box, 100, place, 0.6)
}

fn any_grasp() -> impl Strategy<Value = (SeenObject, Grasp)> {
    (any::<bool>(), 100..200_u64, 1.0..2.0).prop_map(|(is_box, index, opening)| {
        let (family, unit) = if is_box { (Family::Box, 0.5) } else { (Family::Drawer, 0.04) };
        let object = seen(family, index, [0.5, 0.1], opening * unit);
        let grasp = Grasp::plan(&object.estimate, &object.physics).unwrap();
        (object, grasp)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn path_coordinates_undo_the_tool_pose((_, grasp) in any_grasp(), y in -0.05..0.2, xz in [-0.05..0.03, -0.05..0.03]) {
        let coordinates = Vector3::new(xz[0], y, xz[1]);
        let position = Point3::from(grasp.tool_at(&coordinates).translation.vector);
        prop_assert!((grasp.coordinates_of(&position) - coordinates).norm() < 1e-9);
    }

    #[test]
    fn the_open_fingers_straddle_the_part_wherever_the_joint_is((object, grasp) in any_grasp(), travel_m in 0.0..0.1) {
        let motion = grasp.joint().motion(travel_m / grasp.travel_per_opening());
        let (base, part) = (object.estimate.parts[0].solid(), object.estimate.parts[1].solid().moved(&motion));
        let across = |share: f64| grasp.frame_at(travel_m) * Point3::new(0.0, share * grasp.open_width_m / 2.0, 0.0);
        prop_assert!(part.distance(&across(1.0)) > 0.0 && base.distance(&across(-1.0)) > 0.0);
        prop_assert!((-50..50).any(|step| part.distance(&across(f64::from(step) / 50.0)) < 0.0));
    }
}

fn refusal(object: &SeenObject, change: Option<f64>) -> Option<Failure> {
    Manipulation::plan(object, change, &state_at_home(), &Workspace::default()).err()
}

#[test]
fn goals_that_cannot_work_are_refused_by_name() {
    let near = box_at([0.55, 0.05]);
    assert_eq!(refusal(&near, None), None);
    assert_eq!(refusal(&box_at([1.1, 0.0]), None), Some(Failure::OutOfReach));
    assert_eq!(refusal(&seen(Family::Drawer, 100, [0.55, 0.05], 0.045), Some(0.9)), Some(Failure::OutOfReach));
    for change in [-0.5, f64::NAN, f64::INFINITY] {
        assert!(matches!(refusal(&near, Some(change)), Some(Failure::InvalidGoal(_))));
    }
    for family in [Family::Box, Family::Drawer] {
        assert!(matches!(refusal(&seen(family, 100, [0.55, 0.05], 0.0), None), Some(Failure::NoGrasp(_))));
    }
    let mut towering = near;
    towering.estimate.parts[0].size.z = 1.0;
    assert_eq!(refusal(&towering, None), Some(Failure::PathBlocked));
}

#[test]
fn an_arm_that_does_not_move_ends_the_goal() {
    let mut state = state_at_home();
    let mut manipulation = Manipulation::plan(&box_at([0.55, 0.05]), None, &state, &Workspace::default()).unwrap();
    let failure = (0..1000).find_map(|_| {
        state.time_s += 0.02;
        manipulation.command(&Policy::Scripted, &state).err()
    });
    assert_eq!(failure, Some(Failure::ArmStuck));
}

#[test]
fn the_target_is_the_view_that_most_frames_agree_on() {
    let select = |frames: &[Vec<SeenObject>]| select_target(frames, &state_at_home());
    let [left, middle, right, stray] = [0.045, 0.05, 0.056, 0.3].map(|y| vec![box_at([0.55, y])]);
    assert_eq!(select(&[left.clone(), right, middle.clone()]), Ok(middle[0].clone()));
    assert!(select(&[stray.clone(), left.clone(), middle.clone()]).is_ok_and(|target| target != stray[0]));
    assert!(matches!(select(&[stray.clone(), left, vec![]]), Err(Failure::NotConfident(_))));
    assert_eq!(select(&[vec![], middle.clone(), vec![]]), Err(Failure::NoObject));
    assert!(matches!(select(&[[middle.clone(), stray].concat()]), Err(Failure::Ambiguous(_))));

    let on_the_robot = box_at([0.0, 0.0]);
    assert_eq!(select(&[vec![on_the_robot, middle[0].clone()]]), Ok(middle[0].clone()));
    let mut doubtful = middle;
    doubtful[0].estimate.confident = false;
    assert!(matches!(select(&[doubtful]), Err(Failure::NotConfident(_))));
}

#[test]
fn only_one_lid_or_drawer_is_ever_the_target() {
    let select = |objects: Vec<SeenObject>| select_target(&[objects], &state_at_home());
    let drawer = seen(Family::Drawer, 100, [0.55, 0.05], 0.045);
    let mut cutter = drawer.clone();
    cutter.estimate.category = "cutter".into();
    assert!(matches!(select(vec![cutter.clone()]), Err(Failure::NoGrasp(_))));
    assert_eq!(select(vec![cutter, drawer.clone()]), Ok(drawer.clone()));

    let (mut chest, open) = (drawer.clone(), drawer.estimate.joints[0].clone());
    chest.estimate.joints.insert(0, akb_objects::JointEstimate { opening: 0.0, ..open.clone() });
    assert_eq!(select(vec![chest.clone()]), Ok(drawer));
    chest.estimate.joints[0] = open;
    assert!(matches!(select(vec![chest]), Err(Failure::Ambiguous(_))));
}

#[test]
fn a_policy_for_another_observation_or_rate_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.safetensors");
    for (name, value, cause) in
        [("period_s", json!(0.05), "acts every 0.05 s"), ("observation", json!("xyz"), "observes \"xyz\"")]
    {
        let Ok(Policy::Trained(actor)) = Policy::named("tqc") else { panic!("the shipped policy does not load") };
        let mut checkpoint = policy_checkpoint(&actor);
        checkpoint.set(name, &value);
        checkpoint.save(&path).unwrap();
        let message = Policy::named(path.to_str().unwrap()).err().expect("it is refused").to_string();
        assert!(message.contains(cause), "{message}");
    }
}
