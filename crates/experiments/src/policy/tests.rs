use akb_arm::{MAX_GRIPPER_WIDTH_M, SafetyLimits, Workspace, home};
use akb_files::{Quantity, read_yaml, shipped_model};
use akb_geometry::{Base, Solid, Transform, seeded};
use akb_learn::Device;
use akb_learn::rl::Algorithm;
use akb_manipulation::{Failure, Goal, KnownObject, Manipulation, Policy, View};
use akb_objects::Split;
use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_sim::{Embodiment, Load, Mount, Scenario, Scene, Station, Task};
use nalgebra::{Point3, Translation3, Vector3};

use super::trial::Trial;
use super::*;
use crate::supervised::Run;

fn predicted() -> State {
    let pose = PoseEstimator::load(&shipped_model("pose.safetensors"), Device::Cpu).unwrap();
    State::Predicted(Box::new((
        pose,
        PhysicsEstimator::load(&shipped_model("physics.safetensors"), Device::Cpu).unwrap(),
    )))
}

fn successes_of_6(policy: &str, state: &State, task: Task, change: impl Fn(&mut Experiment)) -> usize {
    let (policy, subjects) = (&Policy::named(policy, Device::Cpu).unwrap(), &Subjects::Generated(Split::Train));
    let mut experiment = Experiment {
        policy,
        state,
        task,
        subjects,
        clamped: false,
        closing: false,
        mount: Mount::Stand,
        without: Omissions::default(),
    };
    change(&mut experiment);
    experiment.run(100..106).unwrap().records.iter().filter(|record| record.success).count()
}

/// Ajar, and without a handle.
fn scenario(task: Task) -> Scenario {
    Scenario::draw(task, Split::Train, 68 * 3)
}

fn look(scenario: &Scenario, scene: &Scene) -> Vec<View> {
    State::True.look(scenario, scene, &mut seeded(0, 0)).unwrap()
}

/// With a true estimate, as `change` leaves it.
fn plan(scenario: &Scenario, goal: Goal, change: impl Fn(&mut View)) -> Result<Manipulation, Failure> {
    let scene = Trial::new(scenario).station.scene;
    let mut views = look(scenario, &scene);
    views.iter_mut().for_each(change);
    Manipulation::plan(goal, &views, scene.arm_state(), &Workspace::default())
}

fn refusal(scenario: &Scenario, goal: Goal, change: impl Fn(&mut View)) -> &'static str {
    plan(scenario, goal, change).err().map_or("none", |failure| failure.name())
}

#[test]
fn each_shipped_policy_and_the_script_do_both_tasks_from_true_state() {
    for (policy, task) in ["tqc", "sac", "scripted"].into_iter().flat_map(|policy| Task::ALL.map(|task| (policy, task)))
    {
        assert!(successes_of_6(policy, &State::True, task, |_| ()) >= 5, "{policy} at {task:?}");
    }
}

#[test]
fn it_opens_from_predicted_state_with_either_camera_and_closes_too() {
    let state = predicted();
    for task in Task::ALL {
        assert!(successes_of_6("tqc", &state, task, |_| ()) >= 5, "{task:?}");
        assert!(successes_of_6("tqc", &state, task, |one| one.mount = Mount::Wrist) >= 4, "{task:?} from the wrist");
        assert!(successes_of_6("tqc", &State::True, task, |one| one.closing = true) >= 4, "closing after {task:?}");
    }
}

#[test]
fn goals_that_cannot_work_are_refused_by_name() {
    let (lid, to) = (scenario(Task::Opening), |opening| Goal::to(Some(opening)));
    assert_eq!(refusal(&lid, Goal::default(), |_| ()), "none");
    assert_eq!(refusal(&lid, Goal::default(), |view| view.objects[0].estimate.confident = false), "NOT_CONFIDENT");
    assert_eq!(refusal(&lid, Goal::default(), |view| view.objects.clear()), "NO_OBJECT");
    assert_eq!(refusal(&lid, Goal { object: Some(7), ..Goal::default() }, |_| ()), "NO_OBJECT");
    assert_eq!(refusal(&lid, to(Quantity::Meters(0.1)), |_| ()), "NO_OBJECT");
    for opening in [-0.5, 4.0, f64::NAN] {
        assert_eq!(refusal(&lid, to(Quantity::Radians(opening)), |_| ()), "INVALID_GOAL", "{opening}");
    }
    let drawer = scenario(Task::Pulling);
    assert_eq!(refusal(&drawer, to(Quantity::Meters(drawer.opening)), |_| ()), "INVALID_GOAL");
    let mut far = lid.clone();
    far.pose.isometry.translation.x = 0.88;
    assert_eq!(refusal(&far, Goal::default(), |_| ()), "OUT_OF_REACH");
    assert_ne!(refusal(&Scenario { opening: 0.0, ..lid }, Goal::default(), |_| ()), "none");
}

