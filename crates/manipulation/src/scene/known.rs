//! An object whose URDF the user has.

use std::path::Path;

use akb_geometry::{Bounds, Transform};
use akb_knowledge::{Found, ImportOptions, import};
use akb_objects::modelling::{Placed, Posed, Rig, Sighting};
use akb_objects::{Estimate, Model};
use nalgebra::{Isometry3, Point3, Vector3};

use super::statistics::thinned;
use super::{SeenObject, Survey, View};
use crate::Failure;

/// The mean distance of the readings from a model that fits.
const MAX_MISFIT_M: f64 = 0.004;
/// Poses whose misfits differ by less cannot be told apart.
const EQUAL_FIT_M: f64 = 0.0002;
const TRIED_OBJECTS: usize = 3;

pub struct KnownObject {
    model: Model,
    /// `None` if the views hold its true estimate, which then needs no finding.
    parts: Option<Vec<Placed>>,
}

impl KnownObject {
    pub fn read(urdf: &Path) -> Result<Self, Failure> {
        let model = import(&Found::new(urdf), &ImportOptions::default());
        Self::new(model.map_err(|error| Failure::InvalidGoal(error.to_string()))?.on_table(f64::INFINITY))
    }

    /// `model` must be [`Model::on_table`].
    pub fn new(model: Model) -> Result<Self, Failure> {
        let parts: Option<Vec<_>> = model.parts.iter().map(|part| Placed::new(part.mesh())).collect();
        match parts.filter(|_| !model.joints.is_empty()) {
            None => Err(Failure::InvalidGoal(format!("the model {} has no part that moves", model.name))),
            parts => Ok(Self { model, parts }),
        }
    }

    /// For views that come with a perfect estimate of it.
    pub fn already_found(model: Model) -> Self {
        Self { model, parts: None }
    }

    pub(crate) fn range(&self, joint: usize) -> f64 {
        self.model.joints[joint].limits[1]
    }

    /// On the one of `objects` that it fits best.
    pub(super) fn find(&self, objects: &[&SeenObject], view: &View, survey: &Survey) -> Result<SeenObject, Failure> {
        let absent = || Failure::NoObject(format!("nothing within reach could be the model {}", self.model.name));
        let Some(parts) = &self.parts else { return objects.first().copied().cloned().ok_or_else(absent) };
        let (rig, size) = (Rig { model: self.model.clone(), parts: parts.clone() }, self.model.bounds().size().norm());
        let mut clouds: Vec<_> =
            objects.iter().map(|object| (object.id, survey.around(&object.estimate, 0.02))).collect();
        clouds.sort_by_cached_key(|(_, cloud)| {
            (Bounds::around(cloud.iter().copied()).size().norm() / size).ln().abs().to_bits()
        });
        let fits = clouds.iter().take(TRIED_OBJECTS).map(|(id, cloud)| (register(&rig, cloud, view, survey), *id));
        let mut fits: Vec<_> = fits.collect();
        fits.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let ((misfit_m, posed), id) = fits.first().ok_or_else(absent)?;
        let fitting: Vec<_> = fits.iter().filter(|fit| fit.0.0 < MAX_MISFIT_M).map(|fit| fit.1.to_string()).collect();
        match fitting.len() {
            0 => Err(Failure::NotConfident(format!("the model is {:.0} mm off the readings at best", misfit_m * 1e3))),
            1 => {
                let pose = Transform::new(survey.camera * posed.pose);
                let estimate = Estimate::from_model(&self.model, &pose, &posed.positions);
                Ok(SeenObject {
                    id: *id,
                    estimate,
                    physics: self.model.parts.iter().map(|part| part.physics).collect(),
                })
            }
            _ => Err(Failure::Ambiguous(format!("the model fits the objects {}", fitting.join(" and ")))),
        }
    }
}

/// In the camera's frame, with its misfit. A box that looks alike from several sides is taken to face the camera.
fn register(rig: &Rig, cloud: &[Point3<f64>], view: &View, survey: &Survey) -> (f64, Posed) {
    let (to_camera, frame) = (survey.camera.inverse(), akb_vision::Frame::of_cloud(&view.readings));
    let sighting = Sighting {
        cloud: thinned(cloud, 5000).map(|point| to_camera * point).collect(),
        support: (to_camera * Point3::new(0.0, 0.0, survey.table_height), to_camera * Vector3::z()),
        is_seen_through: Box::new(|point| frame.as_ref().is_ok_and(|frame| frame.sees_through(point))),
    };
    let found = rig.find(&sighting);
    let turned = (0..4).map(|quarter| {
        let pose = found.pose * Isometry3::rotation(Vector3::z() * f64::from(quarter) * std::f64::consts::FRAC_PI_2);
        let posed = rig.refine(&sighting, Posed { pose, ..found.clone() });
        (rig.misfit(&sighting, &posed), posed)
    });
    let mut turned: Vec<_> = turned.collect();
    let least_m = turned.iter().map(|fit| fit.0).fold(f64::INFINITY, f64::min);
    turned.sort_by(|a, b| {
        let key = |(misfit_m, posed): &(f64, Posed)| (*misfit_m > least_m + EQUAL_FIT_M, (posed.pose * Vector3::x()).z);
        key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
    });
    turned.remove(0)
}
