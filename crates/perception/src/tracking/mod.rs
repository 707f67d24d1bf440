//! From each frame's estimates to objects that keep their identity, and are known the better the longer they are seen.

mod body;
mod hinge;
mod openings;
mod place;
mod smoother;
mod track;
mod turns;

use akb_vision::ObjectCloud;

use self::place::Place;
use self::track::Track;
use self::turns::Turns;
use crate::{Perceived, PoseEstimator};

/// An object that has not been seen for this long is forgotten.
const MEMORY_S: f64 = 10.0;
/// After a longer pause in the frames, every cloud is looked at.
const MAX_PAUSE_S: f64 = 0.2;
const MAX_TRACKS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Tracked {
    /// From 1 up. It is never given to another object.
    pub id: u32,
    pub object: Perceived,
}

#[derive(Default)]
pub struct Tracker {
    /// Each with its id, and when it was last seen.
    tracks: Vec<(u32, f64, Track)>,
    last_id: u32,
    turns: Turns,
    last_s: f64,
}

impl Tracker {
    /// The objects that this frame shows, the most confident first. One that is hidden is left out, and never guessed.
    pub fn update(&mut self, time_s: f64, clouds: Vec<ObjectCloud>, estimator: &PoseEstimator) -> Vec<Tracked> {
        if !(0.0..MAX_PAUSE_S).contains(&(time_s - std::mem::replace(&mut self.last_s, time_s))) {
            self.turns = Turns::default();
        }
        let sightings = self.turns.next(clouds, |clouds| estimator.estimate(clouds));
        let places: Vec<_> = sightings.iter().map(|one| Place::of(&one.object.cloud)).collect();
        // After a jump back in time, as when a recording loops, nothing that was known holds.
        self.tracks.retain(|(_, seen_s, _)| (0.0..MEMORY_S).contains(&(time_s - seen_s)));
        self.tracks.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.tracks.truncate(MAX_TRACKS);

        let pairs = self.tracks.iter().enumerate().flat_map(|(track, (.., known))| {
            places
                .iter()
                .enumerate()
                .filter_map(move |(object, place)| Some((known.place.distance(place)?, track, object)))
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut owners = vec![None; places.len()];
        for (_, track, object) in pairs {
            if owners[object].is_none() && !owners.contains(&Some(track)) {
                owners[object] = Some(track);
            }
        }

        let (known, new): (Vec<_>, Vec<_>) =
            sightings.into_iter().zip(places).zip(owners).partition(|(_, owner)| owner.is_some());
        let mut seen: Vec<Tracked> = Vec::new();
        for ((sighting, place), owner) in known.into_iter().chain(new) {
            // A hand in front of an object cuts its cloud in two.
            if owner.is_none()
                && seen.iter().any(|other| {
                    other.object.estimate.confident
                        && track::explained(&other.object.estimate, &sighting.object.cloud) > 0.8
                })
            {
                continue;
            }
            let index = owner.unwrap_or_else(|| {
                self.last_id += 1;
                self.tracks.push((self.last_id, time_s, Track::default()));
                self.tracks.len() - 1
            });
            let (id, seen_s, track) = &mut self.tracks[index];
            (*seen_s, track.place) = (time_s, place);
            seen.push(Tracked { id: *id, object: track.update(sighting) });
        }
        seen.sort_by(|a, b| b.object.estimate.confidence.total_cmp(&a.object.estimate.confidence));
        seen
    }
}
