//! Every reader of ours gets damaged files. It may refuse them, but what it accepts must be usable, and nothing may panic.
//!
//! `AKB_FUZZ_SECONDS=60 ./akb test fuzz` goes on for that long on each sample, beyond the fixed cases.

mod damage;
mod samples;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use akb_calibration::Calibration;
use akb_geometry::seeded;
use akb_knowledge::{Found, ImportOptions, urdf};
use akb_trials::{LiftCurve, Log};
use akb_vision::bag::Bag;
use akb_vision::{Frame, PixelBox, PreprocessConfig, find_objects};
use rand::RngExt;
use tempfile::TempDir;

use self::damage::damage;
use self::samples::*;
use crate::harness::akb;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| akb_files::write_atomically(&folder.path().join(name), text).unwrap());
    folder
}

/// `read` tells whether it has accepted the file, as it must before any damage.
fn fuzz(path: &Path, cases: u64, read: impl Fn(&Path) -> bool) {
    assert!(read(path), "{} is refused as it is", path.display());
    let seconds = std::env::var("AKB_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (sample, start, name) = (fs_err::read(path).unwrap(), Instant::now(), path.file_name().unwrap().display());
    let (mut outcomes, mut faults) = (BTreeMap::new(), Vec::new());
    for case in (0..).take_while(|&case| case < cases || start.elapsed().as_secs() < seconds) {
        let (mut bytes, mut random) = (sample.clone(), seeded(0, case));
        (0..random.random_range(1..4)).for_each(|_| damage(&mut bytes, &mut random));
        fs_err::write(path, &bytes).unwrap();
        match catch_unwind(AssertUnwindSafe(|| read(path))) {
            Ok(is_accepted) => *outcomes.entry(if is_accepted { "accepted" } else { "refused" }).or_insert(0) += 1,
            Err(_) => {
                faults.push(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{case}-{name}")));
                fs_err::write(&faults[faults.len() - 1], bytes).unwrap();
                println!("that was {}", faults[faults.len() - 1].display());
            }
        }
        if faults.len() == 8 {
            break;
        }
    }
    println!("{name}: {outcomes:?}");
    assert!(faults.is_empty() && outcomes.contains_key("refused"), "{faults:#?}");
    fs_err::write(path, sample).unwrap();
}

#[test]
fn meshes_and_clouds() {
    let folder = folder_with(&MESHES);
    let cube = akb_geometry::Solid::between([0.0; 3], [1.0; 3]).mesh();
    fs_err::write(folder.path().join("binary.stl"), akb_meshes::stl_bytes(&cube)).unwrap();
    let read = |path: &Path| match akb_meshes::read_scan(path) {
        Ok(akb_meshes::Scan::Mesh(loaded)) => {
            assert!(loaded.mesh.area().is_finite());
            akb_objects::modelling::Shell::new(loaded.mesh).is_some()
        }
        Ok(akb_meshes::Scan::Cloud(cloud)) => {
            assert!(cloud.viewpoint.to_homogeneous().iter().all(|entry| entry.is_finite()));
            true
        }
        Err(_) => false,
    };
    for name in ["a.obj", "a.stl", "binary.stl", "a.ply", "a.dae", "a.pcd"] {
        fuzz(&folder.path().join(name), 300, read);
    }
    fuzz(&folder.path().join("a.mtl"), 100, |_| {
        akb_meshes::read_mesh(&folder.path().join("a.obj")).is_ok_and(|loaded| loaded.color.is_some())
    });
}

#[test]
fn objects_that_are_read_can_be_checked_moved_and_saved() {
    let folder = folder_with(&[&MESHES[..], &OBJECTS].concat());
    let import = |name: &str| {
        let Ok(model) = akb_knowledge::import(&Found::new(&folder.path().join(name)), &ImportOptions::default()) else {
            return false;
        };
        akb_knowledge::check(&model, &vec![1e-3; model.parts.len()]);
        assert!(model.mass().is_finite());
        let motions = model.part_motions(&model.opened(0.5));
        assert!(motions.iter().all(|motion| motion.to_homogeneous().iter().all(|entry| entry.is_finite())));
        let saved = folder.path().join("saved/model.urdf");
        if urdf::write(&model, &saved).is_ok() {
            urdf::read(&saved).unwrap();
        }
        model.on_table(0.35);
        true
    };
    for (damaged, opened) in
        [("a.urdf", "a.urdf"), ("motion_unity.urdf", "motion_unity.urdf"), ("physics.json", "motion_unity.urdf")]
    {
        fuzz(&folder.path().join(damaged), 150, |_| import(opened));
    }
    import("a.urdf");
    fs_err::rename(folder.path().join("saved"), folder.path().join("own")).unwrap();
    fuzz(&folder.path().join("own/model.urdf"), 150, |_| import("own/model.urdf"));
}

#[test]
fn frames_and_recordings() {
    let folder = folder_with(&[]);
    let usable = |frame: &Frame| find_objects(frame, &PreprocessConfig::default()).is_ok();
    small_frame().write_folder(folder.path()).unwrap();
    for name in ["camera.json", "depth.png"] {
        fuzz(&folder.path().join(name), 300, |_| Frame::read_folder(folder.path()).is_ok_and(|frame| usable(&frame)));
    }
    fs_err::write(folder.path().join("a.mcap"), recording()).unwrap();
    fs_err::write(folder.path().join("metadata.yaml"), BAG_METADATA).unwrap();
    let play = |_: &Path| {
        Bag::open(folder.path(), None)
            .is_ok_and(|bag| bag.filter(|one| one.as_ref().is_ok_and(|one| usable(&one.frame))).count() == 1)
    };
    ["a.mcap", "metadata.yaml"].iter().for_each(|name| fuzz(&folder.path().join(name), 300, play));
}

#[test]
fn calibrations() {
    let folder = folder_with(&[("a.yaml", CALIBRATION), ("a.calib", EASY_HANDEYE)]);
    let is_rigid = |calibration: Calibration| {
        assert!(
            (calibration.pose.rotation.norm() - 1.0).abs() < 1e-9 && calibration.pose.translation.vector.norm() < 100.0
        );
        true
    };
    fuzz(&folder.path().join("a.yaml"), 300, |path| Calibration::read(path).is_ok_and(is_rigid));
    fuzz(&folder.path().join("a.calib"), 300, |path| Calibration::import_easy_handeye(path).is_ok_and(is_rigid));
}

#[test]
fn trial_logs() {
    let folder = folder_with(&[]);
    log_a_lift(folder.path());
    let read = |_: &Path| {
        let Ok(log) = Log::open(folder.path()) else { return false };
        let Ok(summaries) = akb_trials::summarize(&log) else { return false };
        akb_trials::table(&summaries);
        LiftCurve::new(&log.forces(&log.trials()[0]).unwrap()).is_ok_and(|curve| curve.distance_n(&curve) < 1.0)
    };
    ["trial.json", "force.csv"].iter().for_each(|name| fuzz(&folder.path().join("trial-001").join(name), 60, read));
}

#[test]
fn launch_files_tables_and_typed_values() {
    let sim = fs_err::read_to_string(akb_files::share_dir().join("launch/sim.launch.yaml")).unwrap();
    let table = "Name;Mass\r\n\"a; b\";1,5\r\n;\r\nc;2\r\n";
    let folder = folder_with(&[("a.yaml", &sim), ("a.csv", table), ("angle", "12.5 deg"), ("box", "1,2,30,40")]);
    let text = |path: &Path| akb_files::read_text(path).unwrap_or_default();
    fuzz(&folder.path().join("a.yaml"), 300, |path| akb_cli::launch::plan(path, &[]).is_ok());
    fuzz(&folder.path().join("a.csv"), 300, |path| akb_files::read_table::<(String, f64)>(path).is_ok());
    fuzz(&folder.path().join("angle"), 300, |path| text(path).parse::<akb_files::Quantity>().is_ok());
    fuzz(&folder.path().join("box"), 300, |path| text(path).parse::<PixelBox>().is_ok());
}

/// Only the settings are damaged: the format around them is a library's.
#[test]
fn the_settings_in_weights() {
    let folder = folder_with(&[]);
    small_frame().write_folder(folder.path()).unwrap();
    for (name, command) in [
        ("pose", "estimate . --pose"),
        ("physics", "estimate . --physics"),
        ("shape", "estimate . --object 1 --urdf twins --shape"),
        ("tqc", "eval policy --task pulling --state true --training-objects --episodes 1 --policy"),
    ] {
        let shipped = fs_err::read(akb_files::shipped_model(&format!("{name}.safetensors"))).unwrap();
        let (length, rest) = shipped.split_first_chunk().unwrap();
        let (header, tensors) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let header: serde_json::Value = serde_json::from_slice(header).unwrap();
        let settings = folder.path().join(name);
        fs_err::write(&settings, header["__metadata__"]["akbnet"].as_str().unwrap()).unwrap();
        fuzz(&settings, 8, |settings| {
            let mut header = header.clone();
            header["__metadata__"]["akbnet"] = String::from_utf8_lossy(&fs_err::read(settings).unwrap()).into();
            let header = header.to_string().into_bytes();
            let bytes = [&(header.len() as u64).to_le_bytes()[..], &header, tensors].concat();
            fs_err::write(folder.path().join("weights"), bytes).unwrap();
            let output = akb().args(command.split(' ')).arg("weights").current_dir(&folder).output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
            output.status.success()
        });
    }
}
