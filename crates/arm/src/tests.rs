use std::f64::consts::FRAC_PI_4;

use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::controller::{Motion, ROTATION, TRANSLATION};
use crate::*;

const STEP_S: f64 = 0.01;

/// Joint angles in the middle 80 % of their ranges.
fn any_joints() -> impl Strategy<Value = Joints> {
    let Panda { lower_limits, upper_limits, .. } = Panda::get();
    prop::array::uniform7(0.1..0.9)
        .prop_map(move |shares| lower_limits + (upper_limits - lower_limits).component_mul(&Joints::from(shares)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn inverse_kinematics_undoes_forward(joints in any_joints(), offset in prop::array::uniform7(-0.1..0.1)) {
        let panda = Panda::get();
        let target = panda.tool_pose(&joints);
        let found = panda.reach(&target, &(joints + Joints::from(offset))).expect("the pose is reachable");
        prop_assert!((panda.tool_pose(&found).to_homogeneous() - target.to_homogeneous()).amax() < 1e-3);
    }

    #[test]
    fn a_far_target_is_unreachable_and_breaks_no_limit(start in any_joints(), bearing in -3.1..3.1_f64) {
        let target = Isometry3::translation(1.5 * bearing.cos(), 1.5 * bearing.sin(), 0.3);
        prop_assert!(Panda::get().reach(&target, &start).is_none());
        prop_assert!(Panda::get().limit_margin_rad(&Panda::get().approach(&target, &start)) > 0.0);
    }
}

#[test]
fn tool_frame() {
    let panda = Panda::get();
    let poses = panda.link_poses(&home(), 0.0);
    let flange = panda.links.iter().position(|link| link.name == "panda_link8").unwrap();
    let tool_in_flange = poses[flange].inv_mul(&panda.tool_pose(&home()));
    assert!((tool_in_flange.to_homogeneous() - panda.tool_in_flange().to_homogeneous()).amax() < 1e-9);
    assert!((tool_in_flange.translation.vector - Vector3::new(0.0, 0.0, 0.1034)).norm() < 1e-9);
    assert!((tool_in_flange.rotation.scaled_axis() - Vector3::new(0.0, 0.0, -FRAC_PI_4)).norm() < 1e-9);
}

#[test]
fn the_setpoint_keeps_to_the_controllers_limits() {
    let start = Panda::get().tool_pose(&home());
    let target = Translation3::new(0.1, 0.0, -0.1) * start * UnitQuaternion::from_euler_angles(0.0, 0.0, 0.5);
    let mut setpoint = Motion::at_rest(start);
    for _ in 0..300 {
        let before = setpoint;
        setpoint.follow(&target, &before.pose, STEP_S);
        assert!(setpoint.velocity.amax() <= 0.174 && setpoint.angular_velocity.amax() <= ROTATION.speed);
        assert!((setpoint.velocity - before.velocity).amax() <= 0.289 * STEP_S);
        assert!(setpoint.pose.translation.x <= target.translation.x + 1e-4, "it overshoots");
    }
    assert!((setpoint.pose.to_homogeneous() - target.to_homogeneous()).amax() < 1e-6);
}

#[test]
fn the_leash_bounds_the_pull_on_a_blocked_arm() {
    let blocked = Panda::get().tool_pose(&home());
    let mut setpoint = Motion::at_rest(blocked);
    for _ in 0..200 {
        setpoint.follow(&(Translation3::new(0.3, 0.0, 0.0) * blocked), &blocked, STEP_S);
    }
    assert!((pose_error(&blocked, &setpoint.pose).0.norm() - TRANSLATION.leash).abs() < 1e-9);
}

fn reference_file(name: &str) -> Vec<u8> {
    std::fs::read(akb_files::shared_data().join("franka_panda").join(name)).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_urdf_agrees_with_frankas() {
    let reference = Panda::parse(&String::from_utf8(reference_file("panda.urdf")).unwrap()).unwrap();
    let ours = Panda::get();
    assert_eq!((ours.lower_limits, ours.upper_limits), (reference.lower_limits, reference.upper_limits));
    assert_eq!(ours.links.len(), reference.links.len());
    let joints = Joints::from([0.3, -0.7, 1.1, -1.9, 0.5, 2.2, -1.3]);
    let poses = ours.link_poses(&joints, 0.05).into_iter().zip(reference.link_poses(&joints, 0.05));
    for ((link, expected), (pose, expected_pose)) in ours.links.iter().zip(&reference.links).zip(poses) {
        assert_eq!((&link.name, &link.joint_name, link.drive), (&expected.name, &expected.joint_name, expected.drive));
        assert!((pose.to_homogeneous() - expected_pose.to_homogeneous()).amax() < 1e-8, "{}", link.name);
        assert!((link.inertial.mass_kg - expected.inertial.mass_kg).abs() < 0.01, "{}", link.name);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_primitives_come_within_35_mm_of_frankas_meshes() {
    for link in &Panda::get().links {
        let mesh = match link.name.trim_start_matches("panda_") {
            "link8" | "hand_tcp" | "rightfinger" => continue,
            "leftfinger" => "finger",
            name => name,
        };
        let stl = reference_file(&format!("meshes/collision/{mesh}.stl"));
        // Binary STL: 84 bytes of header, then 50 bytes a triangle, with its corners after the normal.
        for corner in stl[84..].as_chunks::<50>().0.iter().flat_map(|triangle| triangle[12..48].as_chunks::<12>().0) {
            let coordinate = |at: usize| f64::from(f32::from_le_bytes(corner[at..at + 4].try_into().unwrap()));
            let point = Point3::new(coordinate(0), coordinate(4), coordinate(8));
            let distance = link.solids.iter().map(|(solid, _)| solid.distance(&point)).fold(f64::MAX, f64::min);
            assert!(distance < 0.035, "{point} of {mesh} is {distance:.3} m outside");
        }
    }
}
