//! Recorded RGB-D frames of the object: posing it on them, and fitting a joint to them.

use std::path::{Path, PathBuf};

use akb_geometry::Bounds;
use akb_objects::modelling::{Posed, Rig, Sighting};
use akb_objects::{Joint, JointKind};
use akb_vision::{Frame, ObjectCloud, PreprocessConfig, find_objects};
use anyhow::{Context, Result, ensure};
use nalgebra::{Point2, Point3};
use rayon::prelude::*;

use crate::command::rigid;
use crate::draft::Draft;
use crate::work::PartId;

const MAX_FRAMES: usize = 1000;
/// A joint is fitted to at most so many frames, spread over all.
const MAX_FITTED: usize = 8;
/// So many clouds of about the right size are tried.
const CANDIDATES: usize = 3;

pub struct Recording {
    pub name: String,
    pub folder: PathBuf,
}

/// The folder itself, or the frame folders below it.
pub fn find_recordings(place: &Path) -> Result<Vec<Recording>> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(place).follow_links(true).max_depth(4).sort_by_file_name() {
        let entry = entry?;
        if let Some(folder) = entry.path().parent().filter(|_| entry.file_name() == "depth.png") {
            let own = std::path::absolute(folder)?.file_name().map(PathBuf::from).unwrap_or_default();
            let name = folder.strip_prefix(place).ok().filter(|name| !name.is_empty()).unwrap_or(&own);
            found.push(Recording { name: name.to_string_lossy().into(), folder: folder.into() });
            ensure!(found.len() <= MAX_FRAMES, "{} holds more than the limit of {MAX_FRAMES} frames", place.display());
        }
    }
    ensure!(!found.is_empty(), "{} holds no frame folder, which has depth.png and camera.json", place.display());
    Ok(found)
}

/// A frame, and the things that stand in it.
struct Scene {
    frame: Frame,
    clouds: Vec<ObjectCloud>,
}

impl Scene {
    fn read(recording: &Recording) -> Result<Self> {
        let frame = Frame::read_folder_without_color(&recording.folder)?;
        let clouds = find_objects(&frame, &PreprocessConfig::default())?;
        ensure!(!clouds.is_empty(), "nothing stands on a surface in the frame {}", recording.name);
        Ok(Self { frame, clouds })
    }

    /// Of the clouds, the cheapest first.
    fn sightings(&self, cost: impl Fn(&Sighting) -> f64) -> Vec<Sighting<'_>> {
        let sighting = |ObjectCloud { points, support, .. }: &ObjectCloud| Sighting {
            cloud: points.iter().map(|point| point.cast()).collect(),
            support: (support.project(&points.centroid()).cast(), support.normal.into_inner().cast()),
            is_seen_through: Box::new(|point| self.frame.sees_through(point)),
        };
        let mut all: Vec<_> = self.clouds.iter().map(sighting).collect();
        all.sort_by_cached_key(|sighting| cost(sighting).to_bits());
        all
    }

    fn sighting_of(&self, rig: &Rig, posed: &Posed) -> Sighting<'_> {
        self.sightings(|sighting| rig.misfit(sighting, posed)).remove(0)
    }

    /// On the thing at `pixel`, or else on the one that it fits best.
    fn pose(&self, rig: &Rig, pixel: Option<Point2<f64>>) -> Posed {
        let size = Bounds::enclosing(rig.model.parts.iter().map(|part| part.bounds)).size().norm();
        let from_pixel = |point: &Point3<f64>| Some((self.frame.intrinsics().project(point)? - pixel?).norm());
        let sightings = self.sightings(|Sighting { cloud, .. }| {
            let nearest = cloud.iter().filter_map(from_pixel).reduce(f64::min);
            nearest.unwrap_or_else(|| (Bounds::around(cloud.iter().copied()).size().norm() / size).ln().abs())
        });
        let tried = sightings.iter().take(if pixel.is_some() { 1 } else { CANDIDATES });
        let mut found: Vec<_> = tried.map(|sighting| (rig.find(sighting), sighting)).collect();
        found.sort_by_cached_key(|(posed, sighting)| rig.misfit(sighting, posed).to_bits());
        found.remove(0).0
    }
}

