//! Frame folders with a `truth.json` and a `mask.png`.

use std::marker::PhantomData;
use std::path::Path;

use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, JointKind, PartEstimate};
use akb_vision::Frame;
use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Matrix4, Point3, UnitQuaternion, UnitVector3, Vector3};
use serde::Deserialize;

use super::{Owner, Scene, Truth, symmetry};

const TRUTH_FILE: &str = "truth.json";

#[derive(Deserialize)]
struct TruthFile {
    objects: Vec<ObjectEntry>,
}

#[derive(Deserialize)]
struct ObjectEntry {
    category: String,
    parts: Vec<PartEntry>,
    joints: Vec<JointEntry>,
}

#[derive(Deserialize)]
struct PartEntry {
    name: String,
    /// Its value in the mask.
    label: u8,
    pose: [[f64; 4]; 4],
    size: Vector3<f64>,
    center: Vector3<f64>,
}

#[derive(Deserialize)]
struct JointEntry {
    #[serde(rename = "type")]
    kind: JointKind,
    parent: String,
    child: String,
    axis: Vector3<f64>,
    point: Point3<f64>,
    opening_deg: Option<f64>,
    opening_m: Option<f64>,
}

/// The folder itself, or all in and below it that have a `truth.json`.
pub fn read_labelled_frames(folder: &Path) -> Result<Vec<Scene>> {
    let entries: Vec<_> =
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let folders: Vec<_> = entries
        .iter()
        .filter(|entry| entry.file_name() == TRUTH_FILE)
        .filter_map(|entry| entry.path().parent())
        .collect();
    ensure!(!folders.is_empty(), "{} holds no frame folder with a {TRUTH_FILE}", folder.display());
    folders
        .into_iter()
        .map(|folder| read(folder).with_context(|| format!("the labelled frame {}", folder.display())))
        .collect()
}

fn read(folder: &Path) -> Result<Scene> {
    let frame = Frame::read_folder_without_color(folder)?;
    let mut entries = akb_files::read_json::<TruthFile>(&folder.join(TRUTH_FILE))?.objects;
    entries.retain(|entry| !entry.joints.is_empty());
    let mask = akb_vision::read_png(&folder.join("mask.png"))?.into_luma8();
    ensure!(
        mask.dimensions() == (frame.depth().width(), frame.depth().height()),
        "mask.png and depth.png differ in size"
    );
    let mut by_label = [None; 256];
    for (entry, object) in entries.iter().zip(0..=u8::MAX) {
        for (one, part) in entry.parts.iter().zip(0..=u8::MAX) {
            by_label[usize::from(one.label)] = Some(Owner { object, part, sticks_out: false });
        }
    }
    let owners = mask.iter().map(|&label| by_label[usize::from(label)]).collect();
    let exact_depth =
        frame.depth().meters().iter().map(|&depth| if depth > 0.0 { depth } else { f32::INFINITY }).collect();
    let mut scene = Scene { frame, objects: Vec::new(), robot: Vec::new(), exact_depth, owners };
    // The labels do not say which way is up.
    let up = scene
        .clouds(None)
        .first()
        .map_or(Vector3::new(0.0, -1.0, -1.0), |cloud| cloud.support.normal.into_inner().cast());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    for entry in &entries {
        scene.objects.push(Truth {
            name: name.to_string(),
            estimate: entry.estimate(&up)?,
            is_foreign: true,
            is_scored: true,
        });
    }
    Ok(scene)
}

impl ObjectEntry {
    fn estimate(&self, up: &Vector3<f64>) -> Result<Estimate<Camera>> {
        let part = |entry: &PartEntry| {
            let axes = Matrix4::from(entry.pose).transpose().fixed_view::<3, 3>(0, 0).into_owned();
            ensure!(
                axes.is_special_orthogonal(0.01) && entry.size.min() > 0.0,
                "{} has no rigid pose, or no size",
                entry.name
            );
            let pose = Isometry3::from_parts(entry.center.into(), UnitQuaternion::from_matrix(&axes));
            Ok(PartEstimate { name: entry.name.clone(), pose, size: entry.size })
        };
        let parts: Vec<_> = self.parts.iter().map(part).collect::<Result<_>>()?;
        let mut joints = Vec::new();
        for entry in &self.joints {
            let index = |name: &str| {
                parts.iter().position(|part| part.name == name).with_context(|| format!("there is no part {name}"))
            };
            let (parent, child) = (index(&entry.parent)?, index(&entry.child)?);
            let is_carried = |part| joints.iter().any(|joint: &JointEstimate| joint.child == part);
            ensure!(
                (parent == 0 || is_carried(parent)) && child != 0 && !is_carried(child),
                "the joints must form a tree from the first part, in its order"
            );
            let opening = if entry.kind.turns() { entry.opening_deg.map(f64::to_radians) } else { entry.opening_m };
            let opening =
                opening.with_context(|| format!("the joint of {} has no opening_deg or opening_m", entry.child))?;
            let axis = UnitVector3::try_new(entry.axis, 1e-9)
                .with_context(|| format!("the joint of {} has no axis", entry.child))?;
            let point =
                entry.point + axis.scale(axis.dot(&(parts[child].pose.translation.vector - entry.point.coords)));
            joints.push(JointEstimate { kind: entry.kind, parent, child, axis, point, opening });
        }
        let first = &joints[0];
        let closed = first.motion(-first.opening) * Point3::from(parts[first.child].pose.translation.vector);
        let front = akb_objects::front(first.kind, &first.axis, &(closed - first.point), &up.normalize());
        let mut estimate = Estimate {
            category: self.category.to_lowercase(),
            confidence: 1.0,
            confident: true,
            parts,
            joints,
            frame: PhantomData,
        };
        // `face_towards` gives z along its first argument and y along its second.
        symmetry::relabel(&mut estimate, &UnitQuaternion::face_towards(up, &up.cross(&front)));
        Ok(estimate)
    }
}
