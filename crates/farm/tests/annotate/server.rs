//! What the server refuses, keeps and touches.

use std::path::{Path, PathBuf};

use akb_geometry::Solid;
use akb_knowledge::urdf;
use akb_objects::{Family, Variety, generate};
use nalgebra::Isometry3;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Server, akb};
use crate::scans::{record, welded_box, write_stl};

fn with_a_brick() -> (TempDir, Server) {
    let folder = tempfile::tempdir().unwrap();
    write_stl(&folder.path().join("brick.stl"), &Solid::between([0.0; 3], [0.1, 0.2, 0.05]).mesh());
    let server = Server::start(folder.path(), "brick.stl");
    (folder, server)
}

fn halving() -> Value {
    let outline = [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]];
    json!({ "edit": "cut", "part": 0, "view": Isometry3::<f64>::identity(), "outline": outline, "close": true })
}

fn refusal(folder: &Path, scans: &str) -> String {
    let output = akb(folder, &format!("annotate {scans}")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().strip_prefix(folder).unwrap().into())
        .collect()
}

#[test]
fn only_its_own_page_is_answered() {
    let (_folder, server) = with_a_brick();
    let (own, port) = (format!("host: {}", server.host), server.host.split(':').nth(1).unwrap());
    let change = json!({ "do": "edit", "edit": halving() }).to_string();
    for (line, headers) in [
        ("GET /", format!("host: example.org:{port}")),
        ("GET /api/state", format!("host: example.org:{port}\r\norigin: http://example.org:{port}")),
        ("GET /api/state", format!("{own}\r\nsec-fetch-site: same-site")),
        ("POST /api/commands/0", own.clone()),
        ("POST /api/commands/0", format!("{own}\r\norigin: null")),
        ("POST /api/commands/0", format!("{own}\r\norigin: http://127.0.0.1:1")),
    ] {
        assert_eq!(server.request(line, &headers, &change).0, 403, "{line} {headers}");
    }
    assert_eq!(server.state()["revision"], 0);
    assert_eq!(server.request("GET /", &format!("host: localhost:{port}"), "").0, 200);
    server.call("POST /api/commands/0", &change).unwrap();
    assert!(server.call("POST /api/commands/0", &change).unwrap_err().contains("another tab"));
}

#[test]
fn names_lead_nowhere_and_nothing_outside_its_folder_is_written() {
    let (folder, server) = with_a_brick();
    server.edit(halving()).unwrap();
    assert!(server.call("GET /api/shapes/..%2F..%2F..%2F..%2Fbrick", "").unwrap_err().contains("no shape"));
    assert!(server.call("GET /api/pictures/0/..", "").is_err());
    assert!(server.edit(json!({ "edit": "transfer", "template": "../brick" })).unwrap_err().contains("no such object"));
    let corner = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
    server.call("POST /api/scans/1/..%2F..%2F..%2F..%2Fcorner.OBJ", corner).unwrap();
    server.edit(json!({ "edit": "rename", "part": 1, "name": "../../../../part" })).unwrap();
    server.edit(json!({ "edit": "describe", "name": "../../name", "category": ".." })).unwrap();
    let reply = server.command(json!({ "do": "export", "replace": false })).unwrap();
    assert_eq!(reply["exported"]["path"], "objects/__/______name/model.urdf");
    assert!(reply["exported"]["findings"][0]["problem"].as_str().unwrap().contains("assumed"));
    assert!(files_in(folder.path()).iter().all(|file| file.starts_with("objects") || file == "brick.stl"));
}

