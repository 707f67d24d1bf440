//! From each frame's estimates to objects that keep their identity, and are known the better the longer they are seen.

mod body;
mod hinge;
mod openings;
mod smoother;
mod track;

use self::track::Track;
use crate::Perceived;

/// An object that has not been seen for this long is forgotten.
const MEMORY_S: f64 = 10.0;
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
}

impl Tracker {
    /// The objects that this frame shows, the most confident first. One that is hidden is left out, and never guessed.
    pub fn update(&mut self, time_s: f64, perceived: Vec<Perceived>) -> Vec<Tracked> {
        // After a jump back in time, as when a recording loops, nothing that was known holds.
        self.tracks.retain(|(_, seen_s, _)| (0.0..MEMORY_S).contains(&(time_s - seen_s)));
        self.tracks.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.tracks.truncate(MAX_TRACKS);

        let pairs = self.tracks.iter().enumerate().flat_map(|(track, (.., known))| {
            perceived.iter().enumerate().filter_map(move |(object, one)| Some((known.distance(one)?, track, object)))
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut owners = vec![None; perceived.len()];
        for (_, track, object) in pairs {
            if owners[object].is_none() && !owners.contains(&Some(track)) {
                owners[object] = Some(track);
            }
        }

        let (known, new): (Vec<_>, Vec<_>) = perceived.into_iter().zip(owners).partition(|(_, owner)| owner.is_some());
        let mut seen: Vec<Tracked> = Vec::new();
        for (object, owner) in known.into_iter().chain(new) {
            // A hand in front of an object cuts its cloud in two.
            if owner.is_none()
                && seen.iter().any(|other| {
                    other.object.estimate.confident && track::explained(&other.object.estimate, &object.cloud) > 0.8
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
            *seen_s = time_s;
            seen.push(Tracked { id: *id, object: track.update(object) });
        }
        seen.sort_by(|a, b| b.object.estimate.confidence.total_cmp(&a.object.estimate.confidence));
        seen
    }
}
