//! Fits one articulated object to the votes and to the measured points, under its joints' constraints.

use std::marker::PhantomData;

use akb_geometry::minimize;
use akb_geometry::{Bounds, Cloud, Support};
use akb_objects::{Estimate, PartEstimate};
use nalgebra::{DVector, Point3, Rotation3, UnitVector3, Vector2, Vector3};

use super::hypothesis::{Hypothesis, Link};
use super::{Head, Votes};

const FITTED_POINTS: usize = 192;
/// Seen from inside, a part's face lies this many metres within its box.
const WALL: f64 = 0.003;
/// A point further than this from its part's box, in metres, is not explained by it.
const EXPLAINED_WITHIN: f64 = 0.008;
const MIN_CONFIDENCE: f64 = 0.5;

// How far each kind of evidence is trusted, as standard deviations. Lengths are in units of the cloud's scale.
const MATCH_DEVIATION: f64 = 0.03;
const HINGE_DEVIATION: f64 = 0.015;
const YAW_DEVIATION: f64 = 0.1;
const LOG_SIZE_DEVIATION: f64 = 0.04;
const PART_BOX_DEVIATION: f64 = 0.02;
const TURN_DEVIATION: f64 = 0.08;
const TRAVEL_DEVIATION: f64 = 0.027;
/// In metres.
const DEPTH_DEVIATION: f64 = 0.004;
/// A part's votes err together, so however many there are, they count as this many.
const INDEPENDENT_MATCHES: f64 = 8.0;
const INDEPENDENT_POINTS: f64 = 250.0;

/// A point that the network placed on a part, and where on that part.
struct Match {
    /// Among the hypothesis's parts.
    part: usize,
    nocs: Point3<f64>,
    seen: Point3<f64>,
    weight: f64,
}

struct Problem {
    links: Vec<Link>,
    /// What the votes say, each averaged by itself.
    prior: Hypothesis,
    /// How far each value of the prior is trusted.
    deviations: DVector<f64>,
    matches: Vec<Match>,
    /// For each link that turns, the voted point of its hinge.
    hinges: Vec<Option<Point3<f64>>>,
    /// Measured points, with their parts.
    points: Vec<(usize, Point3<f64>)>,
    viewpoint: Point3<f64>,
    scale: f64,
}

/// `None` if the votes are for a rigid object.
pub fn solve(votes: &Votes, cloud: &Cloud<Support>) -> Option<Estimate<Support>> {
    let (category, probability) = votes.category()?;
    let (problem, category) = (Problem::new(votes, cloud)?, &votes.config.categories[category]);
    let unpack = |state: &DVector<f64>| Hypothesis::unpack(state, problem.links.len());
    let prior = problem.prior.pack();
    let fit = |start, iterations, points| {
        minimize(start, iterations, |state, residuals| {
            residuals.extend(
                state
                    .iter()
                    .zip(&prior)
                    .zip(&problem.deviations)
                    .map(|((value, prior), deviation)| (value - prior) / deviation),
            );
            problem.residuals(&unpack(state), points, residuals);
        })
    };
    // The measured points only pull a face that is already near them, so the votes go first.
    let best = unpack(&fit(fit(prior.clone(), 3, &[]), 6, &problem.points));

    let motions = best.motions(&problem.links);
    let mut parts = best.parts(&motions);
    for (index, part) in parts.iter_mut().enumerate() {
        part.name = match index {
            0 => "base".into(),
            1 => category.part.clone(),
            _ => format!("{}_{index}", category.part),
        };
    }
    let confidence = probability * problem.agreement(&best, &parts);
    let joints = best.joints(&problem.links, &motions[0]);
    let (category, confident) = (category.name.clone(), confidence >= MIN_CONFIDENCE);
    confidence.is_finite().then_some(Estimate { category, confidence, confident, parts, joints, frame: PhantomData })
}

