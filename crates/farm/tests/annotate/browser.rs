//! Whole annotations with mouse and keyboard. What they export is held against what the scans were made from.

use std::f64::consts::TAU;
use std::path::Path;

use akb_geometry::{Bounds, Mesh, Shape, Solid, seeded};
use akb_knowledge::{find_objects, urdf};
use akb_objects::modelling::surface_of_cloud;
use akb_objects::{Family, Joint, JointKind, Model, Variety, generate};
use nalgebra::{Isometry3, Point3, UnitVector3, Vector3};
use serde_json::{Value, from_value, json};

use crate::harness::{Server, akb, json_of};
use crate::scans::{HINGE, OPENING_DEG, anywhere, record, scan, welded_box, write_stl};

/// The one exported object, in the frame that `whole` was scanned in at `pose`. Its parts are closed, and it simulates.
fn exported(folder: &Path, server: &Server, pose: &Isometry3<f64>) -> Model {
    json_of(&mut akb(folder, "objects check objects --simulate"));
    let mut model = find_objects(&folder.join("objects")).unwrap()[0].read().unwrap().model;
    model.transform(&(pose.inverse() * from_value::<Isometry3<f64>>(server.state()["work"]["frame"].take()).unwrap()));
    assert!(model.parts.len() == 2 && model.parts.iter().all(|part| part.mesh().is_closed()));
    model
}

/// In degrees and millimetres.
fn axis_error(axis: &Vector3<f64>, through: &Point3<f64>, wanted: &Vector3<f64>, point: &Point3<f64>) -> [f64; 2] {
    let error = [axis.angle(wanted).to_degrees(), 1e3 * (point - through).cross(axis).norm()];
    println!("the axis is off by {:.2}° and {:.2} mm", error[0], error[1]);
    error
}

fn assert_axis(joint: &Joint, wanted: Vector3<f64>, point: Point3<f64>, [degrees, millimeters]: [f64; 2]) {
    let [tilt, miss] = axis_error(&joint.axis, &joint.point, &wanted, &point);
    assert!(tilt < degrees && miss < millimeters, "{joint:?}");
}

fn assert_fills(mesh: &Mesh, wanted: Bounds, tolerance: f64) {
    let found = mesh.bounds();
    assert!((found.min - wanted.min).amax().max((found.max - wanted.max).amax()) < tolerance, "{found:?}");
}

fn train(folder: &Path, data: &str) {
    let config = akb_files::read_text(&akb_files::shipped_model("pose.yaml")).unwrap();
    let lines = config.lines().map(|line| if line.starts_with("pool:") { "pool: 32" } else { line });
    fs_err::write(folder.join("pose.yaml"), lines.collect::<Vec<_>>().join("\n")).unwrap();
    json_of(&mut akb(folder, &format!("train pose --config pose.yaml --steps 1 --threads 1 {data}")));
    assert!(folder.join("runs/pose.safetensors").is_file());
}

/// AKB_SEED gives other poses and other misses of the mouse.
fn seed() -> u64 {
    std::env::var("AKB_SEED").map_or(0, |seed| seed.parse().unwrap())
}

#[test]
fn a_welded_box_becomes_a_hinged_one_that_trains_and_simulates() {
    const LID: &str = "<b>\"a\"&";
    let (folder, pose) = (tempfile::tempdir().unwrap(), anywhere(seed()));
    let (folder, whole) = (folder.path(), welded_box(0.0015));
    let holed = Mesh::from_corners(whole.corners().filter(|[at, ..]| at.z > 0.001 || at.coords.norm() > 0.015));
    write_stl(&folder.join("box_1.stl"), &holed.moved(&pose).scaled(&Vector3::repeat(1000.0)));
    let server = Server::start(folder, "box_1.stl");
    server.browse("box", json!({ "poses": [pose], "hinge": HINGE, "lid": LID, "seed": seed() }));
    let model = exported(folder, &server, &pose);
    let (hinge, [base, lid]) = (&model.joints[0], [0, 1].map(|part| &model.parts[part]));
    assert_axis(hinge, -Vector3::y(), HINGE, [1.0, 2.0]);
    assert_fills(&base.mesh(), Bounds::new([-0.05, -0.08, 0.0], [0.05, 0.08, 0.055]), 0.002);
    let [closed, open] = [hinge.closed, hinge.opened(1.0)].map(|position| position.to_degrees() + OPENING_DEG);
    assert!(closed.abs() < 3.0 && (open - 140.0).abs() < 4.0, "{closed} {open}");
    assert_eq!((&*lid.name, lid.physics.mass), (LID, 0.0425));
    let wood = 600.0 * (0.1 * 0.16 * 0.055 - 0.092 * 0.152 * 0.051);
    assert!((base.physics.mass / wood - 1.0).abs() < 0.04, "{}", base.physics.mass);
    train(folder, "--objects objects");
}

