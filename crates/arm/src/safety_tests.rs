use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const STEP_S: f64 = 0.01;

/// A filter, and an arm that is at once wherever the filter sends it.
struct Rig {
    filter: SafetyFilter,
    state: ArmState,
}

impl Rig {
    fn at(joints: Joints) -> Self {
        let state = ArmState::at_rest(joints);
        Self { filter: SafetyFilter::new(SafetyLimits::default(), &state), state }
    }

    fn send(&mut self, session: u64, order: Order) -> Result<(), Ignored> {
        self.filter.accept(&Request::Move { session, answers_s: self.state.time_s, order }, &self.state)
    }

    fn step(&mut self) -> Target {
        self.state.time_s += STEP_S;
        let target = self.filter.target(&self.state);
        self.state.joints =
            target.joints.unwrap_or_else(|| Panda::get().approach(&target.command.tool, &self.state.joints));
        self.state.tool = target.command.tool;
        target
    }

    /// Repeats the order for ten seconds, and tells why the arm stopped if it did.
    fn pursue(&mut self, session: u64, order: &Order) -> String {
        for _ in 0..1000 {
            _ = self.send(session, order.clone());
            self.step();
        }
        self.filter.status().stop_cause
    }
}

/// To a position, with the hand turned about the base's x axis from pointing down.
fn go(position: [f64; 3], roll: f64) -> Order {
    let rotation = UnitQuaternion::from_euler_angles(roll, 0.0, 0.0) * Panda::get().tool_pose(&home()).rotation;
    let tool = Isometry3::from_parts(position.into(), rotation);
    Order::Follow(ArmCommand { tool, gripper_width_m: 0.08, grip_force_n: 20.0 })
}

fn ahead() -> Order {
    go([0.5, 0.0, 0.4], 0.0)
}

fn hostile_number() -> impl Strategy<Value = f64> {
    prop_oneof![60 => -1.0..1.0, 1 => Just(f64::NAN), 1 => Just(f64::INFINITY), 1 => Just(-1e300)]
}