impl Problem {
    fn new(votes: &Votes, cloud: &Cloud<Support>) -> Option<Self> {
        let on_object = |center| votes.on_object(center).powi(2);
        let front: Vector2<f64> = votes.mean(Head::Front, on_object);
        let yaw = front.y.atan2(front.x);
        let unturn = Rotation3::new(Vector3::z() * -yaw);
        let links: Vec<_> = (votes.moving_parts().into_iter())
            .map(|(part, kind)| Link {
                part,
                kind,
                axis: nearest_axis(unturn * votes.mean(Head::Axis, voters(votes, part))),
            })
            .collect();
        if links.is_empty() {
            return None;
        }
        let labels: Vec<_> = std::iter::once(0).chain(links.iter().map(|link| link.part)).collect();
        let part_box = |&label: &usize| {
            let ends = votes.mean::<6>(Head::PartBox, |center| votes.on_part(center, label).powi(4));
            Bounds::new([ends[0], ends[1], ends[2]], [ends[3], ends[4], ends[5]])
        };
        let opening = |link: &Link| {
            votes.mean::<1>(Head::Opening, voters(votes, link.part)).x
                * if link.kind.turns() { 1.0 } else { votes.scale }
        };
        let mut prior = Hypothesis {
            yaw,
            position: [0.0; 2],
            size: votes.mean::<3>(Head::Size, on_object).map(|logarithm| logarithm.exp() * votes.scale),
            boxes: labels.iter().map(part_box).collect(),
            joints: links.iter().map(|link| (Point3::origin(), opening(link))).collect(),
        };
        let hinges: Vec<_> =
            links.iter().map(|link| link.kind.turns().then(|| voted_hinge(votes, link.part))).collect();
        let matches = matches(votes, &labels);
        place(&mut prior, &links, &matches, &hinges);
        let deviations = deviations(&prior, &links, votes.scale);

        let sampled = cloud.iter().step_by(cloud.len().div_ceil(FITTED_POINTS).max(1)).map(|point| point.cast());
        let part_of = |point| labels.iter().position(|&label| Some(label) == votes.part_near(&point));
        let points = sampled.filter_map(|point| Some((part_of(point)?, point))).collect();
        let (viewpoint, scale) = (votes.viewpoint, votes.scale);
        Some(Self { matches, links, prior, deviations, hinges, points, viewpoint, scale })
    }

    /// In standard deviations.
    fn residuals(&self, hypothesis: &Hypothesis, points: &[(usize, Point3<f64>)], residuals: &mut Vec<f64>) {
        let motions = hypothesis.motions(&self.links);
        let gain = (MATCH_DEVIATION * self.scale).recip();
        for one in &self.matches {
            let miss = (motions[one.part] * hypothesis.at(&one.nocs) - one.seen) * gain;
            residuals.extend((miss * one.weight / (1.0 + miss.norm_squared() / 9.0).sqrt().sqrt()).iter());
        }
        for ((link, (point, _)), hinge) in self.links.iter().zip(&hypothesis.joints).zip(&self.hinges) {
            let miss = hinge
                .map(|hinge| (hypothesis.at(point) - motions[0].inverse_transform_point(&hinge)).cross(&link.axis));
            residuals.extend((miss.unwrap_or_default() / (HINGE_DEVIATION * self.scale)).iter());
        }
        let faces: Vec<_> = hypothesis.parts(&motions).iter().map(|part| Faces::new(part, &self.viewpoint)).collect();
        let weight = (INDEPENDENT_POINTS / points.len() as f64).sqrt();
        residuals.extend(points.iter().map(|(part, point)| {
            // It levels off, so that contents and clutter do not pull.
            let miss = faces[*part].distance(point) / DEPTH_DEVIATION;
            weight * miss / (1.0 + miss * miss / 4.0).sqrt()
        }));
    }

    /// From 0 to 1: how well the fitted object explains the measured points and the votes.
    fn agreement(&self, hypothesis: &Hypothesis, parts: &[PartEstimate]) -> f64 {
        let inside = |(_, point): &&(usize, Point3<f64>)| {
            parts.iter().any(|part| part.solid().distance(point) < EXPLAINED_WITHIN)
        };
        let explained = self.points.iter().filter(inside).count() as f64 / self.points.len().max(1) as f64;
        let motions = hypothesis.motions(&self.links);
        let miss = |one: &Match| (motions[one.part] * hypothesis.at(&one.nocs) - one.seen).norm() / self.scale;
        let mean_miss = self.matches.iter().map(miss).sum::<f64>() / self.matches.len() as f64;
        explained.powi(2) / (1.0 + (mean_miss / 0.07).powi(4))
    }
}

