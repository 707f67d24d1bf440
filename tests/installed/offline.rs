//! The commands that need no graph.

use std::path::Path;

use nalgebra::{Isometry3, Point3, Vector3};
use serde_json::json;

use crate::harness::{akb, json_of, number, refusal_of};
use crate::perception::difference;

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
    fs_err::write(
        folder.path().join("pose.yaml"),
        shipped("pose.yaml").replace("pool: 20000", "pool: 32").replace("rate: 0.003", "rate: 0.0001"),
    )
    .unwrap();
    json_of(&mut run("train pose --config pose.yaml --steps 2 --threads 1"));
    assert!(folder.path().join("runs/pose.png").is_file());
    json_of(&mut run("objects generate --family laptop --count 5"));
    json_of(&mut run("train pose --config pose.yaml --steps 1 --threads 1 --from --objects objects --out tuned"));
    let unseen = "eval pose --scenes 20 --sheet worst.png --pose tuned/pose.safetensors --objects objects";
    assert!(number(&json_of(&mut run(unseen))["type_accuracy"]) > 0.4);
    assert!(refusal_of(&mut run(&format!("{unseen}/laptop/laptop_0003"))).contains("trained on all of these"));
    fs_err::write(
        folder.path().join("paper.yaml"),
        shipped("pose.paper.yaml").replace("pool: 8000", "pool: 32").replace("batch: 16", "batch: 2"),
    )
    .unwrap();
    json_of(&mut run("train pose --config paper.yaml --steps 1 --threads 1 --out paper"));
    json_of(&mut run("eval pose --scenes 1 --sheet worst.png --pose paper/pose.safetensors"));
    assert!(refusal_of(&mut run("train pose --config pose.yaml --steps 3")).contains("other settings"));
    let complaint = refusal_of(&mut run("eval policy --task opening --episodes 1 --pose runs/pose.safetensors"));
    assert!(complaint.contains("physics"), "{complaint}");
}

#[test]
fn the_shipped_pose_network_is_accurate_on_unseen_objects_and_tracks_them() {
    let folder = tempfile::tempdir().unwrap();
    let errors = json_of(
        akb()
            .args(["eval", "pose", "--scenes", "200", "--seed", "7", "--json", "--sheet", "worst.png"])
            .current_dir(&folder),
    );
    assert!(
        number(&errors["type_accuracy"]) > 0.8 && number(&errors["of_the_confident"]["axis_deg"]) < 4.0,
        "{errors}"
    );
    let tracking = json_of(akb().args(["eval", "tracking", "--scenes", "7", "--seed", "7", "--json"]));
    let [tracked, untracked] =
        ["still_range_deg", "untracked_still_range_deg"].map(|key| number(&tracking[key]["median"]));
    assert!(tracked < 1.0 && tracked < untracked / 2.0 && number(&tracking["recovered"]) > 0.7, "{tracking}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_real_frames_give_their_hinges_and_no_joint_on_a_rigid_thing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, most) in [("real_box", [3.5, 0.018, 7.0]), ("pace_frame", [4.0, 0.02, 10.0])] {
        let errors = json_of(
            akb()
                .args(["eval", "pose", "--json", "--sheet", "worst.png", "--frames"])
                .arg(akb_files::shared_data().join(name))
                .current_dir(&folder),
        );
        let is_close =
            ["axis_deg", "location_m", "opening_deg"].iter().zip(most).all(|(key, most)| number(&errors[key]) <= most);
        assert!(is_close && errors["confident"] == 1.0 && errors["false_joints"] == 0.0, "{name}: {errors}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_recording_and_a_cloud_give_the_hinge_that_their_frame_gives() {
    let (folder, source) = (tempfile::tempdir().unwrap(), akb_files::shared_data().join("real_box"));
    let estimate =
        |input: &Path, options: &[&str]| json_of(akb().args(["estimate", "--json"]).arg(input).args(options));
    let (wanted, recorded) = (estimate(&source, &[]), estimate(&source.join("bag"), &[]));
    assert_eq!(recorded["frames"][0]["objects"][0]["joints"], wanted["objects"][0]["joints"]);

    let frame = akb_vision::Frame::read_folder_without_color(&source).unwrap();
    let (lens, depths) = (frame.intrinsics(), frame.depth().meters().iter().zip(0..).step_by(3));
    let points: Vec<_> = depths
        .map(|(&depth, pixel)| lens.ray((pixel % lens.width).into(), (pixel / lens.width).into()) * f64::from(depth))
        .collect();
    let write = |name: &str, header: &str, scale: f64, camera: &Isometry3<f64>| {
        let moved = points.iter().map(|at| camera * Point3::from(scale * at));
        let rows: String = moved.map(|at| format!("{} {} {}\n", at.x, at.y, at.z)).collect();
        fs_err::write(folder.path().join(name), header.replace('@', &points.len().to_string()) + &rows).unwrap();
        folder.path().join(name)
    };
    let ply =
        "ply\nformat ascii 1.0\nelement vertex @\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    let pcd = "VERSION .7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH @\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS @\nDATA ascii\n";
    let (own, room) = (&Isometry3::identity(), Isometry3::new(Vector3::new(1.0, -2.0, 0.5), Vector3::x() * -2.3));
    for (name, header, camera, options) in
        [("a.ply", ply, own, &[][..]), ("a.pcd", pcd, own, &[]), ("room.ply", ply, &room, &["--viewpoint", "1,-2,0.5"])]
    {
        let mut joint = wanted["objects"][0]["joints"][0].clone();
        joint["axis"] = json!(camera * serde_json::from_value::<Vector3<f64>>(joint["axis"].take()).unwrap());
        joint["point"] = json!(camera * serde_json::from_value::<Point3<f64>>(joint["point"].take()).unwrap());
        let found = estimate(&write(name, header, 1.0, camera), options);
        let (degrees, metres, opening) = difference(&joint, &found["objects"][0]["joints"][0]);
        assert!(degrees < 2.0 && metres < 0.008 && opening < 4.0, "{degrees} {metres} {opening}");
    }
    assert!(refusal_of(akb().arg("estimate").arg(write("mm.ply", ply, 1e3, own))).contains("metres"));
    assert!(refusal_of(akb().arg("estimate").arg(write("flipped.ply", ply, -1.0, own))).contains("--viewpoint"));
}
