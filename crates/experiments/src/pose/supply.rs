//! What the pose network is trained on.

use akb_geometry::seeded;
use akb_objects::{Model, Split};
use akb_perception::pose::NetworkConfig;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::sample::Sample;
use crate::scenes::{Scene, Stage, Subject};

/// The share of all scenes that are users' frames.
const OWN_FRAMES: f64 = 0.1;

/// What users add to the generated objects.
#[derive(Default)]
pub struct OwnData {
    pub objects: Vec<Model>,
    pub frames: Vec<Scene>,
}

impl OwnData {
    /// The samples of one training scene.
    pub fn samples(&self, seed: u64, index: u64, config: &NetworkConfig) -> Vec<Sample> {
        let choice = &mut seeded(!seed, index);
        if let Some(frame) = self.frames.choose(choice).filter(|_| choice.random_bool(OWN_FRAMES)) {
            return Sample::of_scene(frame, config, choice);
        }
        let subject = Subject::own_or(&self.objects, Subject::Generated, choice);
        let (stage, mut random) = Stage::draw(subject, Split::Train, seed, index);
        stage.shoot(false, &mut random).map(|scene| Sample::of_scene(&scene, config, choice)).unwrap_or_default()
    }
}