/// The weights of the votes on a part's joint. The base votes on the first.
fn voters(votes: &Votes, part: usize) -> impl Fn(usize) -> f64 {
    move |center| (votes.on_part(center, part) + if part == 1 { votes.on_part(center, 0) } else { 0.0 }).powi(2)
}

/// Made things move along their own edges.
fn nearest_axis(direction: Vector3<f64>) -> UnitVector3<f64> {
    let axis = direction.iamax();
    UnitVector3::new_unchecked(Vector3::ith(axis, direction[axis].signum()))
}

fn voted_hinge(votes: &Votes, part: usize) -> Point3<f64> {
    let heat = |center| votes.vector::<1>(center, votes.heads.channels(Head::Heatmap)).x.clamp(0.05, 1.0);
    let target = |center: usize| {
        votes.centers[center].coords + votes.vector(center, votes.heads.channels(Head::Offset)) * votes.scale
    };
    votes.average(|center| voters(votes, part)(center) * heat(center).powi(2), target).into()
}

fn matches(votes: &Votes, labels: &[usize]) -> Vec<Match> {
    let mut matches = Vec::new();
    for (part, &label) in labels.iter().enumerate() {
        let centers: Vec<_> = (0..votes.centers.len()).filter(|&center| votes.on_part(center, label) > 0.5).collect();
        let share = (INDEPENDENT_MATCHES / centers.len() as f64).min(1.0).sqrt();
        matches.extend(centers.into_iter().map(|center| Match {
            part,
            nocs: votes.vector::<3>(center, votes.heads.nocs(label)).into(),
            seen: votes.centers[center],
            weight: share * votes.on_part(center, label),
        }));
    }
    matches
}

/// Moves the base to its matches, and each hinge to its votes. From further off, the fit would not get there in time.
fn place(hypothesis: &mut Hypothesis, links: &[Link], matches: &[Match], hinges: &[Option<Point3<f64>>]) {
    let (turn, on_base) = (hypothesis.motions(links)[0], matches.iter().filter(|one| one.part == 0));
    let shift: Vector3<f64> = on_base.clone().map(|one| one.seen - turn * hypothesis.at(&one.nocs)).sum();
    hypothesis.position = (shift.xy() / on_base.count().max(1) as f64).into();
    let (base, size) = (hypothesis.motions(links)[0], hypothesis.size);
    for ((point, _), hinge) in hypothesis.joints.iter_mut().zip(hinges) {
        let Some(hinge) = hinge else { continue };
        *point = (base.inverse_transform_point(hinge).coords.component_div(&size) - Vector3::z() / 2.0).into();
    }
}

/// Laid out like a packed hypothesis. Positions have no prior.
fn deviations(prior: &Hypothesis, links: &[Link], scale: f64) -> DVector<f64> {
    let opening = |link: &Link| if link.kind.turns() { TURN_DEVIATION } else { TRAVEL_DEVIATION * scale };
    let loose = Hypothesis {
        yaw: YAW_DEVIATION,
        position: [1e3; 2],
        size: Vector3::repeat(LOG_SIZE_DEVIATION.exp()),
        boxes: vec![Bounds::new([PART_BOX_DEVIATION; 3], [PART_BOX_DEVIATION; 3]); prior.boxes.len()],
        joints: links.iter().map(|link| ([1e3; 3].into(), opening(link))).collect(),
    };
    loose.pack()
}

/// A part's box, as the camera sees it.
struct Faces {
    to_part: nalgebra::IsometryMatrix3<f64>,
    half: Vector3<f64>,
    viewpoint: Point3<f64>,
}

impl Faces {
    fn new(part: &PartEstimate, viewpoint: &Point3<f64>) -> Self {
        let to_part = nalgebra::convert(part.pose.inverse());
        Self { to_part, half: part.size / 2.0, viewpoint: part.pose.inverse_transform_point(viewpoint) }
    }

    /// Signed, from the nearest face.
    #[inline]
    fn distance(&self, point: &Point3<f64>) -> f64 {
        let local = self.to_part * point;
        let beyond = |axis: usize| {
            let is_seen_from_inside = self.viewpoint[axis] * local[axis].signum() < self.half[axis];
            local[axis].abs() - self.half[axis] + if is_seen_from_inside { WALL.min(self.half[axis]) } else { 0.0 }
        };
        beyond(0).max(beyond(1)).max(beyond(2))
    }
}