#[test]
fn work_survives_a_kill_and_bad_scans_and_another_object_is_not_overwritten() {
    let (folder, server) = with_a_brick();
    let (folder, first) = (folder.path(), server.state());
    server.edit(halving()).unwrap();
    server.command(json!({ "do": "export", "replace": false })).unwrap();
    assert!(refusal(folder, "brick.stl").contains("another `akb annotate`"));
    let (before, whole) = (server.state(), fs_err::read(folder.join("brick.stl")).unwrap());
    drop(server);

    let files = files_in(&folder.join("objects"));
    fs_err::write(folder.join("brick.stl"), &whole[..300]).unwrap();
    assert!(refusal(folder, "brick.stl").starts_with("akb: brick.stl: "));
    fs_err::File::create(folder.join("brick.stl")).unwrap().set_len(2 << 30).unwrap();
    assert!(refusal(folder, "brick.stl").contains("larger than the limit"));
    assert_eq!(files_in(&folder.join("objects")), files);
    write_stl(&folder.join("brick.stl"), &Solid::between([0.0; 3], [0.1; 3]).mesh());
    let other = Server::start(folder, "brick.stl").command(json!({ "do": "export", "replace": false }));
    assert!(other.unwrap_err().contains("is there already"));

    fs_err::write(folder.join("brick.stl"), whole).unwrap();
    let server = Server::start(folder, "brick.stl");
    let names = |state: &Value| {
        state["work"]["parts"].as_array().unwrap().iter().map(|part| part["shape"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(&server.state()), names(&before));
    assert_eq!(names(&server.command(json!({ "do": "undo" })).unwrap()["state"]), names(&first));
}

#[test]
fn parts_are_merged_deleted_and_rehung_and_stay_a_tree() {
    let (_folder, server) = with_a_brick();
    let volume = |state: &Value, part: usize| state["facts"][part]["volume"].as_f64().unwrap();
    server.edit(halving()).unwrap();
    let merged = server.edit(json!({ "edit": "merge", "part": 0, "into": 1 })).unwrap()["state"].take();
    assert!((volume(&merged, 0) - 0.001).abs() < 1e-8 && merged["facts"][1].is_null());
    server.command(json!({ "do": "undo" })).unwrap();
    let mut joint =
        server.edit(json!({ "edit": "make_base", "part": 1 })).unwrap()["state"]["work"]["parts"][1]["joint"].take();
    assert_eq!(joint["parent"], 1);
    joint["parent"] = 0.into();
    assert!(server.edit(json!({ "edit": "joint", "part": 0, "joint": joint })).unwrap_err().contains("carries itself"));
    assert!(server.edit(json!({ "edit": "rename", "part": 0, "name": "part" })).unwrap_err().contains("already"));
    assert!((volume(&server.edit(json!({ "edit": "delete", "part": 1 })).unwrap()["state"], 0) - 0.0005).abs() < 1e-6);
    assert!(server.edit(json!({ "edit": "delete", "part": 0 })).unwrap_err().contains("at least one part"));
}

#[test]
fn a_urdf_comes_out_as_it_went_in_and_serves_as_a_template() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for family in [Family::Bin, Family::Bottle, Family::Box] {
        let given = generate(family, 0, &family.variety());
        urdf::write(&given, &folder.join("given.urdf")).unwrap();
        Server::start(folder, "given.urdf").command(json!({ "do": "export", "replace": false })).unwrap();
        let saved = urdf::read(&folder.join("objects").join(family.name()).join("given/model.urdf")).unwrap().model;
        let [before, after] = [&given, &saved].map(|model| model.part_motions(&model.opened(0.6)));
        for ((given, saved), (before, after)) in given.parts.iter().zip(&saved.parts).zip(before.iter().zip(after)) {
            assert_eq!((&given.name, given.mass_source), (&saved.name, saved.mass_source));
            assert!((before * given.center_of_mass - after * saved.center_of_mass).norm() < 1e-6);
            assert!((given.physics.inertia_matrix() - saved.physics.inertia_matrix()).norm() < 1e-9);
        }
    }
    write_stl(&folder.join("scan.stl"), &welded_box(0.002));
    let reply = Server::start(folder, "scan.stl").edit(json!({ "edit": "transfer", "template": "box/given" })).unwrap();
    let (lid, volume) = (&reply["state"]["work"]["parts"][1], reply["state"]["facts"][1]["volume"].as_f64().unwrap());
    assert!(
        lid["name"] == "lid" && lid["joint"]["kind"] == "revolute" && (volume / 112e-6 - 1.0).abs() < 0.1,
        "{volume} {lid}"
    );
}

#[test]
fn a_lid_that_follows_a_slide_opens_as_far_after_scaling() {
    let folder = tempfile::tempdir().unwrap();
    let link =
        |name| format!("<link name='{name}'><visual><geometry><box size='.1 .1 .1'/></geometry></visual></link>");
    let joint = |child, kind, more| {
        let limit = "<limit lower='0' upper='.5' effort='1' velocity='1'/>";
        format!("<joint name='{child}' type='{kind}'><parent link='base'/><child link='{child}'/>{limit}{more}</joint>")
    };
    let joints = joint("pedal", "prismatic", "") + &joint("lid", "revolute", "<mimic joint='pedal' multiplier='1'/>");
    let links = ["base", "pedal", "lid"].map(link).concat();
    fs_err::write(folder.path().join("bin.urdf"), format!("<robot name='bin'>{links}{joints}</robot>")).unwrap();
    let reply = Server::start(folder.path(), "bin.urdf").edit(json!({ "edit": "rescale", "factor": 2.0 })).unwrap();
    let lid = reply["state"]["work"]["parts"].as_array().unwrap().iter().find(|part| part["name"] == "lid");
    assert_eq!(lid.unwrap()["joint"]["mimic"][1], 0.5);
}

#[test]
fn frames_tell_a_slide_from_a_hinge() {
    let folder = tempfile::tempdir().unwrap();
    let variety = Variety { smallest: [0.14, 0.16, 0.07], largest: [0.16, 0.18, 0.08], plain: true };
    let (folder, truth) = (folder.path(), generate(Family::Drawer, 0, &variety));
    truth.parts.iter().for_each(|part| write_stl(&folder.join(&part.name).with_extension("stl"), &part.mesh()));
    record(&folder.join("recorded/near"), &truth, 0.03, [0.35, 0.2]);
    record(&folder.join("recorded/far"), &truth, 0.09, [0.3, -0.3]);
    let server = Server::start(folder, "base.stl drawer.stl --frames recorded");
    let work = server.edit(json!({ "edit": "fit_joint", "part": 1 })).unwrap()["state"]["work"].take();
    let (joint, far) = (&work["parts"][1]["joint"], work["posed"]["far"]["positions"][0].as_f64().unwrap());
    assert!(joint["kind"] == "prismatic" && joint["axis"][0].as_f64().unwrap() > 0.999, "{joint}");
    assert!((far - 0.09).abs() < 0.006, "{far}");
}