fn hostile_order() -> impl Strategy<Value = Order> {
    (prop::array::uniform9(hostile_number()), prop::bool::weighted(0.9)).prop_map(|(numbers, is_unit)| {
        let [x, y, z, i, j, k, w, width, force] = numbers;
        let quaternion = Quaternion::new(w, i, j, k);
        let rotation = UnitQuaternion::new_unchecked(if is_unit { quaternion.normalize() } else { quaternion });
        let position = Translation3::new(0.5 + x * 0.35, y * 0.7, 0.85 * z * z);
        let tool = Isometry3::from_parts(position, rotation);
        Order::Follow(ArmCommand { tool, gripper_width_m: width, grip_force_n: force * 200.0 })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn hostile_commands_never_leave_the_limits(orders in prop::collection::vec((hostile_order(), 1..300), 1..12)) {
        let (limits, mut rig) = (SafetyLimits::default(), Rig::at(home()));
        for (session, (order, steps)) in (1..).zip(orders) {
            rig.filter.accept(&Request::Stop, &rig.state).unwrap();
            for _ in 0..steps {
                let before = rig.state.tool;
                _ = rig.send(session, order.clone());
                let ArmCommand { tool, gripper_width_m, grip_force_n } = rig.step().command;
                let (translation, rotation) = pose_error(&before, &tool);
                prop_assert!(limits.workspace.contains(&tool));
                prop_assert!(translation.norm() <= limits.speed * STEP_S + 1e-9);
                prop_assert!(rotation.norm() <= limits.angular_speed * STEP_S + 1e-6);
                prop_assert!(Panda::get().limit_margin_rad(&rig.state.joints) > 0.0);
                prop_assert!(pose_error(&Panda::get().tool_pose(&rig.state.joints), &tool).0.norm() < 1e-3);
                prop_assert!(limits.workspace.table_clearance_m(&rig.state.joints) > limits.table_clearance - 1e-4);
                prop_assert!((0.0..=MAX_GRIPPER_WIDTH_M).contains(&gripper_width_m));
                prop_assert!((0.0..=MAX_GRIP_FORCE_N).contains(&grip_force_n));
            }
        }
    }
}

#[test]
fn each_limit_stops_the_arm_by_name() {
    assert_eq!(Rig::at(home()).pursue(1, &ahead()), "");
    for (order, cause) in [
        (go([0.5, 0.0, -0.1], 0.0), "outside the workspace"),
        (go([0.5, f64::NAN, 0.3], 0.0), "not finite"),
        (go([0.8, 0.6, 0.8], 0.0), "joint limits"),
        (go([0.5, 0.0, 0.021], 1.2), "within 5 mm of the table"),
    ] {
        let found = Rig::at(home()).pursue(1, &order);
        assert!(found.contains(cause), "{cause}: {found}");
    }
    let mut pushed = Rig::at(home());
    pushed.state.force_n = Vector3::new(25.0, 0.0, -25.0);
    assert!(pushed.pursue(1, &ahead()).contains("35 N"));
    assert_eq!(pushed.state.tool, Panda::get().tool_pose(&home()));
}

#[test]
fn a_session_that_was_stopped_never_moves_the_arm_again() {
    let stops: [fn(&mut Rig); 3] = [
        |rig| rig.filter.accept(&Request::Stop, &rig.state).unwrap(),
        |rig| (0..16).for_each(|_| _ = rig.step()),
        |rig| rig.send(1, Order::Impossible("a collision".into())).unwrap(),
    ];
    for stop in stops {
        let mut rig = Rig::at(home());
        rig.send(1, ahead()).unwrap();
        stop(&mut rig);
        let held = rig.state.tool;
        assert_ne!(rig.pursue(1, &ahead()), "");
        assert_eq!((rig.state.tool, rig.send(1, ahead())), (held, Err(Ignored::Ended)));
        assert_eq!(rig.pursue(2, &ahead()), "");
    }
}

#[test]
fn a_second_commander_is_not_heard_even_after_the_first_has_finished() {
    let mut rig = Rig::at(home());
    rig.send(1, ahead()).unwrap();
    assert_eq!(rig.send(2, ahead()), Err(Ignored::Taken));
    assert!(rig.filter.is_following());
    rig.filter.accept(&Request::Stop, &rig.state).unwrap();
    assert_eq!(rig.send(2, ahead()), Err(Ignored::Ended));
}

#[test]
fn delayed_recorded_and_nameless_commands_are_ignored() {
    let mut rig = Rig::at(home());
    for (session, answers_s) in [(1, -0.2), (1, 0.01), (1, f64::NAN), (0, 0.0)] {
        assert!(rig.filter.accept(&Request::Move { session, answers_s, order: ahead() }, &rig.state).is_err());
    }
    assert!(!rig.filter.is_following());
}

#[test]
fn a_session_starts_from_where_the_arm_was_guided_to() {
    let mut rig = Rig::at(home());
    rig.state = ArmState::at_rest(home().add_scalar(0.3));
    let start = rig.state.tool;
    rig.send(1, ahead()).unwrap();
    assert!(pose_error(&start, &rig.step().command.tool).0.norm() < 0.0031);
}

#[test]
fn homing_is_slow_and_needs_an_empty_hand() {
    let mut rig = Rig::at(home() + Joints::from([1.0, 0.9, 0.0, 0.6, 0.3, 0.0, -1.0]));
    for _ in 0..1000 {
        let before = rig.state.tool;
        rig.send(1, Order::Home).unwrap();
        assert!(pose_error(&before, &rig.step().command.tool).0.norm() < 0.0031);
    }
    assert!((rig.state.joints - home()).amax() < 1e-9);
    assert!(rig.pursue(1, &ahead()).contains("start a new one"));
    rig.state.grasping = true;
    assert!(rig.pursue(2, &Order::Home).contains("hold something"));
}

#[test]
fn limits_that_make_no_sense_are_refused() {
    let default = SafetyLimits::default();
    assert_eq!(default.check(), Ok(()));
    assert!(SafetyLimits { speed: 3.0, ..default.clone() }.check().unwrap_err().contains("limits.speed"));
    let workspace = Workspace { min: [0.9, -0.6, 0.0].into(), ..default.workspace.clone() };
    assert!(SafetyLimits { workspace, ..default.clone() }.check().unwrap_err().contains("workspace.min"));
}

#[test]
fn the_arm_stops_before_a_keep_out_box_whichever_corners_name_it() {
    for keep_out in [[0.45, -0.1, 0.0, 0.6, 0.1, 0.5], [0.6, -0.1, 0.5, 0.45, 0.1, 0.0]] {
        let (mut rig, mut limits) = (Rig::at(home()), SafetyLimits::default());
        limits.workspace.keep_out = keep_out.into();
        assert_eq!(limits.check(), Ok(()));
        rig.filter = SafetyFilter::new(limits.clone(), &rig.state);
        assert!(rig.pursue(1, &ahead()).contains("keep-out"));
        assert!((0.0..0.02).contains(&limits.workspace.keep_out_clearance_m(&rig.state.joints)));
        limits.workspace.keep_out.pop();
        assert!(limits.check().unwrap_err().contains("six numbers"));
    }
}
