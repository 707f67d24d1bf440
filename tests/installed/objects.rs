//! The knowledge base's commands, and other people's programs on what they write.

use std::path::Path;
use std::process::Command;

use akb_files::shared_data;
use akb_geometry::{Moments, Solid, seeded};
use akb_knowledge::find_objects;
use akb_objects::PartPhysics;
use nalgebra::{Matrix3, Matrix4x3, Point3};
use rand::RngExt;
use serde_json::{Value, from_value, json};

use crate::harness::{akb, json_of, number, outside, refusal_of};

fn objects(folder: &Path, arguments: &str) -> Command {
    let mut command = akb();
    command.arg("objects").args(arguments.split(' ')).arg("--json").current_dir(folder).env("XDG_CACHE_HOME", folder);
    command
}

fn ask_outside(folder: &Path, jobs: &[Value]) -> Vec<Value> {
    fs_err::write(folder.join("jobs.json"), json!(jobs).to_string()).unwrap();
    from_value(json_of(outside("urdfs.py").arg("jobs.json").current_dir(folder))).unwrap()
}

fn assert_kinematics_agree(base: &Path) {
    let (found, mut random) = (find_objects(base).unwrap(), seeded(0, 0));
    let (mut jobs, mut wanted) = (Vec::new(), Vec::new());
    for one in &found {
        let model = one.read().unwrap().model;
        let positions: Vec<_> = model.joints.iter().map(|joint| joint.opened(random.random())).collect();
        let free = model.joints.iter().zip(&positions).filter(|(joint, _)| joint.is_free());
        jobs.push(json!({ "urdf": one.path, "positions": free.map(|(joint, position)| (joint.name.clone(), *position)).collect::<Value>() }));
        let poses = model.part_motions(&positions).into_iter().enumerate();
        wanted.push(
            poses
                .map(|(index, motion)| (model.parts[index].name.clone(), motion * model.frame(index)))
                .collect::<Vec<_>>(),
        );
    }
    for ((links, answer), one) in wanted.iter().zip(ask_outside(base, &jobs)).zip(&found) {
        for (name, pose) in links {
            for rows in from_value::<[[[f64; 4]; 3]; 2]>(answer[name].clone()).unwrap() {
                let error = (Matrix4x3::from(rows).transpose() - pose.to_homogeneous().rows(0, 3)).amax();
                assert!(error < 1e-6, "{name} of {} is {error} off", one.name);
            }
        }
    }
}

/// Returns how many of the meshes were closed.
fn assert_mass_properties_agree(meshes: &Path, scratch: &Path) -> usize {
    let files = walkdir::WalkDir::new(meshes).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "obj" || extension == "stl"))
        .collect();
    let answers = ask_outside(scratch, &files.iter().map(|path| json!({ "mesh": path })).collect::<Vec<_>>());
    let closed = files.iter().zip(&answers).filter(|(_, answer)| !answer.is_null());
    let compared = closed.inspect(|(path, answer)| {
        let mesh = akb_meshes::read_mesh(path).unwrap().mesh;
        let (size, ours) = (mesh.bounds().size().norm(), Moments::of_union([&Solid::of_mesh(mesh)]));
        let inertia = Matrix3::from(from_value::<[[f64; 3]; 3]>(answer["inertia"].clone()).unwrap());
        let errors = [
            ours.volume / number(&answer["volume"]) - 1.0,
            (ours.center() - Point3::from(from_value::<[f64; 3]>(answer["center"].clone()).unwrap())).norm() / size,
            (PartPhysics::from_spread(ours.volume, &ours.spread(), 0.0).inertia_matrix() - inertia).norm()
                / inertia.norm(),
        ];
        assert!(errors.iter().all(|error| error.abs() < 1e-3), "{}: {errors:?}", path.display());
    });
    compared.count()
}

#[test]
fn generated_objects_are_listed_and_analysed_and_other_programs_agree_on_them() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(refusal_of(&mut objects(folder, "list")).contains("akb objects generate"));
    assert!(refusal_of(&mut objects(folder, "generate --family spoon")).contains("choose from box, drawer"));
    json_of(&mut objects(folder, "generate --count 5"));
    let listed = json_of(&mut objects(folder, "list"));
    let tested = listed["objects"].as_array().unwrap().iter().filter(|object| object["split"] == "test");
    assert_eq!(
        (tested.count(), image::image_dimensions(folder.join("contact_sheet.png")).unwrap()),
        (16, (2000, 1440))
    );
    assert_eq!(json_of(&mut objects(folder, "analyze --points 2000"))["objects"], 80);
    assert!(folder.join("analysis/tsne.png").is_file());
    let bottle = json_of(&mut objects(folder, "check objects/bottle/bottle_0000"));
    assert!(bottle["joints"][0]["type"] == "screw" && bottle["findings"] == json!([]), "{bottle}");
    assert_kinematics_agree(&folder.join("objects"));
    assert!(assert_mass_properties_agree(&folder.join("objects/bottle"), folder) > 100);
}

#[test]
fn an_import_goes_on_past_a_bad_object_and_keeps_what_was_annotated() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    json_of(&mut objects(folder, "generate --family laptop --count 3 --out theirs"));
    fs_err::write(folder.join("theirs/laptop/laptop_0001/model.urdf"), "<robot><link name='a'>").unwrap();
    let complaint = refusal_of(&mut objects(folder, "import theirs --out ours"));
    assert!(complaint.contains("laptop_0001/model.urdf: line 1") && complaint.contains("1 of 3"), "{complaint}");

    let masses = |arguments: &str| {
        let answer = json_of(&mut objects(folder, &arguments.replace('%', "ours/laptop/laptop_0002")));
        [0, 1].map(|part| (number(&answer["parts"][part]["mass"]), number(&answer["parts"][part]["volume"])))
    };
    assert!(masses("physics % --material Steel").iter().all(|(mass, volume)| (mass / volume - 7850.0).abs() < 1e-6));
    masses("physics % --mass 2 --mass screen=0.5");
    assert!(refusal_of(&mut objects(folder, "physics ours/laptop/laptop_0002 --mass lid=1")).contains("base, screen"));
    json_of(&mut objects(folder, "import theirs/laptop/laptop_0002 --out ours"));
    assert_eq!(masses("check %").map(|(mass, _)| mass), [1.5, 0.5]);
}

#[test]
#[ignore = "reads the shared data"]
fn real_objects_load_render_and_simulate_and_other_programs_agree_on_them() {
    let (folder, data) = (tempfile::tempdir().unwrap(), shared_data());
    let folder = folder.path();
    let found =
        ["articraft", "franka_panda", "real_box/model"].map(|set| find_objects(&data.join(set)).unwrap()).concat();
    assert_eq!(found.len(), 34);
    for one in &found {
        json_of(objects(folder, "check --simulate --picture range.png").arg(&one.path));
        let picture = image::open(folder.join("range.png")).unwrap().into_rgb8();
        let [closed, open] = [0, 1200].map(|left| image::imageops::crop_imm(&picture, left, 0, 300, 270).to_image());
        assert!(closed.pixels().filter(|pixel| pixel != &closed.get_pixel(0, 0)).count() > 500, "{}", one.name);
        assert!(closed != open || one.name.starts_with("screwcap"), "{}", one.name);
        json_of(objects(folder, "import").arg(&one.path));
    }
    assert_kinematics_agree(&folder.join("objects"));
    assert!(assert_mass_properties_agree(&data, folder) > 50);
}
