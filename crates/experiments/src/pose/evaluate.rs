//! Runs the estimator on scenes whose truth is known, and sums up its errors.

use std::collections::BTreeMap;

use akb_perception::{Perceived, PoseEstimator};
use akb_vision::ObjectCloud;
use serde::Serialize;

use super::errors::{Comparison, Errors, compare};
use super::sample::MIN_OBJECT_SHARE;
use crate::scenes::{Owner, Scene};

/// A joint is visibly open from this angle or distance on, when each of its parts covers this many pixels.
const MIN_ANGLE: f64 = 15.0 * std::f64::consts::PI / 180.0;
const MIN_TRAVEL: f64 = 0.015;
const MIN_PIXELS: f64 = 200.0;
const PROBE_STEP: usize = 8;
const WRONG_AXIS_DEG: f64 = 15.0;

/// What became of one object.
pub struct Outcome {
    pub scene: u64,
    pub category: String,
    pub is_closed: bool,
    pub is_confident: bool,
    /// Preprocessing gave a cloud that is largely this object.
    pub has_cloud: bool,
    /// Those that are visibly open or, of a closed object, all. `None` is one that was missed.
    pub joints: Vec<Option<Comparison>>,
    /// The joints that are open, but not visibly.
    pub left_out: usize,
    /// How many joints were estimated, and how many of them are no true joint, of the wrong type, or far off.
    pub claimed: usize,
    pub wrong: usize,
}

#[derive(Default)]
pub struct Outcomes {
    pub objects: Vec<Outcome>,
    /// For each cloud of no articulated object, whether a joint was confidently claimed for it.
    pub clutter: Vec<bool>,
}

#[derive(Debug, Serialize)]
pub struct Scores {
    /// Those that are visibly open. All that follows is about them.
    pub joints: usize,
    /// The share of the open joints that are not visibly so.
    pub left_out: f64,
    /// The share that was found with the right type. The errors are means over those.
    pub type_accuracy: f64,
    /// The shares that were missed: for want of a cloud, because the object was taken as rigid, and among other joints.
    pub missed: [f64; 3],
    #[serde(flatten)]
    pub mean: Errors,
    /// With zero for each joint that was missed.
    pub iou_with_misses: f64,
    /// The share of their objects that is confident.
    pub confident: f64,
    /// The share of all joints of confident objects that is wrong.
    pub confident_but_wrong: f64,
}

#[derive(Debug, Serialize)]
pub struct PoseReport {
    #[serde(flatten)]
    pub all: Scores,
    pub median: Errors,
    pub of_the_confident: Errors,
    pub closed_objects: Scores,
    /// The share of the clutter for which a joint was confidently claimed.
    pub false_joints: f64,
    pub by_family: BTreeMap<String, Scores>,
}

impl Outcomes {
    pub fn add(&mut self, estimator: &PoseEstimator, scene: &Scene, number: u64) {
        let clouds = scene.clouds(None);
        let perceived = estimator.estimate(&clouds);
        let clutter = perceived.iter().filter(|one| owners(&one.cloud, scene).next().is_none());
        self.clutter.extend(clutter.map(|one| one.estimate.confident));
        for (index, truth) in scene.objects.iter().enumerate().filter(|(_, truth)| truth.is_scored) {
            let found = of_object(&perceived, scene, index).map(|one| &one.estimate);
            let joints = &truth.estimate.joints;
            let compared =
                found.map_or(vec![None; joints.len()], |found| compare(found, &truth.estimate, truth.is_foreign));
            let shows = |part: usize| {
                scene.pixels(|owner| usize::from(owner.object) == index && usize::from(owner.part) == part)
                    >= MIN_PIXELS
            };
            let is_closed = joints.iter().all(|joint| joint.opening == 0.0);
            let counted = joints.iter().zip(&compared).filter(|(joint, _)| {
                (is_closed || joint.opening >= if joint.kind.turns() { MIN_ANGLE } else { MIN_TRAVEL })
                    && shows(joint.parent)
                    && shows(joint.child)
            });
            let counted: Vec<_> = counted.map(|(_, comparison)| *comparison).collect();
            let right = compared
                .iter()
                .flatten()
                .filter(|one| one.is_right_type && one.errors.axis_deg <= WRONG_AXIS_DEG)
                .count();
            let claimed = found.map_or(0, |found| found.joints.len());
            self.objects.push(Outcome {
                scene: number,
                category: truth.estimate.category.clone(),
                is_closed,
                has_cloud: clouds.iter().any(|cloud| {
                    let own = owners(cloud, scene).filter(|owner| usize::from(owner.object) == index).count();
                    (own * PROBE_STEP) as f64 >= MIN_OBJECT_SHARE * cloud.points.len() as f64
                }),
                is_confident: found.is_some_and(|found| found.confident),
                left_out: joints.iter().filter(|joint| is_closed || joint.opening > 0.0).count() - counted.len(),
                joints: counted,
                claimed,
                wrong: claimed - right,
            });
        }
    }

