//! Training samples, rendered on other threads while the network learns.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use akb_geometry::seeded;
use akb_objects::{Model, Split};
use akb_perception::pose::NetworkConfig;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::sample::Sample;
use crate::scenes::{Scene, Stage, Subject};

/// The shares of all scenes that show users' objects, and that are users' frames.
const OWN_OBJECTS: f64 = 0.4;
const OWN_FRAMES: f64 = 0.1;
const SCENES_AHEAD: usize = 256;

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
        let subject = self
            .objects
            .choose(choice)
            .filter(|_| choice.random_bool(OWN_OBJECTS))
            .map_or(Subject::Generated, Subject::Own);
        let (stage, mut random) = Stage::draw(subject, Split::Train, seed, index);
        stage.shoot(false, &mut random).map(|scene| Sample::of_scene(&scene, config, choice)).unwrap_or_default()
    }

    /// Those of all scenes from `first` on, in order. The threads end when it is dropped.
    pub fn supply(
        self: &Arc<Self>,
        seed: u64,
        first: u64,
        config: &NetworkConfig,
    ) -> impl Iterator<Item = Vec<Sample>> + use<> {
        let threads = (rayon::current_num_threads() / 2).max(1);
        let start = |thread: usize| {
            let ((sender, receiver), data, config) = (sync_channel(SCENES_AHEAD), self.clone(), config.clone());
            std::thread::spawn(move || {
                (first + thread as u64..)
                    .step_by(threads)
                    .try_for_each(|index| sender.send(data.samples(seed, index, &config)))
            });
            receiver
        };
        let receivers: Vec<Receiver<_>> = (0..threads).map(start).collect();
        (0..threads).cycle().map_while(move |thread| receivers[thread].recv().ok())
    }
}
