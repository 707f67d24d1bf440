//! On a full table the network cannot see every cloud in every frame, so those that stay as they are take turns.

use akb_vision::ObjectCloud;

use super::place::Place;
use crate::Perceived;

/// How many of the unchanged clouds are looked at in each frame.
const TURNS: usize = 2;

/// An object as the network saw it, now or a few frames ago.
pub struct Sighting {
    pub object: Perceived,
    /// If it was not now: the cloud that it is in now.
    pub unchanged: Option<ObjectCloud>,
}

/// The clouds of the last frame, each with what it held at its last turn. That longest ago comes first.
#[derive(Default)]
pub struct Turns(Vec<(Place, Vec<Perceived>)>);

impl Turns {
    pub fn next(
        &mut self,
        mut clouds: Vec<ObjectCloud>,
        estimate: impl FnOnce(&[ObjectCloud]) -> Vec<Perceived>,
    ) -> Vec<Sighting> {
        let mut places: Vec<_> = clouds.iter().map(Place::of).collect();
        let mut waiting = Vec::new();
        for (place, objects) in std::mem::take(&mut self.0) {
            if let Some(index) = places.iter().position(|now| place.is_unchanged(now)) {
                places.remove(index);
                waiting.push((place, objects, clouds.remove(index)));
            }
        }
        clouds.extend(waiting.drain(..TURNS.min(waiting.len())).map(|(.., cloud)| cloud));

        let mut sightings = Vec::new();
        for (place, objects, cloud) in waiting {
            sightings
                .extend(objects.iter().map(|one| Sighting { object: one.clone(), unchanged: Some(cloud.clone()) }));
            self.0.push((place, objects));
        }
        let perceived = estimate(&clouds);
        for cloud in &clouds {
            // An object's points keep their order, so its ends tell which clouds it came from.
            let ends_in = |one: &Perceived| {
                [one.cloud.points.first(), one.cloud.points.last()]
                    .map(|end| end.is_some_and(|end| cloud.points.contains(end)))
            };
            let own: Vec<_> = perceived.iter().filter(|one| ends_in(one).contains(&true)).cloned().collect();
            // Clouds that make one object must be looked at together.
            if own.iter().all(|one| ends_in(one) == [true; 2]) {
                self.0.push((Place::of(cloud), own));
            }
        }
        sightings.extend(perceived.into_iter().map(|object| Sighting { object, unchanged: None }));
        sightings
    }
}

#[cfg(test)]
mod tests {
    use akb_geometry::Plane;
    use akb_objects::Estimate;
    use akb_vision::PixelBox;
    use nalgebra::{Point3, Vector3};

    use super::*;

    fn stick(x: f32) -> ObjectCloud {
        let points = (0..20).map(|step| Point3::new(x, 0.005 * step as f32, 1.0)).collect();
        let support = Plane::new(Vector3::y_axis(), Point3::origin());
        ObjectCloud { points, support, bbox: PixelBox([0; 4]), is_faint: false }
    }

    fn perceived(cloud: ObjectCloud) -> Perceived {
        let (category, parts, joints, frame) = Default::default();
        let estimate = Estimate { category, confidence: 0.0, confident: false, parts, joints, frame };
        Perceived { cloud, estimate, features: Vec::new() }
    }

    /// Where the clouds are that were looked at, and how many objects came of the frame. Those past 9 are one.
    fn frame(turns: &mut Turns, places: &[f32]) -> (Vec<f32>, usize) {
        let mut looked_at = Vec::new();
        let sightings = turns.next(places.iter().copied().map(stick).collect(), |clouds| {
            looked_at.extend(clouds.iter().map(|cloud| cloud.points[0].x));
            let (pieces, whole): (Vec<_>, Vec<_>) = clouds.iter().cloned().partition(|cloud| cloud.points[0].x > 9.0);
            whole.into_iter().chain(pieces.into_iter().reduce(|a, b| a.joined(&b))).map(perceived).collect()
        });
        (looked_at, sightings.len())
    }

    #[test]
    fn still_clouds_take_turns_and_one_that_moves_or_is_a_piece_is_always_looked_at() {
        let (turns, all) = (&mut Turns::default(), [1.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!(frame(turns, &all), (all.into(), 5));
        assert_eq!(frame(turns, &all), (vec![1.0, 2.0], 5));
        assert_eq!(frame(turns, &[1.01, 2.0, 3.0, 4.0, 5.0]), (vec![1.01, 3.0, 4.0], 5));
        let with_pieces = [2.0, 3.0, 5.0, 10.0, 11.0];
        assert_eq!(frame(turns, &with_pieces), (vec![10.0, 11.0, 5.0, 2.0], 4));
        assert_eq!(frame(turns, &with_pieces), (vec![10.0, 11.0, 3.0, 5.0], 4));
    }
}
