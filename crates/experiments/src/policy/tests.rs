use akb_files::{read_yaml, shipped_model};
use akb_learn::Device;
use akb_manipulation::Policy;
use akb_objects::Split;
use akb_sim::Task;

use super::*;
use crate::supervised::Run;

fn success_rate(policy: &str, task: Task) -> f64 {
    evaluate(&Policy::named(policy).unwrap(), &State::True, task, Split::Train, 100..110).unwrap().success_rate
}

#[test]
fn the_shipped_policy_and_the_script_open_both_kinds_from_true_state() {
    for (policy, task) in ["tqc", "scripted"].into_iter().flat_map(|policy| Task::ALL.map(|task| (policy, task))) {
        assert!(success_rate(policy, task) >= 0.9, "{policy} at {task:?}");
    }
}

#[test]
fn training_resumes_and_its_barely_trained_policy_loads_but_fails() {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::new(folder.path(), Device::Cpu);
    let mut config: PolicyTraining = read_yaml(&shipped_model("policy.yaml")).unwrap();
    (config.steps, config.validation_episodes, config.trainer.warm_up_episodes) = (50, 2, 1);
    config.run(&run).unwrap();
    config.steps = 200;
    let weights = config.run(&run).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("policy.csv")).unwrap().lines().count(), 3);
    assert!(success_rate(weights.to_str().unwrap(), Task::Pulling) < 0.5);
}
