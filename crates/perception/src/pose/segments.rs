//! Groups the voters into parts. Those on one moving part agree on where it lies when closed, and on its axis.

use akb_geometry::Bounds;
use nalgebra::{Vector3, Vector6};

use super::{Head, Votes};

/// In NOCS. Thinner boxes are thickened to it, or the votes on a lid would hardly overlap.
const LEAST_THICKNESS: f64 = 0.25;
const SAME_PART: f64 = 0.25;
/// Of all voters. A second moving part needs more, since the first may be split by mistake.
const LEAST_SHARES: [f64; 2] = [0.015, 0.03];

/// The voters on one part.
pub struct Segment {
    /// How many joints it is from the base.
    pub depth: usize,
    /// For each voter, from 0 to 1.
    pub weights: Vec<f64>,
}

struct Claim {
    center: usize,
    depth: usize,
    place: Bounds,
    axis: Vector3<f64>,
}

/// The base, then at most `most` moving parts: those on the base first.
pub fn segments(votes: &Votes, most: usize) -> Vec<Segment> {
    let all = 0..votes.centers.len();
    let claim = |center| Some(Claim::new(votes, center, votes.depth(center).filter(|&depth| depth > 0)?));
    // A few hundred voters decide as well as thousands do.
    let claims: Vec<_> = all.clone().filter_map(claim).collect();
    let mut free: Vec<_> = claims.iter().take(200).collect();
    let (mut leaders, scale) = (Vec::<&Claim>::new(), claims.len() as f64 / free.len().max(1) as f64);
    while leaders.len() < most {
        let support = |claim: &Claim| free.iter().map(|other| claim.likeness(other)).sum::<f64>();
        let Some(&leader) = free.iter().max_by_key(|claim| support(claim).to_bits()) else { break };
        let members = free.extract_if(.., |claim| leader.likeness(claim) > SAME_PART).count();
        if members as f64 * scale < LEAST_SHARES[leaders.len().min(1)] * all.len() as f64 {
            break;
        }
        leaders.push(leader);
    }
    leaders.sort_by_key(|leader| leader.depth);

    let base = Segment {
        depth: 0,
        weights: all
            .clone()
            .map(|center| if votes.depth(center) == Some(0) { votes.at_depth(center, 0) } else { 0.0 })
            .collect(),
    };
    let mut moving: Vec<_> =
        leaders.iter().map(|leader| Segment { depth: leader.depth, weights: vec![0.0; all.len()] }).collect();
    for claim in &claims {
        let likest = leaders.iter().map(|leader| leader.likeness(claim)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, likeness)) = likest.filter(|(_, likeness)| *likeness > SAME_PART / 2.0) {
            moving[index].weights[claim.center] = votes.at_depth(claim.center, claim.depth) * (2.0 * likeness).min(1.0);
        }
    }
    std::iter::once(base).chain(moving).collect()
}

pub fn part_box(ends: Vector6<f64>) -> Bounds {
    Bounds::new(ends.xyz(), [ends[3], ends[4], ends[5]])
}

impl Claim {
    fn new(votes: &Votes, center: usize, depth: usize) -> Self {
        let voted = part_box(votes.of(center, Head::PartBox));
        let half = voted.size().map(|side| side.max(LEAST_THICKNESS) / 2.0);
        Self {
            center,
            depth,
            place: Bounds::new(voted.center() - half, voted.center() + half),
            axis: votes.of(center, Head::Axis),
        }
    }

    /// From 0 to 1.
    fn likeness(&self, other: &Self) -> f64 {
        if self.depth != other.depth || self.axis.dot(&other.axis) <= 0.5 * self.axis.norm() * other.axis.norm() {
            return 0.0;
        }
        let shared = (self.place.max.inf(&other.place.max) - self.place.min.sup(&other.place.min))
            .map(|side| side.max(0.0))
            .product();
        shared / (self.place.size().product() + other.place.size().product() - shared)
    }
}
