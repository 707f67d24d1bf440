//! The perception graph, from images to what RViz and a researcher's own node receive.

use nalgebra::Vector3;
use serde_json::Value;

use crate::harness::{Launch, akb, json_of};

#[test]
fn bad_frames_are_refused_and_the_next_one_works() {
    let launch = Launch::perception();
    launch.client("bad_frames");
    assert!(launch.log().lines().any(|line| line.contains("320x180") && line.contains("640x360")));
}

#[test]
fn bad_clouds_are_refused_and_the_next_one_works() {
    Launch::perception().client("bad_clouds");
}

#[test]
fn a_point_cloud_topic_stands_in_for_depth_images() {
    Launch::start("perception", &["cloud_topic:=/lab/points"]).client("point_clouds");
}

#[test]
fn the_robots_body_is_no_object() {
    Launch::perception().client("robot_in_view");
}

/// The camera is best effort, and the outputs are read reliably.
#[test]
fn qos_mismatch_and_stale_markers() {
    Launch::perception().client("rviz_outputs");
}

#[test]
fn the_overlay_is_lazy_and_leaves_out_unregistered_colour() {
    Launch::perception().client("overlay");
}

#[test]
fn time_jumps_back() {
    Launch::perception().client("time_jumps_back");
}

/// The angle between two hinges, the distance of the second's point from the first, and the openings' difference.
pub fn difference(first: &Value, second: &Value) -> (f64, f64, f64) {
    let vector = |joint: &Value, key| Vector3::from_fn(|index, _| joint[key][index].as_f64().unwrap());
    let opening = |joint: &Value| joint["opening_deg"].as_f64().unwrap();
    let axis = vector(first, "axis");
    let distance = (vector(second, "point") - vector(first, "point")).cross(&axis).norm();
    (axis.angle(&vector(second, "axis")).to_degrees(), distance, (opening(first) - opening(second)).abs())
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_real_boxs_bag_gives_the_joint_that_estimate_gives() {
    let folder = akb_files::shared_data().join("real_box");
    let heard = Launch::bag(&folder.join("bag")).client("first_joint");
    assert_eq!((&heard["frame"], &heard["second"]), (&"camera_color_optical_frame".into(), &1_617_696_000.into()));
    let the_box_in = |scene: &Value| scene["objects"][0]["joints"][0].clone();
    let truth = the_box_in(&akb_files::read_json(&folder.join("truth.json")).unwrap());
    let hinges =
        |joints: Vec<&Value>| joints.into_iter().filter(|joint| joint["type"] == "revolute").cloned().collect();
    let nearest = |hinges: Vec<Value>| {
        hinges.into_iter().min_by(|a, b| difference(&truth, a).1.total_cmp(&difference(&truth, b).1)).expect("no hinge")
    };
    let joint = nearest(hinges(heard["joints"].as_array().unwrap().iter().collect()));

    let (degrees, metres, opening) = difference(&truth, &joint);
    println!("against the labels: axis {degrees:.2}°, hinge {:.1} mm, opening {opening:.2}°", metres * 1e3);
    assert!(degrees < 4.0 && metres < 0.02 && opening < 10.0);

    let offline = json_of(akb().arg("estimate").arg(&folder).arg("--json"));
    let objects = offline["objects"].as_array().unwrap();
    let offline = nearest(hinges(objects.iter().flat_map(|object| object["joints"].as_array().unwrap()).collect()));
    let (degrees, metres, opening) = difference(&offline, &joint);
    println!("against akb estimate: axis {degrees:.3}°, hinge {:.2} mm, opening {opening:.3}°", metres * 1e3);
    assert!(degrees < 0.1 && metres < 0.001 && opening < 0.1);
}
