//! Hand-eye calibration. One of camera and target is on the hand, and the other stands still.

use akb_geometry::{fit_rotation, minimize};
use nalgebra::{DVector, Isometry3, Matrix3};

use crate::target::nudged;
use crate::{Calibration, CalibrationError, Mount, Residual, Sighting};

pub const MIN_POSES: usize = 8;
/// The fingers leave about this much room on either side of a drawer's front.
const MAX_RESIDUAL_MM: f64 = 5.0;
/// The spread of the hand's rotations, about their second axis. Without any, the camera could be anywhere along the first.
const MIN_SPREAD_RAD: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Sample {
    /// Of `panda_hand` in the base.
    pub hand: Isometry3<f64>,
    pub sighting: Sighting,
}

/// A sample, with the pose of what carries the target in what carries the camera.
type View<'a> = (Isometry3<f64>, &'a Sighting);

struct Fit {
    /// These two are each in their carrier.
    camera: Isometry3<f64>,
    target: Isometry3<f64>,
    /// Printers scale a page by a few per cent, and the arm's own motion measures that.
    scale: f64,
}

pub fn solve(samples: &[Sample], mount: Mount, camera_frame: &str) -> Result<Calibration, CalibrationError> {
    if samples.len() < MIN_POSES {
        return Err(CalibrationError::TooFewPoses(samples.len()));
    }
    let carrier = |sample: &Sample| if mount == Mount::Stand { sample.hand } else { sample.hand.inverse() };
    let views: Vec<View> = samples.iter().map(|sample| (carrier(sample), &sample.sighting)).collect();
    let fit = |views: &[View]| Fit::of(views).ok_or(CalibrationError::TooLittleRotation);
    let camera = fit(&views)?.camera;

    let (mut squares_m, mut squares_px) = (0.0, 0.0);
    for (index, &(carrier, sighting)) in views.iter().enumerate() {
        let others = fit(&[&views[..index], &views[index + 1..]].concat())?;
        let (expected, seen) = (others.target_in_camera(&carrier), sighting.fitted_pose(others.scale));
        let corners = sighting.corners.iter().map(|(corner, _)| corner * others.scale);
        squares_m +=
            corners.map(|at| (expected * at - seen * at).norm_squared()).sum::<f64>() / sighting.corners.len() as f64;
        squares_px += sighting.misfit_px(&expected, others.scale).powi(2);
    }
    let [held_out_m, held_out_px] = [squares_m, squares_px].map(|sum| (sum / views.len() as f64).sqrt());
    let residual = Residual { poses: views.len(), held_out_mm: held_out_m * 1e3, held_out_px };
    if !(0.0..=MAX_RESIDUAL_MM).contains(&residual.held_out_mm) {
        return Err(CalibrationError::Poor { residual_mm: residual.held_out_mm, limit_mm: MAX_RESIDUAL_MM });
    }
    Ok(Calibration { mount, camera_frame: camera_frame.into(), pose: camera, residual: Some(residual) })
}

impl Fit {
    /// `None` if the views cannot tell.
    fn of(views: &[View]) -> Option<Self> {
        // Between two views, the target turns as its carrier does, but in the camera's axes.
        let pairs = views
            .iter()
            .enumerate()
            .flat_map(|(index, first)| views[..index].iter().map(move |second| (first, second)));
        let turn = |first: &Isometry3<f64>, second: &Isometry3<f64>| (first.rotation / second.rotation).scaled_axis();
        let turns: Vec<_> =
            pairs.map(|(first, second)| (turn(&first.1.pose, &second.1.pose), turn(&first.0, &second.0))).collect();
        let spread: Matrix3<f64> = turns.iter().map(|(_, turn)| turn * turn.transpose()).sum();
        if (spread / (2 * turns.len()) as f64).try_svd(false, false, 1e-14, 200)?.singular_values[1].sqrt()
            < MIN_SPREAD_RAD
        {
            return None;
        }
        let camera = Isometry3::from_parts(Default::default(), fit_rotation(turns)?);
        let rough = Self { camera, target: views[0].0.inv_mul(&(camera * views[0].1.pose)), scale: 1.0 };

        // Positions first, because pixels mislead while the target is still far from its place.
        let placed = rough.refined(
            |fit, (carrier, sighting)| {
                let expected = fit.target_in_camera(carrier);
                sighting
                    .corners
                    .iter()
                    .flat_map(|(at, _)| <[f64; 3]>::from(expected * at - sighting.pose * at))
                    .collect()
            },
            views,
        );
        Some(placed.refined(
            |fit, (carrier, sighting)| sighting.pixel_errors(&fit.target_in_camera(carrier), fit.scale).collect(),
            views,
        ))
    }

    fn refined(&self, errors: impl Fn(&Self, &View) -> Vec<f64>, views: &[View]) -> Self {
        let changed = |change: &DVector<f64>| Self {
            camera: nudged(&self.camera, &change.as_slice()[..6]),
            target: nudged(&self.target, &change.as_slice()[6..12]),
            scale: self.scale + change[12],
        };
        changed(&minimize(DVector::zeros(13), 100, |change, out| {
            let fit = changed(change);
            out.extend(views.iter().flat_map(|view| errors(&fit, view)));
        }))
    }

    fn target_in_camera(&self, carrier: &Isometry3<f64>) -> Isometry3<f64> {
        self.camera.inv_mul(&(carrier * self.target))
    }
}