#[test]
fn a_drawer_is_assembled_from_a_mesh_and_a_cloud() {
    let (folder, poses) = (tempfile::tempdir().unwrap(), [1, 2].map(|part| anywhere(seed() + 100 * part)));
    let (folder, body) = (folder.path(), Solid::between([-0.06, -0.07, 0.01], [0.07, 0.07, 0.06]));
    let case = Solid::between([-0.07, -0.08, 0.0], [0.07, 0.08, 0.07]);
    let case = scan(&[case], &Solid::between([-0.062, -0.072, 0.008], [0.1, 0.072, 0.062]), 0.003);
    let knob = Solid::between([0.06, -0.015, 0.03], [0.082, 0.015, 0.04]);
    let drawer = scan(&[body, knob], &Solid::between([-0.052, -0.062, 0.018], [0.062, 0.062, 0.1]), 0.002);
    write_stl(&folder.join("case.stl"), &case.moved(&poses[0]));
    let points = drawer.clone().moved(&poses[1]).sample(40_000, &mut seeded(0, 0));
    let header = "ply\nformat ascii 1.0\nelement vertex 40000\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    let lines: String = points.iter().map(|at| format!("{:.5} {:.5} {:.5}\n", at.x, at.y, at.z)).collect();
    fs_err::write(folder.join("drawer.ply"), header.to_owned() + &lines).unwrap();
    let server = Server::start(folder, "case.stl drawer.ply");
    let fronts = [[0.07, 0.03, 0.066], [0.07, 0.045, 0.035]];
    server.browse("drawer", json!({ "poses": poses, "bottom": [0.0, 0.0, 0.005], "fronts": fronts, "seed": seed() }));
    let model = exported(folder, &server, &poses[0]);
    let slide = &model.joints[0];
    assert_axis(slide, Vector3::x(), slide.point, [1.0, 2.0]);
    assert_fills(&model.parts[1].mesh(), drawer.bounds(), 0.002);
    assert!(slide.kind == JointKind::Prismatic && slide.closed.abs() < 0.003 && slide.limits[1] > 0.1, "{slide:?}");
}

#[test]
fn a_cap_is_cut_off_its_bottle_and_screws() {
    let (folder, pose) = (tempfile::tempdir().unwrap(), anywhere(seed() + 300));
    let round = |radius, from: f64, to: f64| Solid {
        pose: Isometry3::translation(0.0, 0.0, (from + to) / 2.0),
        shape: Shape::Cylinder { radius, half_length: (to - from) / 2.0 },
    };
    let solids = [round(0.035, 0.0, 0.11), round(0.016, 0.1, 0.13), round(0.021, 0.118, 0.138)];
    write_stl(&folder.path().join("bottle.stl"), &scan(&solids, &round(0.01, 1.0, 2.0), 0.002).moved(&pose));
    let server = Server::start(folder.path(), "bottle.stl");
    server.browse("cap", json!({ "poses": [pose], "seam": 0.116, "top": 0.138, "seed": seed() }));
    let model = exported(folder.path(), &server, &pose);
    let screw = &model.joints[0];
    assert_axis(screw, Vector3::z(), Point3::new(0.0, 0.0, 0.128), [1.0, 2.0]);
    assert_fills(&model.parts[1].mesh(), round(0.021, 0.116, 0.138).bounds(), 0.002);
    assert!((screw.motion(TAU) * screw.point - screw.point - Vector3::z() * 0.004).norm() < 1e-4, "{screw:?}");
}

