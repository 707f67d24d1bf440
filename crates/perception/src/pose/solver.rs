//! Fits one articulated object to the votes and to the measured points, under its joints' constraints.

use std::marker::PhantomData;

use akb_geometry::{Bounds, Cloud, Support, minimize};
use akb_objects::{Estimate, JointKind, PartEstimate};
use nalgebra::{DVector, Point3, Vector3};

use super::faces::Faces;
use super::hypothesis::{Hypothesis, Link};
use super::proposal::{Match, Proposal};
use super::segments::{Segment, segments};
use super::{Category, Head, Votes};

const FITTED_POINTS: usize = 192;
/// A point further than this from every box, in metres, is not explained.
const EXPLAINED_WITHIN: f64 = 0.008;
pub const MIN_CONFIDENCE: f64 = 0.5;
/// Beside a surer joint, one that is less sure than this is left out.
const MIN_SURENESS: f64 = 0.2;

// How far each kind of evidence is trusted, as standard deviations. Lengths are in units of the cloud's scale.
const MATCH_DEVIATION: f64 = 0.05;
const HINGE_DEVIATION: f64 = 0.05;
const YAW_DEVIATION: f64 = 0.1;
const LOG_SIZE_DEVIATION: f64 = 0.05;
const PART_BOX_DEVIATION: f64 = 0.015;
const TURN_DEVIATION: f64 = 0.08;
const TRAVEL_DEVIATION: f64 = 0.027;
/// In metres.
const DEPTH_DEVIATION: f64 = 0.004;
const INDEPENDENT_POINTS: f64 = 600.0;

struct Measured {
    part: usize,
    point: Point3<f64>,
    /// The probability that it lies on a face of the part's box. Other points only keep the box around them.
    on_face: f64,
}

struct Problem {
    proposal: Proposal,
    points: Vec<Measured>,
    viewpoint: Point3<f64>,
    scale: f64,
}

/// With the voters on each of its parts. `None` if the votes are for a rigid object.
pub fn solve(votes: &Votes, cloud: &Cloud<Support>) -> Option<(Estimate<Support>, Vec<Segment>)> {
    let (category, probability) = votes.category()?;
    let mut segments = segments(votes, category.joints);
    if segments.len() < 2 || segments[0].weights.iter().all(|&weight| weight == 0.0) {
        return None;
    }
    let mut proposal = Proposal::new(votes, &segments);
    if proposal.sureness.iter().any(|&sureness| sureness >= MIN_SURENESS)
        && proposal.sureness.iter().any(|&sureness| sureness < MIN_SURENESS)
    {
        let mut kept = std::iter::once(true).chain(proposal.sureness.iter().map(|&sureness| sureness >= MIN_SURENESS));
        segments.retain(|_| kept.next() == Some(true));
        proposal = Proposal::new(votes, &segments);
    }
    let problem =
        Problem { points: measured(votes, &segments, cloud), proposal, viewpoint: votes.viewpoint, scale: votes.scale };
    let (best, links) = (problem.fit(), &problem.proposal.links);

    let motions = best.motions(links);
    let mut parts = best.parts(&motions);
    name(&mut parts, links, category);
    let confidence = problem.confidence(probability, &best, &parts);
    let (category, confident, joints) =
        (category.name.clone(), confidence >= MIN_CONFIDENCE, best.joints(links, &motions));
    confidence
        .is_finite()
        .then_some((Estimate { category, confidence, confident, parts, joints, frame: PhantomData }, segments))
}

fn name(parts: &mut [PartEstimate], links: &[Link], category: &Category) {
    // Whatever else slides out of a thing with several parts is a drawer.
    let noun =
        |link: &Link| if link.kind == JointKind::Prismatic && category.joints > 1 { "drawer" } else { &category.part };
    parts[0].name = "base".into();
    for (index, link) in links.iter().enumerate() {
        parts[index + 1].name = match links[..index].iter().filter(|other| noun(other) == noun(link)).count() {
            0 => noun(link).into(),
            before => format!("{}_{}", noun(link), before + 1),
        };
    }
}

/// Some of the cloud's points, each with what its nearest voter says.
fn measured(votes: &Votes, segments: &[Segment], cloud: &Cloud<Support>) -> Vec<Measured> {
    let sampled = cloud.iter().step_by(cloud.len().div_ceil(FITTED_POINTS).max(1)).map(|point| point.cast());
    let measure = |point| {
        let center = votes.nearest(&point);
        let part = segments.iter().position(|segment| segment.weights[center] > 0.0)?;
        Some(Measured { part, point, on_face: votes.probability(center, Head::OnFace) })
    };
    sampled.filter_map(measure).collect()
}

