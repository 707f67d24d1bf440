//! Reconstructions against the true surfaces, where they stand in the frame and with no alignment.

use std::collections::BTreeMap;

use akb_geometry::Solid;
use akb_objects::PartEstimate;
use akb_perception::ShapeEstimator;
use akb_report::part_color;
use akb_sim::camera::ColoredSolid;
use image::RgbImage;
use serde::Serialize;

use super::{Body, chamfer};
use crate::observation::Observation;

/// What became of one view.
pub struct Outcome {
    pub category: String,
    pub is_confident: bool,
    pub chamfer_m: f64,
    pub baseline_chamfer_m: f64,
}

/// The truth, the fitted boxes and the reconstruction, in the `Object` frame.
pub struct Shown(pub [Vec<ColoredSolid>; 3]);

/// Means of Chamfer-L1.
#[derive(Debug, Serialize)]
pub struct Scores {
    pub views: usize,
    pub chamfer_m: f64,
    /// Of the pose module's boxes.
    pub baseline_chamfer_m: f64,
}

#[derive(Debug, Serialize)]
pub struct ShapeReport {
    /// Of the views whose estimate is confident, rightly or not. Only those get a twin unasked.
    #[serde(flatten)]
    pub confident: Scores,
    pub median_chamfer_m: f64,
    pub median_baseline_chamfer_m: f64,
    /// Of all views in which anything was made of the object.
    pub with_doubtful_poses: Scores,
    pub by_family: BTreeMap<String, Scores>,
}

impl Outcome {
    pub fn new(observation: &Observation, shape: &ShapeEstimator) -> (Self, Shown) {
        let estimate = &observation.perceived.estimate;
        let result = shape.reconstruct(estimate, &observation.clouds);
        let boxes: Vec<_> = estimate.parts.iter().map(PartEstimate::solid).collect();
        let parts = result.shapes.iter().zip(&result.estimate.parts);
        let meshes: Vec<_> = parts.map(|(shape, part)| Solid::of_mesh(shape.mesh()).moved(&part.pose)).collect();
        let truth = Body::new(observation.solids());
        let [baseline_chamfer_m, chamfer_m] =
            [&boxes, &meshes].map(|solids| chamfer(&truth, &Body::new(solids.clone())));

        let upright = observation.motions[0].inverse();
        let paint = |index, solid: &Solid| ColoredSolid { solid: solid.moved(&upright), color: part_color(index) };
        let parts = observation.model.parts.iter().zip(&observation.motions).enumerate();
        let true_parts =
            parts.flat_map(|(index, (part, motion))| part.solids().map(move |one| paint(index, &one.moved(motion))));
        let [boxes, meshes] =
            [boxes, meshes].map(|solids| solids.iter().enumerate().map(|(index, solid)| paint(index, solid)).collect());
        let (category, is_confident) = (observation.model.category.clone(), estimate.confident);
        (Self { category, is_confident, chamfer_m, baseline_chamfer_m }, Shown([true_parts.collect(), boxes, meshes]))
    }
}

impl Shown {
    /// From one place, which is not the camera's, so that hidden sides show.
    pub fn pictures(&self, size: [u32; 2]) -> Vec<RgbImage> {
        akb_sim::portraits_of(&self.0, size)
    }
}

impl ShapeReport {
    pub fn new(outcomes: &[Outcome]) -> Self {
        let confident: Vec<_> = outcomes.iter().filter(|outcome| outcome.is_confident).collect();
        let mut by_family = BTreeMap::<_, Vec<_>>::new();
        confident.iter().for_each(|&outcome| by_family.entry(outcome.category.clone()).or_default().push(outcome));
        let median = |of: fn(&&Outcome) -> f64| crate::median(&mut confident.iter().map(of).collect::<Vec<_>>());
        Self {
            confident: Scores::new(&confident),
            median_chamfer_m: median(|one| one.chamfer_m),
            median_baseline_chamfer_m: median(|one| one.baseline_chamfer_m),
            with_doubtful_poses: Scores::new(&outcomes.iter().collect::<Vec<_>>()),
            by_family: by_family.into_iter().map(|(family, outcomes)| (family, Scores::new(&outcomes))).collect(),
        }
    }
}

impl Scores {
    fn new(outcomes: &[&Outcome]) -> Self {
        let mean = |of: fn(&&Outcome) -> f64| outcomes.iter().map(of).sum::<f64>() / outcomes.len() as f64;
        Self {
            views: outcomes.len(),
            chamfer_m: mean(|one| one.chamfer_m),
            baseline_chamfer_m: mean(|one| one.baseline_chamfer_m),
        }
    }
}