#[test]
fn an_ambiguous_goal_lists_the_ids_that_settle_it() {
    let drawer = scenario(Task::Pulling);
    let doubled = |view: &mut View| {
        let behind = Transform::<Base, Base>::new(Translation3::new(0.0, -0.5 * drawer.side(), 0.0).into());
        let copy = view.readings.transformed(&(view.camera.inverse() * behind * view.camera));
        view.readings = view.readings.iter().chain(copy.iter()).copied().collect();
        view.objects.push(akb_manipulation::SeenObject { id: 4, ..view.objects[0].clone() });
        view.objects[0].estimate = view.objects[0].estimate.transformed(&behind);
    };
    let joint = drawer.joint as u32 + 1;
    let Some(Failure::Ambiguous(listed)) = plan(&drawer, Goal::default(), doubled).err() else {
        panic!("it is not ambiguous")
    };
    assert!(
        listed.starts_with(&format!("1.{joint}, a drawer")) && listed.contains(&format!("; 4.{joint}, ")),
        "{listed}"
    );
    let chosen = plan(&drawer, Goal { object: Some(4), joint: Some(joint), ..Goal::default() }, doubled).unwrap();
    assert_eq!(chosen.current_plan().target.object.id, 4);
}

/// From the table up, at each of several places along the hand's way without it.
fn poles(scenario: &Scenario) -> Vec<[Point3<f64>; 2]> {
    let way = plan(scenario, State::True.goal(scenario), |_| ()).unwrap().waypoints();
    let pole = |at: Vector3<f64>| {
        [Point3::new(at.x - 0.012, at.y - 0.012, 0.0), Point3::new(at.x + 0.012, at.y + 0.012, at.z + 0.01)]
    };
    [0.15, 0.25, 0.35, 1.0]
        .into_iter()
        .map(|share| pole(way[((way.len() - 1) as f64 * share) as usize].translation.vector))
        .collect()
}

#[test]
fn a_drawer_is_not_pulled_into_a_keep_out_box() {
    let drawer = scenario(Task::Pulling);
    let scene = Trial::new(&drawer).station.scene;
    let (views, joint) = (look(&drawer, &scene), &drawer.model.joints[drawer.joint]);
    let mut openings = drawer.model.opened(0.0);
    openings[drawer.joint] = drawer.goal;
    let motion = drawer.pose.isometry * drawer.model.part_motions(&openings)[joint.child];
    // Just inside a lower corner of its front, far from the hand.
    let bounds = drawer.model.parts[joint.child].bounds;
    let corner = motion * Point3::new(bounds.max.x - 0.01, bounds.max.y - 0.005, bounds.min.z + 0.005);
    let keep_out = [-0.002, 0.002].into_iter().flat_map(|by| [0, 1, 2].map(|axis| corner[axis] + by)).collect();
    let workspace = Workspace { keep_out, ..Workspace::default() };
    let refusal = Manipulation::plan(State::True.goal(&drawer), &views, scene.arm_state(), &workspace).err();
    assert!(matches!(refusal, Some(Failure::PathBlocked)), "{refusal:?}");
}

#[test]
fn the_arm_goes_round_a_pole_or_a_keep_out_box_or_refuses() {
    let (open, mut outcomes) = (scenario(Task::Pulling), Vec::new());
    for ([low, high], is_seen) in poles(&open).into_iter().flat_map(|pole| [(pole, true), (pole, false)]) {
        let (mut scenario, mut limits) = (open.clone(), SafetyLimits::default());
        match is_seen {
            true => scenario.obstacles.push(Solid::between(low.coords, high.coords)),
            false => limits.workspace.keep_out = low.iter().chain(high.iter()).copied().collect(),
        }
        let mut trial = Trial::new(&scenario);
        trial.station =
            Station::around(Scene::new(&scenario, Embodiment::WholeArm(home()), MAX_GRIPPER_WIDTH_M), limits, 0.0);
        let record = trial.run(&Policy::Scripted, &State::True, Omissions::default(), 0).unwrap();
        let went_round = record.success && record.peak_force_n < 8.0;
        assert!(went_round || (record.cause, record.seconds) == ("PATH_BLOCKED", 0.0), "{record:?}");
        outcomes.push((is_seen, went_round));
    }
    assert!(
        [true, false]
            .iter()
            .all(|&is_seen| outcomes.contains(&(is_seen, true)) && outcomes.contains(&(is_seen, false))),
        "{outcomes:?}"
    );
}