    pub fn report(&self) -> PoseReport {
        let (closed, open): (Vec<_>, Vec<_>) = self.objects.iter().partition(|outcome| outcome.is_closed);
        let mut by_family = BTreeMap::<_, Vec<_>>::new();
        open.iter().for_each(|&outcome| by_family.entry(outcome.category.clone()).or_default().push(outcome));
        PoseReport {
            all: Scores::new(&open),
            median: Errors::summarize(&right_types(open.iter().copied()), crate::median),
            of_the_confident: Errors::summarize(
                &right_types(open.iter().copied().filter(|outcome| outcome.is_confident)),
                mean,
            ),
            closed_objects: Scores::new(&closed),
            false_joints: share(self.clutter.iter().filter(|&&is_claimed| is_claimed).count(), self.clutter.len()),
            by_family: by_family.into_iter().map(|(family, outcomes)| (family, Scores::new(&outcomes))).collect(),
        }
    }

    /// The scenes that went worst, each with what went wrong: confident mistakes, then large errors, then misses.
    pub fn worst(&self, count: usize) -> Vec<(u64, String)> {
        let verdict = |outcome: &Outcome| {
            let verdicts = outcome.joints.iter().map(|joint| match joint {
                None => (20.0, "missed".into()),
                Some(one) if !one.is_right_type => (90.0, "wrong type".into()),
                Some(one) => (
                    one.errors.axis_deg.max(one.errors.rotation_deg),
                    format!("axis {:.0}°, parts {:.0}°", one.errors.axis_deg, one.errors.rotation_deg),
                ),
            });
            let (badness, text): (f64, String) = verdicts.max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((
                badness * if outcome.is_confident { 3.0 } else { 1.0 },
                outcome.scene,
                format!("{}: {text}", outcome.category),
            ))
        };
        let mut all: Vec<_> = self.objects.iter().filter(|outcome| !outcome.is_closed).filter_map(verdict).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.into_iter().take(count).map(|(_, scene, text)| (scene, text)).collect()
    }
}

impl Outcome {
    fn misses(&self) -> usize {
        self.joints.iter().filter(|joint| joint.is_none()).count()
    }
}

impl Scores {
    fn new(outcomes: &[&Outcome]) -> Self {
        let sum = |count: fn(&Outcome) -> usize| outcomes.iter().map(|outcome| count(outcome)).sum::<usize>();
        let (joints, left_out, right) =
            (sum(|one| one.joints.len()), sum(|one| one.left_out), right_types(outcomes.iter().copied()));
        Self {
            joints,
            left_out: share(left_out, left_out + joints),
            type_accuracy: share(right.len(), joints),
            missed: [
                sum(|one| one.misses() * usize::from(!one.has_cloud)),
                sum(|one| one.misses() * usize::from(one.has_cloud && one.claimed == 0)),
                sum(|one| one.misses() * usize::from(one.has_cloud && one.claimed > 0)),
            ]
            .map(|count| share(count, joints)),
            mean: Errors::summarize(&right, mean),
            iou_with_misses: right.iter().map(|errors| errors.iou).sum::<f64>() / joints.max(1) as f64,
            confident: share(
                sum(|one| usize::from(one.is_confident && !one.joints.is_empty())),
                sum(|one| usize::from(!one.joints.is_empty())),
            ),
            confident_but_wrong: share(
                sum(|one| one.wrong * usize::from(one.is_confident)),
                sum(|one| one.claimed * usize::from(one.is_confident)),
            ),
        }
    }
}

fn right_types<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Vec<Errors> {
    outcomes
        .flat_map(|outcome| outcome.joints.iter().flatten())
        .filter(|one| one.is_right_type)
        .map(|one| one.errors)
        .collect()
}

fn share(some: usize, of: usize) -> f64 {
    some as f64 / of.max(1) as f64
}

fn mean(values: &mut [f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Of some of its points.
fn owners<'a>(cloud: &'a ObjectCloud, scene: &'a Scene) -> impl Iterator<Item = Owner> + 'a {
    cloud.points.iter().step_by(PROBE_STEP).filter_map(|point| Some(scene.owner_at(&point.cast())?.0))
}

/// The estimate that holds most of one of the scene's objects.
pub fn of_object<'a>(perceived: &'a [Perceived], scene: &Scene, object: usize) -> Option<&'a Perceived> {
    let counted = perceived
        .iter()
        .map(|one| (owners(&one.cloud, scene).filter(|owner| usize::from(owner.object) == object).count(), one));
    counted.filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count).map(|(_, one)| one)
}
