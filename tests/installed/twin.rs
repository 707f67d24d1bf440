//! The shape and physics modules, and the twins that are made of them.

use std::path::Path;
use std::process::Command;

use akb_files::shared_data;
use serde_json::Value;

use crate::harness::{Launch, akb, json_of, number, outside, refusal_of};

pub fn in_folder(folder: &Path, arguments: &str) -> Command {
    let mut command = akb();
    command.args(arguments.split(' ')).arg("--json").current_dir(folder).env("XDG_CACHE_HOME", folder);
    command
}

fn chamfer_ratio(figures: &Value) -> f64 {
    number(&figures["chamfer_m"]) / number(&figures["baseline_chamfer_m"])
}

#[test]
fn the_shipped_shapes_beat_the_boxes_and_the_shipped_physics_the_default() {
    let folder = tempfile::tempdir().unwrap();
    let shapes = json_of(&mut in_folder(folder.path(), "eval shape --views 2 --seed 7 --sheet shapes.png"));
    assert!(chamfer_ratio(&shapes) < 0.65 && folder.path().join("shapes.png").is_file(), "{shapes}");
    let physics = json_of(&mut in_folder(folder.path(), "eval physics --scenes 150 --seed 7"));
    assert!(number(&physics["mass_error"]) < 0.75 * number(&physics["baseline_mass_error"]), "{physics}");
    for coverage in ["mass_coverage", "inertia_coverage", "friction_coverage"] {
        assert!((0.65..0.92).contains(&number(&physics[coverage])), "{physics}");
    }
}

#[test]
fn both_configs_of_the_shape_train_and_even_raw_weights_give_usable_twins() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json_of(&mut in_folder(folder.path(), arguments));
    for (name, batch) in [("shape.paper", "batch: 16"), ("shape", "batch: 30")] {
        let shipped = fs_err::read_to_string(akb_files::share_dir().join(format!("models/{name}.yaml"))).unwrap();
        let lines = shipped.lines().map(|line| if line.starts_with("pool:") { "pool: 32" } else { line });
        let config = lines.collect::<Vec<_>>().join("\n").replace(batch, "batch: 2");
        fs_err::write(folder.path().join("small.yaml"), config).unwrap();
        run(&format!("train shape --config small.yaml --steps 2 --threads 1 --out {name}"));
    }
    let figures = run("eval shape --family bottle --views 3 --seed 7 --shape shape/shape.safetensors");
    assert!(chamfer_ratio(&figures) > 0.7, "{figures}");
    let other_kind = akb_files::share_dir().join("models/pose.safetensors");
    assert!(refusal_of(in_folder(folder.path(), "eval shape").arg("--shape").arg(other_kind)).contains("shape"));
}

#[test]
fn every_confident_object_on_a_table_gets_a_twin_that_simulates() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| in_folder(folder.path(), arguments);
    json_of(&mut run("bench twin --save frame"));
    assert!(refusal_of(&mut run("estimate frame --urdf twins --mass 0.3")).contains("--object"));
    assert!(refusal_of(&mut run("estimate frame --urdf twins --object 99")).contains("no object has the id 99"));
    assert!(!folder.path().join("twins").exists());

    let scene = json_of(&mut run("estimate frame --urdf twins"));
    let confident: Vec<_> =
        scene["objects"].as_array().unwrap().iter().filter(|one| one["confident"] == true).collect();
    assert!(confident.len() >= 4, "{scene}");
    for object in confident {
        let checked = json_of(run("objects check --simulate").arg(object["urdf"].as_str().unwrap()));
        let findings = checked["findings"].as_array().unwrap();
        assert!(findings.iter().all(|one| one["problem"] == "its mass is only assumed"), "{checked}");
        assert_eq!(checked["joints"][0]["type"], object["joints"][0]["type"]);
        let [saved, predicted] = [&checked, object].map(|one| number(&one["parts"][0]["mass"]));
        assert!((saved / predicted - 1.0).abs() < 1e-6);
    }
}

#[test]
fn the_graph_makes_a_twin_when_it_is_asked_and_shows_it() {
    Launch::perception().client("twin");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_real_boxs_twin_is_hollow_matches_its_scan_runs_in_mujoco_and_is_opened() {
    let (folder, frame) = (tempfile::tempdir().unwrap(), shared_data().join("real_box"));
    let scene = json_of(in_folder(folder.path(), "estimate --urdf twins --mass 0.12").arg(&frame));
    let urdf = folder.path().join(scene["objects"][0]["urdf"].as_str().unwrap());
    let checked = json_of(in_folder(folder.path(), "objects check --simulate").arg(&urdf));
    assert_eq!(checked["findings"], serde_json::json!([]));

    let shape = json_of(outside("twins.py").arg("compare").arg(&urdf).arg(&frame));
    assert!(number(&shape["distance_m"]) < 0.0025 && number(&shape["hollow_m"]) > 0.005, "{shape}");
    assert_eq!(shape["closed"], true);
    let run = json_of(outside("twins.py").arg("simulate").arg(&urdf));
    assert!((number(&run["mass"]) - 0.12).abs() < 1e-6 && number(&run["drift"]) < 0.2 && run["warnings"] == 0, "{run}");
    // It is so flat that a lid under 33° must be pried up first.
    let opened = json_of(&mut in_folder(folder.path(), "eval policy --task opening --objects twins --episodes 6"));
    assert!(number(&opened["success_rate"]) > 0.6 && number(&opened["pried"]) > 0.0, "{opened}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn shapes_of_other_peoples_objects_beat_the_boxes_and_real_masses_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, option: &str, data: &str| {
        json_of(in_folder(folder.path(), arguments).arg(option).arg(shared_data().join(data)))
    };
    let shapes = run("eval shape --views 1 --seed 7", "--objects", "articraft");
    assert!(chamfer_ratio(&shapes) < 1.0, "{shapes}");
    let masses = run("eval physics --scenes 56", "--weighed", "ycb_masses/ycb_masses.csv");
    assert!(masses["objects"] == 56 && number(&masses["mass_error"]) < 1.0, "{masses}");
}
