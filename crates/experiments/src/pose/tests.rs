use akb_files::{read_yaml, shipped_model};
use akb_geometry::{Cloud, Support, Transform};
use akb_learn::{Checkpoint, Parameters};
use akb_perception::pose::{Head, Heads, Votes, solve};
use anyhow::{Result, ensure};
use nalgebra::{Isometry3, Vector3};
use tch::Device;

use super::loss::targets;
use super::sample::Sample;
use super::*;
use crate::supervised::{self, Lesson, Run, Task};

fn shipped_config() -> PoseTraining {
    read_yaml(&shipped_model("pose.yaml")).unwrap()
}

/// Without the error of the support plane, which no vote can mend. `None` for an object that looks rigid.
fn levelled(mut sample: Sample) -> Option<Sample> {
    let base = &sample.truth.as_ref()?.parts[0];
    let upright = Isometry3::new(Vector3::z() * base.size.z / 2.0, Vector3::z() * base.pose.rotation.euler_angles().2);
    let (correction, scale) = (upright * base.pose.inverse(), sample.input.scale);
    sample.input.centers.iter_mut().for_each(|center| *center = correction.cast::<f32>() * (*center * scale) / scale);
    sample.truth = sample.truth.map(|truth| truth.transformed(&Transform::new(correction)));
    Some(sample)
}

/// This holds the targets, the mirroring and the solver to one another.
#[test]
fn perfect_votes_give_the_true_object_and_so_do_their_mirror_images() {
    let config = shipped_config().network;
    let heads = Heads::new(&config);
    let samples = (0..250).flat_map(|index| OwnData::default().samples(5, index, &config)).filter_map(levelled);
    let samples: Vec<_> = samples.flat_map(|sample| [sample.clone().mirrored(), sample]).collect();
    let mut categories = std::collections::BTreeSet::new();
    for sample in samples {
        let mut values: Vec<_> =
            targets(&sample, &config).iter().map(|value| if value.is_nan() { 0.0 } else { *value }).collect();
        for vote in values.chunks_mut(heads.width()) {
            let classes = [Head::Label, Head::JointType, Head::Category, Head::Sure]
                .into_iter()
                .flat_map(|head| heads.channels(head));
            classes.for_each(|channel| vote[channel] *= 30.0);
        }
        let truth = sample.truth.as_ref().unwrap();
        let voters = |part: usize| sample.labels.iter().filter(|&&label| label == Some(part as u8)).count();
        // The solver leaves out a second part with fewer, and it is then missing as a carrier too.
        if truth.joints.iter().any(|joint| (1..4).contains(&voters(joint.child))) {
            continue;
        }
        let (found, _) = solve(&Votes::new(&config, &sample.input, &values), &Cloud::<Support>::from_iter([])).unwrap();
        let [found, truth] = [&found, truth].map(|one| one.transformed(&Transform::new(Default::default())));
        for (joint, comparison) in
            truth.joints.iter().zip(compare(&found, &truth, false)).filter(|(joint, _)| voters(joint.child) > 0)
        {
            let errors =
                comparison.filter(|one| one.is_right_type).unwrap_or_else(|| panic!("{truth:?} {found:?}")).errors;
            let is_placed = errors.translation_m < 5e-4 || voters(joint.parent) == 0;
            assert!(errors.axis_deg < 0.1 && errors.rotation_deg < 0.1 && is_placed, "{}: {errors:?}", truth.category);
            assert!(errors.location_m.unwrap_or(0.0) < 5e-4, "{}: {errors:?}", truth.category);
        }
        categories.insert(truth.category);
    }
    assert!(categories.len() >= 15, "{categories:?}");
}

/// Fails at a step, as a training does that is killed there.
struct Interrupted(PoseTask, u64);

impl Task for Interrupted {
    const NAME: &str = PoseTask::NAME;

    fn parameters(&self) -> &Parameters {
        self.0.parameters()
    }

    fn checkpoint(&self) -> Checkpoint {
        self.0.checkpoint()
    }

    fn lesson(&mut self, step: u64) -> Result<Lesson> {
        ensure!(step != self.1, "interrupted");
        self.0.lesson(step)
    }
}

#[test]
fn a_resumed_training_ends_as_an_unbroken_one() {
    supervised::use_one_thread_per_operation();
    let mut config = shipped_config();
    (config.pool, config.schedule.steps, config.schedule.batch) = (32, 4, 20);
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, fails_at| {
        let run = Run { out: folder.path().join(name), device: Device::Cpu, save_every: Default::default() };
        supervised::train(
            &mut Interrupted(PoseTask::new(&config, OwnData::default(), Device::Cpu)?, fails_at),
            &config,
            &config.schedule,
            &run,
        )
    };
    assert!(train("broken", 2).is_err());
    // It would fail again if it began at the start.
    let weights = [train("broken", 0), train("whole", u64::MAX)].map(|path| std::fs::read(path.unwrap()).unwrap());
    assert!(weights[0] == weights[1]);
}