impl Draft<'_> {
    pub fn recording(&self, name: &str) -> Result<&Recording> {
        self.setting.recordings.iter().find(|one| one.name == name).with_context(|| format!("there is no frame {name}"))
    }

    pub fn pose_on_frame(&mut self, name: &str, pixel: Option<Point2<f64>>) -> Result<()> {
        let posed = Scene::read(self.recording(name)?)?.pose(&self.rig()?, pixel);
        self.adjust_pose(name, Some(posed), false)
    }

    /// Without a pose, the frame is left unlabelled.
    pub fn adjust_pose(&mut self, name: &str, posed: Option<Posed>, refine: bool) -> Result<()> {
        let Some(Posed { pose, positions }) = posed else {
            self.work.posed.remove(name);
            return Ok(());
        };
        let (rig, scene) = (self.rig()?, Scene::read(self.recording(name)?)?);
        let is_usable =
            positions.len() == rig.model.joints.len() && positions.iter().all(|position| position.abs() < 1e6);
        ensure!(is_usable, "a pose needs a position for each joint");
        let posed = Posed { pose: rigid(pose)?, positions };
        let sighting = scene.sighting_of(&rig, &posed);
        let posed = if refine { rig.refine(&sighting, posed) } else { posed };
        self.notice = Some(format!("The model fits {name} to {:.1} mm.", 1e3 * rig.misfit(&sighting, &posed)));
        self.work.posed.insert(name.into(), posed);
        Ok(())
    }

    /// Starts from the joint as it is. A fixed one becomes a hinge or a slide, whichever the frames show.
    pub fn fit_joint(&mut self, id: PartId) -> Result<()> {
        let (recordings, pair, index) = (&self.setting.recordings, self.pair(id)?, self.work.index_of(id)? - 1);
        ensure!(recordings.len() >= 2, "a fit takes frames of two or more states: start with --frames DIR");
        let chosen: Vec<_> = recordings.iter().step_by(recordings.len().div_ceil(MAX_FITTED)).collect();
        let scenes = chosen.iter().map(|one| Scene::read(one)).collect::<Result<Vec<_>>>()?;
        let (rig, own) = (self.rig()?, self.work.part(id)?.joint.motion());
        let starts = match own.kind {
            JointKind::Fixed => [JointKind::Revolute, JointKind::Prismatic].map(|kind| pair.guess(kind)).into(),
            _ => vec![own],
        };
        let fit = |start: Joint| {
            let mut rig = rig.clone();
            rig.model.joints[index] = Joint { parent: rig.model.joints[index].parent, child: index + 1, ..start };
            let mut poses: Vec<_> = scenes.par_iter().map(|scene| scene.pose(&rig, None)).collect();
            let sightings: Vec<_> =
                scenes.iter().zip(&poses).map(|(scene, posed)| scene.sighting_of(&rig, posed)).collect();
            rig.fit_joint(index, &sightings, &mut poses);
            let misfit: f64 = sightings.iter().zip(&poses).map(|(sighting, posed)| rig.misfit(sighting, posed)).sum();
            (misfit / poses.len() as f64, rig.model.joints.swap_remove(index), poses)
        };
        let (misfit, mut joint, poses) =
            starts.into_iter().map(fit).min_by(|a, b| a.0.total_cmp(&b.0)).context("no joint fits")?;
        let seen = poses
            .iter()
            .map(|posed| posed.positions[index])
            .fold([0.0f64; 2], |[low, high], at| [low.min(at), high.max(at)]);
        let least = if joint.kind.turns() { 0.15 } else { 0.008 };
        ensure!(
            seen[1] - seen[0] > least,
            "the frames show the part as it was scanned: record it opened further, or less"
        );
        let limits = [joint.limits[0].min(seen[0]), joint.limits[1].max(seen[1])];
        joint.closed = (0..2).find(|&end| joint.closed == joint.limits[end]).map_or(joint.closed, |end| limits[end]);
        joint.limits = limits;
        self.work.part(id)?.joint.take_motion_of(&joint);
        let [from, to] = seen.map(|position| joint.kind.position_text(position));
        self.notice = Some(format!(
            "The joint fits {} frames to {:.1} mm. They show it from {from} to {to}.",
            poses.len(),
            1e3 * misfit
        ));
        self.work.posed.extend(chosen.iter().map(|one| one.name.clone()).zip(poses));
        Ok(())
    }
}