impl Problem {
    fn fit(&self) -> Hypothesis {
        let unpack = |state: &DVector<f64>| Hypothesis::unpack(state, self.proposal.links.len());
        let (prior, deviations) = (self.proposal.hypothesis.pack(), self.deviations());
        let fit = |start, iterations, points| {
            minimize(start, iterations, |state, residuals| {
                residuals.extend(
                    state
                        .iter()
                        .zip(&prior)
                        .zip(&deviations)
                        .map(|((value, prior), deviation)| (value - prior) / deviation),
                );
                self.residuals(&unpack(state), points, residuals);
            })
        };
        // The measured points only pull a face that is already near them, so the votes go first.
        unpack(&fit(fit(prior.clone(), 2, &[]), 5, &self.points))
    }

    /// How far each value of the proposal is trusted, laid out like a packed hypothesis. Its position is not.
    fn deviations(&self) -> DVector<f64> {
        let opening = |link: &Link| match link.kind {
            JointKind::Revolute => TURN_DEVIATION,
            JointKind::Prismatic => TRAVEL_DEVIATION * self.scale,
            // Nothing shows how far a cap has turned.
            JointKind::Screw | JointKind::Fixed => 1e-4,
        };
        let in_nocs = [PART_BOX_DEVIATION; 3];
        let loose = Hypothesis {
            yaw: YAW_DEVIATION,
            position: [1e3; 2],
            size: Vector3::repeat(LOG_SIZE_DEVIATION.exp()),
            boxes: vec![Bounds::new(in_nocs, in_nocs); self.proposal.links.len() + 1],
            joints: self.proposal.links.iter().map(|link| (in_nocs.into(), opening(link))).collect(),
        };
        loose.pack()
    }

    /// In standard deviations.
    fn residuals(&self, hypothesis: &Hypothesis, points: &[Measured], residuals: &mut Vec<f64>) {
        let Proposal { links, matches, hinges, .. } = &self.proposal;
        let motions = hypothesis.motions(links);
        let matrices: Vec<nalgebra::IsometryMatrix3<f64>> =
            motions.iter().map(|&motion| nalgebra::convert(motion)).collect();
        let gain = (MATCH_DEVIATION * self.scale).recip();
        for one in matches {
            let miss = (matrices[one.part] * hypothesis.at(&one.nocs) - one.seen) * gain;
            residuals.extend((miss * (one.weight / (1.0 + miss.norm_squared() / 9.0).sqrt().sqrt())).iter());
        }
        for ((link, (point, _)), hinge) in links.iter().zip(&hypothesis.joints).zip(hinges) {
            let miss = hinge.map(|hinge| {
                (hypothesis.at(point) - motions[link.parent].inverse_transform_point(&hinge)).cross(&link.axis)
            });
            residuals.extend((miss.unwrap_or_default() / (HINGE_DEVIATION * self.scale)).iter());
        }
        let faces: Vec<_> = hypothesis.parts(&motions).iter().map(|part| Faces::new(part, &self.viewpoint)).collect();
        let weight = (INDEPENDENT_POINTS / points.len() as f64).sqrt();
        residuals.extend(points.iter().map(|Measured { part, point, on_face }| {
            let miss = faces[*part].distance(point) / DEPTH_DEVIATION;
            let trust = if miss > 0.0 { on_face.max(0.3) } else { *on_face };
            // It levels off, so that contents and clutter do not pull.
            weight * trust * miss / (1.0 + miss * miss / 4.0).sqrt()
        }));
    }

    /// From the `probability` that there is a joint, the voters' own doubts, and what the fit leaves unexplained of the
    /// points and the votes. The weights are a logistic regression on training scenes, with 0.5 for odds of 7 to 1.
    fn confidence(&self, probability: f64, hypothesis: &Hypothesis, parts: &[PartEstimate]) -> f64 {
        let Proposal { links, matches, sureness, .. } = &self.proposal;
        let inside = |one: &&Measured| parts.iter().any(|part| part.solid().distance(&one.point) < EXPLAINED_WITHIN);
        let explained = self.points.iter().filter(inside).count() as f64 / self.points.len().max(1) as f64;
        let motions = hypothesis.motions(links);
        let miss = |one: &Match| (motions[one.part] * hypothesis.at(&one.nocs) - one.seen).norm() / self.scale;
        let mean_miss = matches.iter().map(miss).sum::<f64>() / matches.len() as f64;
        let [probable, sure] = [probability, sureness.iter().copied().fold(1.0, f64::min)]
            .map(|share| ((share + 0.01) / (1.01 - share)).ln());
        let log_odds = 0.72 * probable + 0.39 * sure + 5.13 * explained - 0.52 * mean_miss.max(1e-3).ln() - 10.05;
        1.0 / (1.0 + (-log_odds).exp())
    }
}
