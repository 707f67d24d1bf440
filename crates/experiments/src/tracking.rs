//! Follows a lid that is still, then hidden, and then swung open.

use akb_geometry::{Random, Solid};
use akb_objects::{Family, Split};
use akb_perception::{PoseEstimator, Tracker};
use akb_sim::camera::{ColoredSolid, SensorNoise};
use serde::Serialize;

use crate::pose::{Errors, compare, of_object};
use crate::scenes::{Stage, Subject};

const FRAME_S: f64 = 1.0 / 30.0;
/// Half a second to settle, then two that are measured.
const STILL_FRAMES: [usize; 2] = [15, 60];
const HIDDEN_FRAMES: usize = 15;
/// In degrees, and degrees a second.
const SWING: [f64; 2] = [40.0, 110.0];
const SPEED: f64 = 90.0;

#[derive(Debug, Serialize)]
pub struct TrackingReport {
    pub scenes: u64,
    /// Those in which the lid was confidently found once the tracker had settled. The rest is about them.
    pub found: usize,
    /// From the least opening to the greatest, while nothing moves.
    pub still_range_deg: Spread,
    /// The same with each frame estimated by itself.
    pub untracked_still_range_deg: Spread,
    /// The share that has its id again after it was hidden.
    pub recovered: f64,
    /// The largest error of any frame in the swing. A frame without a confident estimate counts as 180.
    pub moving_error_deg: Spread,
    pub hinge_before_m: f64,
    pub hinge_after_m: f64,
}

#[derive(Debug, Serialize)]
pub struct Spread {
    pub median: f64,
    pub ninetieth_percentile: f64,
}

struct Trial {
    still_ranges: [f64; 2],
    recovered: bool,
    moving_error: f64,
    hinges: Option<[f64; 2]>,
}

/// One frame's lid: its id, its tracked and its untracked opening in degrees, and the tracked errors.
struct Sighting {
    id: u32,
    openings: [Option<f64>; 2],
    errors: Errors,
}

struct Film<'a> {
    estimator: &'a PoseEstimator,
    stage: Stage,
    random: Random,
    tracker: Tracker,
    time_s: f64,
}

pub fn evaluate(estimator: &PoseEstimator, split: Split, seed: u64, scenes: u64) -> TrackingReport {
    let trial = |index: u64| {
        let family = [Family::Box, Family::Box, Family::Laptop, Family::Bin][index as usize % 4];
        let (mut stage, random) = Stage::draw(Subject::Of(family), split, seed, index);
        (stage.noise, stage.lost) = (SensorNoise::default(), None);
        Film { estimator, stage: stage.uncropped(), random, tracker: Tracker::default(), time_s: 0.0 }.run()
    };
    let trials: Vec<_> = crate::in_parallel(0..scenes, "scenes", trial).into_iter().flatten().collect();
    let spread = |value: fn(&Trial) -> f64| {
        let mut values: Vec<_> = trials.iter().map(value).collect();
        Spread {
            median: crate::median(&mut values),
            ninetieth_percentile: values.get(values.len() * 9 / 10).copied().unwrap_or(f64::NAN),
        }
    };
    let hinges: Vec<_> = trials.iter().filter_map(|trial| trial.hinges).collect();
    let [hinge_before_m, hinge_after_m] =
        [0, 1].map(|when| hinges.iter().map(|hinges| hinges[when]).sum::<f64>() / hinges.len() as f64);
    TrackingReport {
        scenes,
        found: trials.len(),
        still_range_deg: spread(|trial| trial.still_ranges[0]),
        untracked_still_range_deg: spread(|trial| trial.still_ranges[1]),
        recovered: trials.iter().filter(|trial| trial.recovered).count() as f64 / trials.len() as f64,
        moving_error_deg: spread(|trial| trial.moving_error),
        hinge_before_m,
        hinge_after_m,
    }
}

impl Film<'_> {
    fn run(mut self) -> Option<Trial> {
        let first = (0..STILL_FRAMES[0]).map(|_| self.frame(SWING[0])).fold(None, |_, last| last)?;
        let still: Vec<_> = (0..STILL_FRAMES[1]).filter_map(|_| self.frame(SWING[0])).collect();
        let still_ranges = [0, 1].map(|which| {
            let openings = || still.iter().filter_map(|sighting| sighting.openings[which]);
            openings().fold(f64::NAN, f64::max) - openings().fold(f64::NAN, f64::min)
        });

        let screen = Solid::between([-1.0, -1.0, 0.15], [1.0, 1.0, 0.16]).moved(&self.stage.camera.isometry);
        self.stage.props.push(ColoredSolid { solid: screen, color: [0; 3] });
        (0..HIDDEN_FRAMES).for_each(|_| _ = self.frame(SWING[0]));
        self.stage.props.pop();
        let recovered = self.frame(SWING[0]).is_some_and(|sighting| sighting.id == first.id);

        let frames = ((SWING[1] - SWING[0]) / SPEED / FRAME_S) as u32;
        let swing: Vec<_> =
            (1..=frames).map(|frame| self.frame(SWING[0] + SPEED * FRAME_S * f64::from(frame))).collect();
        let error = |sighting: &Option<Sighting>| {
            sighting.as_ref().and_then(|sighting| sighting.errors.opening_deg).unwrap_or(180.0)
        };
        let hinges = [still.last(), swing.last()?.as_ref()].map(|sighting| sighting?.errors.location_m);
        Some(Trial {
            still_ranges,
            recovered,
            moving_error: swing.iter().map(error).fold(0.0, f64::max),
            hinges: hinges[0].zip(hinges[1]).map(Into::into),
        })
    }

    /// `None` unless the lid is confidently tracked.
    fn frame(&mut self, opening_deg: f64) -> Option<Sighting> {
        (self.stage.objects[0].openings[0], self.time_s) = (opening_deg.to_radians(), self.time_s + FRAME_S);
        let scene = self.stage.shoot(false, &mut self.random)?;
        let clouds = scene.clouds(None);
        let perceived = self.estimator.estimate(&clouds);
        let (ids, tracked): (Vec<_>, Vec<_>) = self
            .tracker
            .update(self.time_s, clouds, self.estimator)
            .into_iter()
            .map(|one| (one.id, one.object))
            .unzip();
        let [lid, untracked] = [&tracked, &perceived].map(|all| {
            let object = of_object(all, &scene, 0).filter(|object| object.estimate.confident)?;
            let found = compare(&object.estimate, &scene.objects[0].estimate, false)[0]?;
            Some((
                all.iter().position(|other| other == object)?,
                object.estimate.joints[found.joint].opening.to_degrees(),
                found.errors,
            ))
        });
        let (index, _, errors) = lid?;
        Some(Sighting { id: ids[index], openings: [lid, untracked].map(|lid| Some(lid?.1)), errors })
    }
}
