//! `akb calibrate`, with the printed target in front of a simulated camera.

use akb_calibration::Calibration;
use serde_json::json;

use crate::harness::{json_of, refusal_of, wait_until};
use crate::lab::{Lab, pose};

fn recovers_the_camera(mount: &str) {
    let lab = Lab::new(&[&format!("calibrating:={mount}")]);
    let _node = lab.launch_arm();
    let mut calibrate = lab.run(&mut lab.akb(&["calibrate", "--camera", mount]));
    let looks = |log: String| log.matches("is taken").count() + log.matches("not clear").count();
    calibrate.wait_for_log("not clear");
    for number in 0.. {
        let before = looks(calibrate.log());
        if calibrate.log().contains("Pose 15 of 15") {
            break;
        }
        assert!(number < 25, "the target was missed too often");
        lab.cause(json!({ "show_target": number }));
        wait_until("the next pose", || looks(calibrate.log()) > before);
    }
    assert!(calibrate.wait_for_exit().success());
    let found = Calibration::read(&lab.calibration()).unwrap();
    let error = pose(&lab.now()["camera"]).inv_mul(&found.pose);
    let (error_mm, error_deg) = (error.translation.vector.norm() * 1e3, error.rotation.angle().to_degrees());
    println!("{mount}: {error_mm:.2} mm and {error_deg:.3} degrees off, with {:?}", found.residual);
    assert!(error_mm < 3.0 && error_deg < 0.5 && lab.now()["arm"]["requests"] == 0);
}

#[test]
fn a_camera_on_a_stand_is_found() {
    recovers_the_camera("stand");
}

#[test]
fn a_camera_on_the_hand_is_found() {
    recovers_the_camera("hand");
}

#[test]
fn an_imported_calibration_needs_no_restart() {
    let lab = Lab::new(&[]);
    let _robot = lab.launch_robot(&["dry_run:=true"]);
    assert_eq!(lab.goal()["code"], "NO_CALIBRATION");
    let camera = pose(&lab.now()["camera"]);
    let (at, turn) = (camera.translation, camera.rotation);
    let file = json!({
        "parameters": {
            "calibration_type": "eye_on_base", "robot_base_frame": "panda_link0", "robot_effector_frame": "panda_hand",
            "tracking_base_frame": "camera_color_optical_frame",
        },
        "transform": {
            "translation": {"x": at.x, "y": at.y, "z": at.z},
            "rotation": {"x": turn.i, "y": turn.j, "z": turn.k, "w": turn.w},
        },
    });
    fs_err::write(lab.folder.path().join("lab.calib"), file.to_string()).unwrap();
    json_of(&mut lab.akb(&["calibrate", "--import", "lab.calib", "--json"]));
    assert_eq!(lab.goal()["code"], "DRY_RUN");
    assert!(refusal_of(&mut lab.akb(&["calibrate", "--print", "target.pdf"])).contains(".svg or .png"));
}
