//! What the votes say of an object, each thing averaged by itself. The solver starts from it.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point3, Rotation3, UnitVector3, Vector2, Vector3};

use super::hypothesis::{Hypothesis, Link};
use super::segments::{Segment, part_box};
use super::{Head, Votes};

/// A part's votes err together, so however many there are, they count as this many.
const INDEPENDENT_MATCHES: f64 = 8.0;
/// Of each part. More would only slow the solver.
const MAX_MATCHES: usize = 32;

/// A point that the network placed on a part, and where on that part.
pub struct Match {
    pub part: usize,
    pub nocs: Point3<f64>,
    pub seen: Point3<f64>,
    pub weight: f64,
}

pub struct Proposal {
    pub links: Vec<Link>,
    pub hypothesis: Hypothesis,
    pub matches: Vec<Match>,
    /// For each link that turns, the voted point of its hinge in the `Support` frame.
    pub hinges: Vec<Option<Point3<f64>>>,
    /// For each link, from 0 to 1: how sure the voters are of its kind and its axis.
    pub sureness: Vec<f64>,
}

impl Proposal {
    /// The first segment is the base.
    pub fn new(votes: &Votes, segments: &[Segment]) -> Self {
        let sure: Vec<_> = (0..votes.centers.len()).map(|center| votes.probability(center, Head::Sure)).collect();
        let on_object = |center: usize| votes.on_object(center).powi(2) * (0.1 + sure[center]);
        let yaw = yaw(votes.mean(Head::Front, on_object), votes.mean(Head::Sides, on_object));
        let on = |part: usize| move |center: usize| segments[part].weights[center].powi(2);
        let mut hypothesis = Hypothesis {
            yaw,
            position: [0.0; 2],
            size: votes.mean::<3>(Head::Size, on_object).map(|logarithm| logarithm.exp() * votes.scale),
            boxes: (0..segments.len()).map(|part| part_box(votes.mean(Head::PartBox, on(part)))).collect(),
            joints: Vec::new(),
        };
        let (mut links, mut hinges, mut sureness) = (Vec::new(), Vec::new(), Vec::new());
        for part in 1..segments.len() {
            // The base votes on the joint too, if there is only one.
            let base_share = if segments.len() == 2 { 0.3 } else { 0.0 };
            let voter = |center: usize| (on(part)(center) + base_share * on(0)(center)) * (0.1 + sure[center]);
            let (kind, probability) = votes.joint_kind(on(part));
            let voted = Rotation3::new(Vector3::z() * -yaw) * votes.mean(Head::Axis, voter);
            let carriers = (1..part).filter(|&other| segments[other].depth + 1 == segments[part].depth);
            let distance =
                |&other: &usize| (hypothesis.boxes[other].center() - hypothesis.boxes[part].center()).norm().to_bits();
            let link = Link { parent: carriers.min_by_key(distance).unwrap_or(0), kind, axis: nearest_axis(voted) };
            let opening = votes.mean::<1>(Head::Opening, voter).x * if kind.turns() { 1.0 } else { votes.scale };
            hypothesis.joints.push((votes.mean::<3>(Head::Hinge, voter).into(), opening));
            hinges.push(kind.turns().then(|| voted_hinge(votes, voter)));
            let is_orphan = link.parent == 0 && segments[part].depth > 1;
            let fits_the_object = if link.axis.dot(&voted.normalize()) > 0.95 && !is_orphan { 1.0 } else { 0.3 };
            sureness.push(probability * fits_the_object * votes.average(on(part), |center| sure[center]));
            links.push(link);
        }
        let matches = matches(votes, segments);
        // From further off, the fit would not get there in time.
        let motions = hypothesis.motions(&links);
        let misses = matches
            .iter()
            .map(|one| (one.seen - motions[one.part] * hypothesis.at(&one.nocs)).xy().push(1.0) * one.weight.powi(2));
        let shift: Vector3<f64> = misses.sum();
        hypothesis.position = (shift.xy() / shift.z.max(1e-9)).into();
        Self { links, hypothesis, matches, hinges, sureness }
    }
}

/// Of the four ways in which the sides can lie, that whose front is nearest to the voted one.
fn yaw(front: Vector2<f64>, sides: Vector2<f64>) -> f64 {
    let (by_front, by_sides) = (front.y.atan2(front.x), sides.y.atan2(sides.x) / 4.0);
    let correction = (by_sides - by_front + FRAC_PI_2 / 2.0).rem_euclid(FRAC_PI_2) - FRAC_PI_2 / 2.0;
    // A network that hedges gives short vectors.
    let [doubt_of_front, doubt_of_sides] = [front, sides].map(|vote| (1.02 - vote.norm()).max(0.02));
    by_front + correction * doubt_of_front / (doubt_of_front + doubt_of_sides / 4.0)
}

/// Made things move along their own edges.
fn nearest_axis(direction: Vector3<f64>) -> UnitVector3<f64> {
    let axis = direction.iamax();
    UnitVector3::new_unchecked(Vector3::ith(axis, direction[axis].signum()))
}

fn voted_hinge(votes: &Votes, voter: impl Fn(usize) -> f64) -> Point3<f64> {
    let heat = |center| votes.of::<1>(center, Head::Heatmap).x.clamp(0.05, 1.0);
    let target = |center: usize| votes.centers[center].coords + votes.of(center, Head::Offset) * votes.scale;
    votes.average(|center| voter(center) * heat(center).powi(2), target).into()
}

fn matches(votes: &Votes, segments: &[Segment]) -> Vec<Match> {
    let mut matches = Vec::new();
    for (part, Segment { depth, weights }) in segments.iter().enumerate() {
        let centers: Vec<_> = (0..weights.len()).filter(|&center| weights[center] > 0.4).take(MAX_MATCHES).collect();
        let share = (INDEPENDENT_MATCHES / centers.len() as f64).min(1.0).sqrt();
        matches.extend(centers.into_iter().map(|center| Match {
            part,
            nocs: votes.vector::<3>(center, votes.heads.nocs(*depth)).into(),
            seen: votes.centers[center],
            weight: share * weights[center],
        }));
    }
    matches
}