#[test]
fn a_grasp_that_misses_is_tried_again() {
    let drawer = scenario(Task::Pulling);
    let (mut trial, mut looks) = (Trial::new(&drawer), 0);
    let first_too_high = |station: &mut Station| {
        let mut imagined = drawer.clone();
        imagined.pose.isometry = Translation3::new(0.0, 0.0, 0.03) * imagined.pose.isometry;
        looks += 1;
        Ok(if looks == 1 {
            look(&imagined, &Trial::new(&imagined).station.scene)
        } else {
            look(&drawer, &station.scene)
        })
    };
    trial.pursue(State::True.goal(&drawer), &Policy::Scripted, first_too_high).unwrap();
    assert!(looks == 2 && drawer.is_success(&trial.station.scene.truth()));
}

#[test]
fn a_door_that_swings_out_of_one_grasps_reach_is_taken_anew_halfway() {
    let door = Scenario::draw(Task::Opening, Split::Train, 1191);
    let first = plan(&door, State::True.goal(&door), |_| ()).unwrap();
    assert!((first.current_plan().reached - door.goal / 2.0).abs() < 0.02);
    let record = Trial::new(&door).run(&Policy::Scripted, &State::True, Omissions::default(), 0).unwrap();
    assert!(record.success && record.attempts > 1 && !record.pried, "{record:?}");
}

#[test]
fn a_closed_featureless_box_is_opened_with_its_model() {
    let (mut closed, state) = (Scenario { opening: 0.0, goal: 1.2, ..scenario(Task::Opening) }, predicted());
    closed.set_load(Load { mass_kg: 0.8, table_friction: 0.5, resistance: 0.3 });
    let open = |model: Option<KnownObject>| {
        let (mut trial, mut noise) = (Trial::new(&closed), seeded(0, 0));
        let outcome = trial.pursue(Goal { model, ..state.goal(&closed) }, &Policy::Scripted, |station| {
            state.look(&closed, &station.scene, &mut noise)
        });
        (
            outcome.map_err(|error| error.to_string()),
            closed.is_success(&trial.station.scene.truth()),
            trial.station.state().time_s > 0.0,
        )
    };
    assert!(matches!(open(None), (Err(_), false, false)));
    assert_eq!(open(KnownObject::new(closed.model.clone()).ok()), (Ok(()), true, true));
}

#[test]
fn an_arm_that_does_not_move_ends_the_goal() {
    let mut manipulation = plan(&scenario(Task::Opening), Goal::default(), |_| ()).unwrap();
    let mut state = akb_arm::ArmState::at_rest(home());
    let failure = (0..1000).find_map(|_| {
        state.time_s += 0.02;
        manipulation.next(&Policy::Scripted, &state).err()
    });
    assert_eq!(failure, Some(Failure::ArmStuck));
}

#[test]
fn training_resumes_and_its_barely_trained_policy_loads_but_fails() {
    for name in ["policy.yaml", "policy.paper.yaml"] {
        let folder = tempfile::tempdir().unwrap();
        let (run, mut config) =
            (Run::new(folder.path(), Device::Cpu), read_yaml::<PolicyTraining>(&shipped_model(name)).unwrap());
        (config.steps, config.validation_episodes, config.cases, config.trainer.updates_per_step) = (20, 2, 2, 0.02);
        config.run(&[Algorithm::Sac], 2, None, &run).unwrap();
        config.steps = 200;
        let weights = config.run(&[Algorithm::Sac], 2, None, &run).unwrap().remove(0);
        assert_eq!(std::fs::read_to_string(folder.path().join("sac-1/policy.csv")).unwrap().lines().count(), 3);
        assert!(folder.path().join("policy.png").is_file());
        assert!(successes_of_6(weights.to_str().unwrap(), &State::True, Task::Pulling, |_| ()) < 3);
    }
}
