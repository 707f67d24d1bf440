//! Predicted masses of plain shapes that have the sizes of real things, against what those weigh.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use akb_geometry::{Shape, Solid};
use akb_objects::{Model, Split};
use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_report::{ReportError, plot_panels};
use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Vector3};
use serde::{Deserialize, Serialize};

use super::evaluate::{best_density, holds, panel};
use crate::observation::Observation;
use crate::scenes::{Stage, Subject, rigid_object};

/// What is longer than this many times its width lies down.
const SLENDER: f64 = 3.0;

#[derive(Deserialize)]
struct Row {
    object: String,
    mass_g: f64,
    dim1_mm: f64,
    dim2_mm: Option<f64>,
    dim3_mm: Option<f64>,
}

/// Medians over all views in which a thing was seen.
#[derive(Debug, Serialize)]
pub struct WeighedReport {
    pub objects: usize,
    pub views: usize,
    /// As a share of the true mass.
    pub mass_error: f64,
    /// With the one density for all fitted boxes that suits these things best, in kg/m³.
    pub baseline_mass_error: f64,
    pub baseline_density: f64,
    pub mass_coverage: f64,
    /// The true mass, the predicted one and its interval.
    #[serde(skip)]
    masses: Vec<(f64, f64, Option<[f64; 2]>)>,
}

/// One size is a ball's diameter, two are a cylinder's diameter and length, and three are a block's.
pub fn read_weighed(path: &Path) -> Result<Vec<Model>> {
    let model = |Row { object, mass_g, dim1_mm, dim2_mm, dim3_mm }| {
        let is_a_sum = ["total", "sum"].contains(&&*object.trim_end_matches([':', 's', 'S']).to_lowercase());
        ensure!(!is_a_sum, "the row {object:?} is no thing: take it out of the table");
        let mut half: Vec<_> = [Some(dim1_mm), dim2_mm, dim3_mm].into_iter().flatten().map(|side| side / 2e3).collect();
        ensure!(
            half.iter().all(|half| (0.0005..=0.5).contains(half)),
            "the sizes of {object} are not from 1 to 1000 mm"
        );
        ensure!((0.01..=1e6).contains(&mass_g), "the mass of {object} is not from 0.01 g to 1000 kg");
        let (shape, tilt) = match half[..] {
            [radius] => (Shape::Ellipsoid { radii: Vector3::repeat(radius) }, 0.0),
            [radius, half_length] => {
                (Shape::Cylinder { radius, half_length }, if half_length > SLENDER * radius { FRAC_PI_2 } else { 0.0 })
            }
            _ => {
                half.sort_by(|a, b| b.total_cmp(a));
                (Shape::Cuboid { half_extents: Vector3::from_column_slice(&half) }, 0.0)
            }
        };
        let density = mass_g / 1e3 / shape.moments().volume;
        Ok(rigid_object(&object, vec![Solid { pose: Isometry3::rotation(Vector3::x() * tilt), shape }], |_| density))
    };
    let models: Result<Vec<_>> = akb_files::read_table(path)?.into_iter().map(model).collect();
    models.with_context(|| path.display().to_string())
}

impl WeighedReport {
    /// The things take turns in the scenes.
    pub fn new(
        things: &[Model],
        pose: &PoseEstimator,
        physics: &PhysicsEstimator,
        seed: u64,
        scenes: u64,
    ) -> Result<Self> {
        let (mut masses, mut boxes) = (Vec::new(), Vec::new());
        for (index, thing) in
            akb_report::progress_bar(scenes, "scenes").wrap_iter((0..scenes).zip(things.iter().cycle()))
        {
            let Some(seen) = Observation::new(Stage::draw(Subject::Own(thing), Split::Test, seed, index), pose) else {
                continue;
            };
            let parts = physics.with_intervals(&seen.perceived.estimate, &seen.perceived.features)?;
            let interval = [0, 1].map(|end| parts.iter().filter_map(|part| Some(part.mass_interval?[end])).sum());
            masses.push((thing.mass(), parts.iter().map(|part| part.physics.mass).sum::<f64>(), Some(interval)));
            boxes.push((seen.perceived.estimate.parts.iter().map(|part| part.size.product()).sum(), thing.mass()));
        }
        ensure!(!masses.is_empty(), "the table has no row whose thing was seen");
        let (baseline_density, baseline_mass_error) = best_density(&boxes);
        let covered = masses.iter().filter(|(truth, _, interval)| holds(*interval, *truth)).count();
        Ok(Self {
            objects: things.len(),
            views: masses.len(),
            mass_error: crate::median(
                &mut masses.iter().map(|(truth, found, _)| (found / truth - 1.0).abs()).collect::<Vec<_>>(),
            ),
            baseline_mass_error,
            baseline_density,
            mass_coverage: covered as f64 / masses.len() as f64,
            masses,
        })
    }

    pub fn plot(&self, path: &Path) -> Result<(), ReportError> {
        plot_panels(path, &[panel("Mass, kg", true, self.masses.iter().copied())], 1)
    }
}
