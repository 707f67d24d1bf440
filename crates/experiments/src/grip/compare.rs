//! Generated objects, each lifted with its true physics, with that predicted from one frame, and with the default.

use std::collections::BTreeMap;
use std::path::Path;

use akb_geometry::{Base, Camera, Moments, Solid, Transform};
use akb_manipulation::SeenObject;
use akb_objects::{Estimate, Split};
use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_report::{Mark, Panel, ReportError, Series, plot_panels};
use akb_trials::LiftCurve;
use anyhow::{Result, ensure};
use nalgebra::Isometry3;
use serde::Serialize;

use super::rig::{Physics, Rig};
use super::slip::{self, Slip};
use crate::observation::{Observation, training_subject};
use crate::scenes::{Placed, Stage};

/// From the robot's base, in metres.
const PLACE: [f64; 2] = [0.5, 0.0];
/// Most objects are too wide or too flat for the hand, so this many may be drawn for each that is wanted.
const DRAWS: u64 = 100;
const CURVES_SHOWN: usize = 7;

pub struct Compared {
    category: String,
    weight_n: f64,
    hung_free: bool,
    /// With true, predicted and default physics.
    curves: [LiftCurve; 3],
}

#[derive(Debug, Serialize)]
pub struct GripReport {
    pub objects: usize,
    pub by_family: BTreeMap<String, usize>,
    /// The share of the objects whose predicted curve is nearer to the true one than their default curve is.
    pub predicted_is_closer: f64,
    /// Medians of a curve's root mean square distance from the true one.
    pub predicted_distance_n: f64,
    pub default_distance_n: f64,
    /// So many hung free with their true physics. The others tipped, slipped or were too heavy.
    pub hung_free: usize,
    /// Among those, the largest difference between the lifting force and the weight, as a share of the weight.
    pub weight_error: f64,
    /// The largest difference between the grip at which a block slips and Coulomb's, as a share of that.
    pub slip_error: f64,
    #[serde(skip)]
    slips: Vec<Slip>,
}

/// The first `count` objects that the hand can hold, and that the pose module makes anything of.
pub fn lift_objects(
    (pose, physics): (&PoseEstimator, &PhysicsEstimator),
    split: Split,
    seed: u64,
    count: u64,
) -> Result<Vec<Compared>> {
    let (bar, mut all) = (akb_report::progress_bar(count, "objects"), Vec::new());
    let to_base = Isometry3::translation(PLACE[0], PLACE[1], 0.0);
    for index in (0..count.saturating_mul(DRAWS)).take_while(|_| bar.position() < count) {
        let (stage, random) = Stage::draw(training_subject(seed, index), split, seed, index);
        let Placed { model, openings, .. } = &stage.objects[0];
        let parts = || model.parts.iter().zip(model.part_motions(openings).into_iter().map(|motion| to_base * motion));
        // Pads that press on the seams between a part's pieces chatter.
        let solids = parts().filter_map(|(part, motion)| Some(Solid::of_mesh(part.mesh().hull()?).moved(&motion)));
        let truth = Physics {
            mass: parts().map(|(part, motion)| part.mass_moments().moved(&motion)).sum(),
            friction: model.parts[0].physics.friction,
        };
        let estimate = Estimate::from_model(model, &Transform::new(to_base), openings);
        let object = SeenObject { id: 1, estimate, physics: model.parts.iter().map(|part| part.physics).collect() };
        let Ok(rig) = Rig::new(solids.collect(), &object) else { continue };

        let (category, camera) =
            (model.category.clone(), Transform::<Camera, Base>::new(to_base * stage.camera.isometry));
        let Some(Observation { perceived, .. }) = Observation::new((stage.uncropped(), random), pose) else { continue };
        let seen = perceived.estimate.transformed(&camera);
        let predicted = Physics::predicted(&seen, &physics.estimate(&seen, &perceived.features)?);
        let Some(true_lift) = rig.lift(&truth).ok().filter(|lifted| lifted.was_held) else { continue };
        let [predicted, default] = [predicted, Physics::default_for(&seen)].map(|physics| {
            // No module predicts the centre of mass, and an object topples if that is off.
            let mass = Moments::new(physics.mass.volume, &truth.mass.center(), &physics.mass.spread());
            // A weight that stops the arm lifts nothing.
            rig.lift(&Physics { mass, ..physics }).map_or_else(|_| LiftCurve::empty(), |lifted| lifted.curve)
        });
        let curves = [true_lift.curve, predicted, default];
        all.push(Compared { category, weight_n: truth.weight_n(), hung_free: true_lift.hung_free, curves });
        bar.inc(1);
    }
    ensure!(!all.is_empty(), "no object was recognised and could be held");
    Ok(all)
}

impl Compared {
    /// Of the predicted and the default curve from the true one.
    fn distances_n(&self) -> [f64; 2] {
        [1, 2].map(|other| self.curves[0].distance_n(&self.curves[other]))
    }
}

impl GripReport {
    pub fn new(objects: &[Compared]) -> Result<Self> {
        let (distances, slips) = (objects.iter().map(Compared::distances_n), slip::of_blocks()?);
        let [predicted_distance_n, default_distance_n] =
            [0, 1].map(|kind| crate::median(&mut distances.clone().map(|both| both[kind]).collect::<Vec<_>>()));
        let mut by_family = BTreeMap::new();
        objects.iter().for_each(|one| *by_family.entry(one.category.clone()).or_default() += 1);
        let free = || objects.iter().filter(|one| one.hung_free);
        Ok(Self {
            objects: objects.len(),
            by_family,
            predicted_is_closer: distances.filter(|[ours, default]| ours < default).count() as f64
                / objects.len() as f64,
            predicted_distance_n,
            default_distance_n,
            hung_free: free().count(),
            weight_error: free()
                .map(|one| (one.curves[0].weight_n / one.weight_n - 1.0).abs())
                .fold(f64::NAN, f64::max),
            slip_error: slips.iter().map(|slip| (slip.grip_n / slip.coulomb_n - 1.0).abs()).fold(0.0, f64::max),
            slips,
        })
    }

    /// The curves of the first objects, then all their distances, and the slips.
    pub fn plot(&self, path: &Path, objects: &[Compared]) -> Result<(), ReportError> {
        let curves = |one: &Compared| {
            let series =
                one.curves.iter().zip(["true", "predicted", "default"]).map(|(curve, name)| curve.series(name));
            LiftCurve::panel(&format!("{}, {:.2} N", one.category, one.weight_n), series.collect())
        };
        let distances = objects.iter().map(Compared::distances_n).map(|[predicted, default]| (default, predicted));
        let slips = self.slips.iter().map(|slip| (slip.coulomb_n, slip.grip_n));
        let summaries = [
            beside_equality("Distance from the true curve, N", ["default", "predicted"], true, distances.collect()),
            beside_equality("Grip at which a block slips, N", ["Coulomb's law", "simulated"], false, slips.collect()),
        ];
        plot_panels(path, &objects.iter().take(CURVES_SHOWN).map(curves).chain(summaries).collect::<Vec<_>>(), 3)
    }
}

fn beside_equality(title: &str, axes: [&str; 2], is_logarithmic: bool, points: Vec<(f64, f64)>) -> Panel {
    let series =
        vec![Series::equality(points.iter().map(|point| point.0)), Series::new("each object", Mark::Dots, points)];
    Panel { title: title.into(), axes: axes.map(String::from), is_logarithmic, series }
}