#[test]
#[ignore = "reads the shared data"]
fn suggest_and_a_few_actions_give_the_hinge_of_a_real_box() {
    let meshes = akb_files::shared_data().join("real_box/model/meshes");
    let both: Mesh = ["base_link.obj", "link1.obj"]
        .iter()
        .map(|name| akb_meshes::read_mesh(&meshes.join(name)).unwrap().mesh)
        .collect();
    // One skin over both, so that nothing in the triangles tells where they were apart.
    let fused = surface_of_cloud(&both.sample(400_000, &mut seeded(0, 0))).unwrap();
    assert_eq!(fused.components().len(), 1);
    let (folder, pose, hinge) =
        (tempfile::tempdir().unwrap(), anywhere(seed() + 400), Point3::new(-0.041569, 0.0, 0.0155));
    write_stl(&folder.path().join("fused.stl"), &fused.moved(&pose));
    let server = Server::start(folder.path(), "fused.stl");
    let mut done = server
        .browse("suggest", json!({ "poses": [pose], "hinge": hinge, "bottom": [0.0, 0.0, -0.014], "seed": seed() }));
    let back = pose.inverse() * from_value::<Isometry3<f64>>(done["draft"]["frame"].take()).unwrap();
    let [axis, point] = ["axis", "point"]
        .map(|key| from_value::<Vector3<f64>>(done["draft"]["parts"][1]["joint"][key].take()).unwrap());
    axis_error(&(back * axis), &(back * Point3::from(point)), &-Vector3::y(), &hinge);
    assert!(done["actions"].as_u64().unwrap() <= 10);
    let model = exported(folder.path(), &server, &pose);
    assert_axis(&model.joints[0], -Vector3::y(), hinge, [2.0, 3.0]);
    assert!(model.parts[1].mesh().bounds().max.x < hinge.x + 0.01);
}

#[test]
fn frames_put_a_hinge_right_and_are_labelled_for_training() {
    let folder = tempfile::tempdir().unwrap();
    let variety = Variety { smallest: [0.12, 0.18, 0.07], largest: [0.14, 0.2, 0.08], plain: true };
    let (folder, truth) = (folder.path(), generate(Family::Box, 1, &variety));
    let (hinge, mut askew) = (&truth.joints[0], truth.clone());
    askew.joints[0].axis = UnitVector3::new_normalize(*hinge.axis + Vector3::new(0.1, 0.0, 0.06));
    askew.joints[0].point += Vector3::new(0.008, 0.0, -0.006);
    urdf::write(&askew, &folder.join("askew.urdf")).unwrap();
    let states = [("ajar", 40.0f64, [0.1, 0.4]), ("half", 75.0, [-0.3, -0.3]), ("wide", 105.0, [0.35, -0.25])];
    let cameras = states
        .map(|(name, degrees, eye)| record(&folder.join("recorded").join(name), &truth, degrees.to_radians(), eye));
    let server = Server::start(folder, "askew.urdf --frames recorded");
    server.browse("frames", json!({}));
    assert_axis(&exported(folder, &server, &Isometry3::identity()).joints[0], *hinge.axis, hinge.point, [1.5, 4.0]);
    for ((name, degrees, _), camera) in states.into_iter().zip(cameras) {
        let labelled = folder.join("objects/frames/askew").join(name);
        let mut joint =
            akb_files::read_json::<Value>(&labelled.join("truth.json")).unwrap()["objects"][0]["joints"][0].take();
        let [axis, point] = ["axis", "point"].map(|key| from_value::<Vector3<f64>>(joint[key].take()).unwrap());
        let [tilt, miss] = axis_error(&(camera * axis), &(camera * Point3::from(point)), &hinge.axis, &hinge.point);
        assert!(tilt < 2.5 && miss < 6.0 && (joint["opening_deg"].as_f64().unwrap() - degrees).abs() < 3.0, "{joint}");
        let mask = akb_vision::read_png(&labelled.join("mask.png")).unwrap().into_luma8();
        assert!([1, 2].iter().all(|label| mask.iter().filter(|pixel| *pixel == label).count() > 2000));
    }
    assert!(json_of(&mut akb(folder, "eval pose --frames objects/frames --sheet worst.png"))["axis_deg"].is_number());
    train(folder, "--frames objects/frames");
}

#[test]
fn bad_files_and_numbers_are_refused_on_the_page_and_undo_survives_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let [good, damaged, oversized] = ["good.stl", "damaged.ply", "oversized.stl"].map(|name| folder.path().join(name));
    write_stl(&good, &Solid::between([0.0; 3], [0.1, 0.15, 0.05]).mesh());
    fs_err::write(&damaged, "ply\nformat ascii 1.0\nelement vertex 3\n").unwrap();
    fs_err::File::create(&oversized).unwrap().set_len(akb_meshes::MAX_MESH_BYTES + 1).unwrap();
    Server::start(folder.path(), "good.stl")
        .browse("mishaps", json!({ "good": good, "damaged": damaged, "oversized": oversized }));
}
