//! Whole goals are tested where there is a simulator: in `akb-experiments`.

use akb_learn::Device;
use akb_objects::{JointEstimate, JointKind};
use nalgebra::{Isometry3, Point3, UnitVector3, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::track::Track;
use crate::*;

/// The tool is 0.1 to 0.3 m from the joint's axis.
fn any_joint_and_tool() -> impl Strategy<Value = (JointEstimate, Isometry3<f64>)> {
    (any::<bool>(), [-3.0..3.0, -3.0..3.0, -3.0..3.0], 0.1..0.3).prop_map(|(turns, rotation, radius_m)| {
        let frame = Isometry3::new(Vector3::new(0.5, 0.1, 0.2), rotation.into());
        let kind = if turns { JointKind::Revolute } else { JointKind::Prismatic };
        let (axis, point) = (frame * Vector3::z_axis(), frame * Point3::origin());
        (
            JointEstimate { kind, parent: 0, child: 1, axis, point, opening: 0.3 },
            frame * Isometry3::translation(radius_m, 0.0, 0.02),
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_tracks_coordinates_undo_the_tool_pose(
        (joint, tool) in any_joint_and_tool(), opens: bool, coordinates in [-0.04..0.04, -0.04..0.04, -0.05..0.25]
    ) {
        let (track, coordinates) = (Track::new(joint, tool, opens), Vector3::from(coordinates));
        let position = track.tool_with(&coordinates).translation.vector.into();
        prop_assert!((track.coordinates_of(&position) - coordinates).norm() < 1e-9);
        prop_assert!((track.travel_at(track.opening_at(coordinates.z)) - coordinates.z).abs() < 1e-9);
        prop_assert!((track.opening_at(0.1) > 0.3) == opens);
    }

    #[test]
    fn a_refit_brings_a_wrong_track_onto_the_hands_path((joint, tool) in any_joint_and_tool(), error in [-1.0..1.0, -1.0..1.0, -1.0..1.0]) {
        let (truth, error) = (Track::new(joint.clone(), tool, true), Vector3::from(error));
        let wrong = JointEstimate { point: joint.point + error * 0.015, axis: UnitVector3::new_normalize(*joint.axis + error.zxy() * 0.05), ..joint };
        let wrong = Track::new(wrong, tool, true);
        let places: Vec<_> = (0..=14).map(|step| Point3::from(truth.tool_at(0.015 * f64::from(step)).translation.vector)).collect();
        let miss_m = |track: &Track| places.iter().map(|place| track.coordinates_of(place).xy().norm()).sum::<f64>() / 15.0;
        prop_assert!(miss_m(&wrong.refitted(&places)) < 0.001 + 0.5 * miss_m(&wrong));
    }
}

#[test]
fn a_policy_for_another_observation_or_rate_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.safetensors");
    for (name, value, cause) in
        [("period_s", json!(0.05), "acts every 0.05 s"), ("observation", json!("xyz"), "observes \"xyz\"")]
    {
        let Ok(Policy::Trained(actor)) = Policy::named("tqc", Device::Cpu) else {
            panic!("the shipped policy does not load")
        };
        let mut checkpoint = policy_checkpoint(&actor);
        checkpoint.set(name, &value);
        checkpoint.save(&path).unwrap();
        let message = Policy::named(path.to_str().unwrap(), Device::Cpu).err().expect("it is refused").to_string();
        assert!(message.contains(cause), "{message}");
    }
}
