//! From clouds to objects. A cloud may be a piece of one object or hold several, so some are looked at again.

use std::path::Path;

use akb_learn::CheckpointError;
use akb_vision::ObjectCloud;
use tch::Device;

use super::look::Look;
use super::{Perceived, PoseNetwork};

/// A voter is a stray from this probability on. It is low, because a second look costs only time.
const STRAY: f64 = 0.3;
/// With a greater share of strays, a cloud is a piece of something. With a smaller one than the next, they are noise.
pub const FRAGMENT_SHARE: f64 = 0.6;
const LEAST_STRAYS: f64 = 0.02;
/// With this share of its voters on the background, a cloud is taken apart.
const SHARED_CLOUD: f64 = 0.2;
const MIN_FAINT_CONFIDENCE: f64 = 0.15;
/// Two clouds are one object if it holds this share of the smaller, and keeps this share of their confidence.
const JOINED_SHARE: f64 = 0.5;
const JOINED_CONFIDENCE: f64 = 0.5;
/// The confidence that a piece must gain over the whole, for the cloud to be left in pieces.
const BETTER_APART: f64 = 0.1;
const BETTER_CUT_OUT: f64 = 0.02;
const MAX_PIECES: usize = 4;
/// How often what is left of a cloud may be taken apart again.
const MAX_CUTS: usize = 2;

pub struct PoseEstimator {
    network: PoseNetwork,
    fingerprint: f32,
}

impl PoseEstimator {
    pub fn load(path: &Path, device: Device) -> Result<Self, CheckpointError> {
        Ok(Self::new(PoseNetwork::load(path, device)?))
    }

    pub fn new(network: PoseNetwork) -> Self {
        Self { fingerprint: network.fingerprint(), network }
    }

    /// It tells these weights from others.
    pub fn fingerprint(&self) -> f32 {
        self.fingerprint
    }

    pub fn trained_on(&self) -> &[String] {
        &self.network.trained_on
    }

    /// The most confident come first. Clouds that are nearly empty give nothing, and faint ones only a likely joint.
    pub fn estimate(&self, clouds: &[ObjectCloud]) -> Vec<Perceived> {
        let looks = self.join_fragments(self.look(clouds.to_vec()));
        let mut perceived: Vec<_> = looks.into_iter().flat_map(|look| self.take_apart(look, MAX_CUTS)).collect();
        perceived.retain(|one| one.estimate.confidence >= MIN_FAINT_CONFIDENCE || !one.cloud.is_faint);
        perceived.sort_by(|a, b| b.estimate.confidence.total_cmp(&a.estimate.confidence));
        perceived
    }

    fn look(&self, clouds: Vec<ObjectCloud>) -> Vec<Look> {
        Look::at(clouds, &self.network, self.fingerprint)
    }

    fn look_at(&self, cloud: ObjectCloud) -> Option<Look> {
        self.look(vec![cloud]).pop()
    }

    /// A door behind its cabinet is a cloud of its own, since the hinge is hidden.
    fn join_fragments(&self, mut looks: Vec<Look>) -> Vec<Look> {
        for index in (0..looks.len()).rev() {
            let piece = looks.remove(index);
            let is_fragment =
                !piece.found.estimate.confident && piece.share(|voter| piece.strays[voter] > STRAY) > FRAGMENT_SHARE;
            let neighbor = is_fragment.then(|| piece.found.cloud.neighbor(looks.iter().map(|look| &look.found.cloud)));
            match neighbor.flatten().and_then(|other| Some((other, self.as_one(&piece, &looks[other])?))) {
                Some((other, whole)) => looks[other] = whole,
                None => looks.insert(index, piece),
            }
        }
        looks
    }

    fn as_one(&self, a: &Look, b: &Look) -> Option<Look> {
        let smaller = std::cmp::min_by_key(&a.found.cloud, &b.found.cloud, |cloud| cloud.points.len());
        let whole = self.look_at(a.found.cloud.joined(&b.found.cloud))?;
        let [held, _] = whole.input.divide(smaller, |voter| !whole.is_background[voter]);
        let holds_both = held.points.len() as f64 > JOINED_SHARE * smaller.points.len() as f64;
        (holds_both && whole.confidence() > JOINED_CONFIDENCE * a.confidence().max(b.confidence())).then_some(whole)
    }

    /// The objects in a cloud: by what the network calls strays or background, or else by narrow gaps.
    fn take_apart(&self, whole: Look, cuts: usize) -> Vec<Perceived> {
        let Some(cuts) = cuts.checked_sub(1) else { return vec![whole.found] };
        let strays = whole.share(|voter| whole.strays[voter] > STRAY);
        let has_strays = (LEAST_STRAYS..0.95).contains(&strays);
        if has_strays && !whole.found.estimate.confident {
            let [cut, rest] = whole.input.divide(&whole.found.cloud, |voter| whole.strays[voter] > STRAY);
            if let Some(cut) = self.look_at(cut).filter(|cut| cut.confidence() > whole.confidence() + BETTER_CUT_OUT) {
                return [cut]
                    .into_iter()
                    .chain(self.look_at(rest))
                    .flat_map(|look| self.take_apart(look, cuts))
                    .collect();
            }
        }
        let background = whole.share(|voter| whole.is_background[voter]);
        if background <= if has_strays { LEAST_STRAYS } else { SHARED_CLOUD } {
            return self.split_at_gaps(whole.found);
        }
        let [rest, own] = whole.input.divide(&whole.found.cloud, |voter| whole.is_background[voter]);
        let own = ObjectCloud { is_faint: whole.found.cloud.is_faint, ..own };
        let again = self.look_at(own.clone()).filter(|again| again.confidence() > whole.confidence());
        let mut found = self.split_at_gaps(Perceived { cloud: own, ..again.unwrap_or(whole).found });
        found.extend(self.look_at(rest).into_iter().flat_map(|rest| self.take_apart(rest, cuts)));
        found
    }

    fn split_at_gaps(&self, whole: Perceived) -> Vec<Perceived> {
        let mut pieces = if whole.estimate.confident { Vec::new() } else { whole.cloud.pieces() };
        pieces.truncate(MAX_PIECES);
        let pieces = if pieces.len() > 1 { self.look(pieces) } else { Vec::new() };
        match pieces.iter().any(|piece| piece.confidence() > whole.estimate.confidence + BETTER_APART) {
            true => pieces.into_iter().map(|piece| piece.found).collect(),
            false => vec![whole],
        }
    }
}
