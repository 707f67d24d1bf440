use akb_geometry::{Random, seeded};
use akb_vision::Intrinsics;
use nalgebra::{Isometry3, Point3, Vector2, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::*;

fn vector(random: &mut Random, size: f64) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-size..size))
}

/// A camera anywhere, and what it sees of a target that was printed 3 % small, when the hand reads 0.5 mm wrong.
fn recording(mount: Mount, seed: u64, tilts: Vector3<f64>) -> (Isometry3<f64>, Vec<Sample>) {
    let random = &mut seeded(seed, 0);
    let [camera, target] = [(); 2].map(|()| Isometry3::new(vector(random, 0.2), vector(random, 2.0)));
    let intrinsics = Intrinsics::centered(1280, 720, 920.0);
    let sample = |_| {
        let pose = Isometry3::new(Vector3::z() * 0.6 + vector(random, 0.15), vector(random, 1.0).component_mul(&tilts));
        let carrier = camera * pose * target.inverse();
        let mut hand = if mount == Mount::Stand { carrier } else { carrier.inverse() };
        hand.translation.vector += vector(random, 0.0005);
        let corners = (0..24).map(|index| {
            let corner = Point3::new(f64::from(index % 6), f64::from(index / 6), 0.0) * 0.026;
            let noise = Vector2::from_fn(|_, _| random.sample::<f64, _>(StandardNormal) * 0.15);
            (corner, intrinsics.project(&(pose * (corner * 0.97))).unwrap() + noise)
        });
        let rough = Sighting { corners: corners.collect(), intrinsics, pose };
        Sample { hand, sighting: Sighting { pose: rough.fitted_pose(1.0), ..rough } }
    };
    (camera, (0..15).map(sample).collect())
}

#[test]
fn any_camera_pose_is_recovered_from_a_misscaled_print() {
    for (seed, mount) in (0..12).zip([Mount::Stand, Mount::Hand].into_iter().cycle()) {
        let (truth, samples) = recording(mount, seed, Vector3::repeat(0.5));
        let error = truth.inv_mul(&solve(&samples, mount, "camera").unwrap().pose);
        assert!(
            error.translation.vector.norm() < 0.003 && error.rotation.angle().to_degrees() < 0.5,
            "{seed}: {error}"
        );
    }
}

#[test]
fn a_poor_recording_is_refused() {
    let refusal = |samples: &[Sample], mount| solve(samples, mount, "camera").unwrap_err();
    let (_, mut samples) = recording(Mount::Stand, 0, Vector3::repeat(0.5));
    assert!(matches!(refusal(&samples[..5], Mount::Stand), CalibrationError::TooFewPoses(5)));
    assert!(matches!(refusal(&samples, Mount::Hand), CalibrationError::Poor { .. }));
    samples[7..].iter_mut().for_each(|slipped| slipped.hand *= Isometry3::translation(0.02, 0.0, 0.0));
    assert!(matches!(refusal(&samples, Mount::Stand), CalibrationError::Poor { .. }));
    let (_, about_one_axis) = recording(Mount::Stand, 0, Vector3::new(0.02, 0.02, 1.0));
    assert!(matches!(refusal(&about_one_axis, Mount::Stand), CalibrationError::TooLittleRotation));
}

fn read<T>(text: &str, reader: fn(&std::path::Path) -> Result<T, CalibrationError>) -> Result<T, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    reader(file.path()).map_err(|error| error.to_string())
}

const TRANSFORM: &str = "transform: {translation: {x: 0.1, y: 0, z: 0.05}, rotation: {x: 0, y: 0, z: 0, w: 1}}";

#[test]
fn the_file_comes_back_and_keeps_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calibration.yaml");
    let first = read(&format!("version: 1\nmount: hand\ncamera_frame: eye\n{TRANSFORM}"), Calibration::read).unwrap();
    let second = Calibration { mount: Mount::Stand, ..first.clone() };
    [&first, &second].iter().for_each(|calibration| calibration.write(&path).unwrap());
    assert_eq!(Calibration::read(&path).unwrap(), second);
    assert_eq!(Calibration::read(&folder.path().join("calibration.yaml.previous")).unwrap(), first);
}

#[test]
fn a_file_that_would_send_the_arm_astray_is_refused() {
    let good = format!("version: 1\nmount: hand\ncamera_frame: eye\n{TRANSFORM}");
    for (from, to, cause) in [
        ("x: 0.1", "x: 100", "metres"),
        ("x: 0.1", "x: .nan", "NaN"),
        ("w: 1", "w: 0", "unit"),
        ("n: 1", "n: 2", "version 1"),
    ] {
        let message = read(&good.replace(from, to), Calibration::read).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn easy_handeye_files_are_brought_to_our_frames() {
    let import = |kind: &str, base: &str, effector: &str| {
        let frames =
            format!("robot_base_frame: {base}, robot_effector_frame: {effector}, tracking_base_frame: camera_link");
        read(
            &format!("parameters: {{name: a, calibration_type: {kind}, {frames}}}\n{TRANSFORM}"),
            Calibration::import_easy_handeye,
        )
    };
    let stand = import("eye_on_base", "fr3_link0", "fr3_hand").unwrap();
    assert_eq!((stand.mount, stand.pose), (Mount::Stand, Isometry3::translation(0.1, 0.0, 0.05)));
    let on_flange = import("eye_in_hand", "world", "panda_link8").unwrap();
    let expected = Isometry3::rotation(Vector3::z() * std::f64::consts::FRAC_PI_4) * stand.pose;
    assert!(
        on_flange.mount == Mount::Hand && (on_flange.pose.to_homogeneous() - expected.to_homogeneous()).amax() < 1e-9
    );
    assert!(import("eye_on_base", "world", "panda_hand").unwrap_err().contains("base frame is world"));
    assert!(import("eye_in_hand", "panda_link0", "panda_link6").unwrap_err().contains("panda_hand_tcp"));
}
