//! The camera node on each kind of recording, whole and damaged.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Launch, rosbags};

const OPTICAL: &str = "camera_color_optical_frame";

fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_realsense_recording_plays_aligned_to_its_colour() {
    let bag = akb_files::shared_data().join("realsense_bag/single_depth_color_640x480.bag");
    let frame = Launch::bag(&bag).client("first_frame");
    assert_eq!(frame["sizes"], json!([[640, 480], [640, 480], [640, 480]]));
    assert_eq!(frame["encodings"], json!(["16UC1", "rgb8"]));
    assert_eq!(frame["frames"], json!(["camera_link", OPTICAL, OPTICAL]));
    // The colour camera's: the depth camera's is 390.
    assert_near(&frame["fx"], 613.2, 0.01);
    assert_near(&frame["median_mm"], 1536.0, 20.0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_frame_folder_plays() {
    let frame = Launch::bag(&akb_files::shared_data().join("real_box")).client("first_frame");
    assert_eq!(frame["sizes"], json!([[1280, 720], [1280, 720], [1280, 720]]));
    assert_near(&frame["fx"], 914.211, 0.001);
}

#[test]
fn a_bag_from_rosbags_plays_past_its_bad_frame_however_it_is_compressed() {
    for compression in ["none", "file", "message"] {
        let folder = tempfile::tempdir().unwrap();
        let bag = folder.path().join("my \"bag\": #1");
        rosbags("write", &bag, &[compression]);
        let launch = Launch::bag(&bag);
        let frame = launch.client("first_frame");
        assert_eq!((&frame["median_mm"], &frame["frames"][2]), (&json!(1500.0), &json!("cam_optical")));
        launch.wait_for_log("the frame at 0.100 s");
    }
}

#[test]
fn a_recording_that_plays_once_ends_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    let bag = folder.path().join("bag");
    rosbags("write", &bag, &["none"]);
    Launch::start("bag", &[format!("path:={}", bag.display()), "loop:=false".into()])
        .wait_for_log("camera has finished");
}

fn refusal(path: &Path) -> String {
    let log = Launch::bag(path).failure();
    assert!(log.contains(path.to_str().unwrap()) && log.contains("the node camera died"), "{log}");
    log
}

#[test]
fn a_missing_empty_or_foreign_recording_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(refusal(&folder.path().join("absent.mcap")).contains("No such file"));
    assert!(refusal(folder.path()).contains("No such file"));
    for (name, contents, cause) in [
        ("empty.mcap", "", "empty or cut short"),
        ("notes.txt", "not a recording", "not an MCAP"),
        ("cut.bag", "#ROSBAG V2.0\n", "librealsense cannot play"),
    ] {
        let path = folder.path().join(name);
        fs_err::write(&path, contents).unwrap();
        assert!(refusal(&path).contains(cause));
    }
}

#[test]
fn a_camera_that_is_not_there_is_named() {
    assert!(
        Launch::start("camera", &["serial:=000123"]).failure().contains("no RealSense with the serial number 000123")
    );
}
