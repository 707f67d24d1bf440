//! What the pose module makes of a staged object, beside the truth. The shape and physics modules learn from it.

use akb_geometry::{Camera, Moments, Random, Solid, seeded};
use akb_objects::{Estimate, Model, Part, PartPhysics};
use akb_perception::{Perceived, PoseEstimator};
use akb_vision::ObjectCloud;
use nalgebra::Isometry3;
use rand::RngExt;

use crate::pose::{closest_truth, of_object};
use crate::scenes::{Scene, Stage, Subject};

/// The share of the training scenes whose object has no joint.
const RIGID_SHARE: f64 = 0.12;

pub struct Observation {
    pub scene: Scene,
    pub clouds: Vec<ObjectCloud>,
    pub perceived: Perceived,
    pub model: Model,
    /// For each of the model's parts, from the `Object` frame to the camera's.
    pub motions: Vec<Isometry3<f64>>,
}

/// Which true parts an estimate's parts stand for.
pub struct Pairing {
    /// Of the equally true descriptions, that which suits the estimate best.
    pub truth: Estimate<Camera>,
    /// For each estimated part, those of `truth` that it holds: its own, then closed ones that were not told from it.
    pub held: Vec<Vec<usize>>,
}

/// A generated object or, now and then, a rigid thing.
pub fn training_subject(seed: u64, index: u64) -> Subject<'static> {
    if seeded(!seed, !index).random_bool(RIGID_SHARE) { Subject::Rigid } else { Subject::Generated }
}

impl Observation {
    /// Of the stage's first object. `None` if nothing is made of it.
    pub fn new((stage, random): (Stage, Random), pose: &PoseEstimator) -> Option<Self> {
        Self::among(stage, random, pose, |_, _| true)
    }

    /// The same, but sooner, since the network does not look at the clouds of other things.
    pub fn for_training((stage, random): (Stage, Random), pose: &PoseEstimator) -> Option<Self> {
        Self::among(stage, random, pose, |scene, cloud| {
            let mut probes = cloud.points.iter().step_by(cloud.points.len() / 24 + 1);
            probes.any(|point| scene.owner_at(&point.cast()).is_some_and(|(owner, _)| owner.object == 0))
        })
    }

    fn among(
        mut stage: Stage,
        mut random: Random,
        pose: &PoseEstimator,
        is_looked_at: impl Fn(&Scene, &ObjectCloud) -> bool,
    ) -> Option<Self> {
        let scene = stage.shoot(false, &mut random)?;
        let clouds = scene.clouds(None);
        let looked_at: Vec<_> = clouds.iter().filter(|cloud| is_looked_at(&scene, cloud)).cloned().collect();
        let perceived = of_object(&pose.estimate(&looked_at), &scene, 0)?.clone();
        let placed = stage.objects.swap_remove(0);
        let to_camera = stage.camera.inverse().isometry * placed.pose;
        let motions = placed.model.part_motions(&placed.openings).iter().map(|motion| to_camera * motion).collect();
        Some(Self { scene, clouds, perceived, model: placed.model, motions })
    }

    /// `None` if an open joint was missed or mistaken, or one was made up.
    pub fn pairing(&self) -> Option<Pairing> {
        let (estimate, truth) = (&self.perceived.estimate, &self.scene.objects[0]);
        let (truth, comparisons) = closest_truth(estimate, &truth.estimate, truth.is_foreign);
        let mut holders = vec![0; truth.parts.len()];
        for (joint, found) in truth.joints.iter().zip(comparisons) {
            holders[joint.child] = match found.filter(|found| found.is_right_type) {
                Some(found) => estimate.joints[found.joint].child,
                None if joint.opening == 0.0 => holders[joint.parent],
                None => return None,
            };
        }
        let held_by = |index| (0..holders.len()).filter(|&part| holders[part] == index).collect();
        let held: Vec<Vec<_>> = (0..estimate.parts.len()).map(held_by).collect();
        held.iter().all(|parts| !parts.is_empty()).then_some(Pairing { truth, held })
    }

    /// The model's parts that an estimated one holds, each with its motion into the camera's frame.
    pub fn parts_in(&self, pairing: &Pairing, index: usize) -> impl Iterator<Item = (&Part, &Isometry3<f64>)> {
        let all = || self.model.parts.iter().zip(&self.motions);
        pairing.held[index]
            .iter()
            .filter_map(move |&held| all().find(|(part, _)| part.name == pairing.truth.parts[held].name))
    }

    /// The whole object, in the camera's frame.
    pub fn solids(&self) -> Vec<Solid> {
        let parts = self.model.parts.iter().zip(&self.motions);
        parts.flat_map(|(part, motion)| part.solids().map(|solid| solid.moved(motion))).collect()
    }

    /// The true physics of an estimated part, along its axes.
    pub fn physics(&self, pairing: &Pairing, index: usize) -> PartPhysics {
        let to_part = self.perceived.estimate.parts[index].pose.inverse();
        let parts = || self.parts_in(pairing, index);
        let whole: Moments = parts().map(|(part, motion)| part.mass_moments().moved(&(to_part * motion))).sum();
        PartPhysics::from_spread(
            whole.volume,
            &whole.spread(),
            parts().next().map_or(0.0, |(own, _)| own.physics.friction),
        )
    }
}
