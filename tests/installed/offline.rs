//! The commands that need no graph.

use std::path::Path;

use serde_json::json;

use crate::harness::{akb, json_of, number, refusal_of};

fn write_frame(folder: &Path, depth_mm: u16) {
    let camera = json!({"width": 64.0, "height": 48, "intrinsic_matrix": [60, 0, 0, 0, 60, 0, 32, 24, 1]});
    fs_err::write(folder.join("camera.json"), camera.to_string()).unwrap();
    image::ImageBuffer::from_pixel(64, 48, image::Luma([depth_mm])).save(folder.join("depth.png")).unwrap();
}

#[test]
fn a_bare_wall_has_no_objects_and_a_bad_frame_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut estimate) = (folder.path(), akb());
    estimate.arg("estimate").arg(folder).arg("--json");
    assert!(refusal_of(&mut estimate).contains("No such file"));
    write_frame(folder, 900);
    assert_eq!(json_of(&mut estimate)["objects"], json!([]));

    let depth = fs_err::read(folder.join("depth.png")).unwrap();
    fs_err::write(folder.join("depth.png"), &depth[..depth.len() / 2]).unwrap();
    assert!(refusal_of(&mut estimate).contains("depth.png"));
    write_frame(folder, 0);
    assert!(refusal_of(&mut estimate).contains("no pixel has a depth"));
    image::ImageBuffer::from_pixel(32, 24, image::Luma([900_u16])).save(folder.join("depth.png")).unwrap();
    let complaint = refusal_of(&mut estimate);
    assert!(complaint.contains("32x24") && complaint.contains("64x48"), "{complaint}");
}

#[test]
fn training_gives_weights_that_estimate_takes_only_together() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut command = akb();
        command.args(arguments.split(' ')).arg("--json").current_dir(&folder);
        command
    };
    let shipped = |name: &str| fs_err::read_to_string(akb_files::share_dir().join("models").join(name)).unwrap();
    fs_err::write(folder.path().join("pose.yaml"), shipped("pose.yaml").replace("pool: 20000", "pool: 32")).unwrap();
    json_of(&mut run("train pose --config pose.yaml --steps 2 --threads 1"));
    assert!(folder.path().join("runs/pose.png").is_file());
    assert!(refusal_of(&mut run("train pose --config pose.yaml --steps 3")).contains("other settings"));
    let complaint = refusal_of(&mut run("eval policy --task opening --episodes 1 --pose runs/pose.safetensors"));
    assert!(complaint.contains("physics"), "{complaint}");
}

#[test]
fn the_shipped_pose_network_is_accurate_on_unseen_objects() {
    let errors = json_of(akb().args(["eval", "pose", "--scenes", "150", "--seed", "7", "--json"]));
    assert!(number(&errors["type_accuracy"]) > 0.8, "{errors}");
}
