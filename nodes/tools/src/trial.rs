//! One goal, with all that is stored of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use akb_node::tf::BASE_FRAME;
use akb_node::{Interrupt, Node, topics};
use akb_trials::{Condition, ForceSample, LiftCurve, Log, Outcome, Trial};
use anyhow::Result;
use futures::StreamExt;
use r2r::akbnet_msgs::action::Manipulate::{self, Goal};
use r2r::akbnet_msgs::msg::ArmState;
use r2r::diagnostic_msgs::msg::DiagnosticArray;
use serde_json::json;

use crate::commander::Commander;
use crate::record;

/// The facts on `/diagnostics` that say what a trial ran on.
const FACTS: [&str; 6] = ["version", "model", "calibration", "protocol", "camera", "scene"];
/// For the recorder to find the publishers, and for each node to state its facts once.
const LEAD_IN: Duration = Duration::from_millis(1200);

pub struct Runner<'a> {
    pub node: &'a Node,
    pub commander: Commander,
    pub log: Log,
    /// But for its policy.
    pub goal: Goal,
}

impl Runner<'_> {
    /// Whatever becomes of the goal is logged. An error means that the log cannot be written.
    pub async fn run(&mut self, round: Option<u32>, condition: Condition, interrupt: &mut Interrupt) -> Result<Trial> {
        let policy = match &*condition.policy {
            "" | "tqc" | "sac" | "scripted" => condition.policy.clone(),
            file => for_the_node(file.as_ref())?,
        };
        let goal = Goal { policy, ..self.goal.clone() };
        let mut trial = self.log.begin(round, condition)?;
        let folder = self.log.folder_of(&trial);
        let recorder = record::start(self.node, &folder.join("recording.mcap"), record::SPARSE)?;

        let (phase, mut forces) = (RefCell::new(String::new()), Vec::new());
        let mut states = self.node.subscribe(&topics::ARM_STATE)?;
        let mut diagnostics = self.node.subscribe(&topics::DIAGNOSTICS)?;
        let mut pursuit = Box::pin(async {
            interrupt.or(tokio::time::sleep(LEAD_IN)).await?;
            Some(self.commander.pursue(goal, interrupt, &phase).await)
        });
        let ending = loop {
            tokio::select! {
                ending = &mut pursuit => break ending,
                Some(state) = states.next() => forces.extend(force_sample(&state, &phase.borrow())),
                Some(message) = diagnostics.next() => note_facts(&message, &mut trial.software),
            }
        };

        drop(pursuit);
        let start_s = forces.first().map_or(0.0, |first| first.time_s);
        forces.iter_mut().for_each(|sample| sample.time_s -= start_s);
        trial.asked_opening = (!self.goal.unit.is_empty()).then_some(self.goal.opening);
        trial.seconds = forces.last().map(|last| last.time_s);
        trial.peak_force_n = ForceSample::tared(&forces).map(|(_, force_n)| force_n).reduce(f64::max);
        self.log.save_forces(&trial, &forces)?;
        match ending {
            Some(Ok(result)) => {
                let estimate = json!({ "version": 1, "frame": BASE_FRAME, "object": result.target, "physics": result.target_physics });
                akb_files::write_atomically(&folder.join("estimate.json"), serde_json::to_string_pretty(&estimate)?)?;
                trial.software.insert("policy".into(), result.policy);
                (trial.outcome, trial.code, trial.message) = (outcome(result.code), result.code_name, result.message);
                (trial.opening, trial.attempts) = ((result.attempts > 0).then_some(result.opening), result.attempts);
            }
            Some(Err(error)) => (trial.code, trial.message) = ("NO_RESULT".into(), format!("{error:#}")),
            None => {}
        }
        self.log.save(&trial)?;
        recorder.finish().await?;
        if let Ok(curve) = LiftCurve::new(&forces) {
            let series = vec![curve.series("recorded"), curve.noise_band()];
            let title = format!("Trial {}: {:.2} N", trial.number, curve.weight_n);
            akb_report::plot_panels(&folder.join("lift.png"), &[LiftCurve::panel(&title, series)], 1)?;
        }
        Ok(trial)
    }
}

/// The node has another working directory.
pub fn for_the_node(file: &Path) -> Result<String> {
    Ok(std::path::absolute(file)?.display().to_string())
}

fn outcome(code: u8) -> Outcome {
    const REFUSALS: std::ops::Range<u8> = Manipulate::Result::BUSY as u8..Manipulate::Result::NO_ARM as u8;
    match code {
        _ if code == Manipulate::Result::SUCCEEDED as u8 => Outcome::Succeeded,
        _ if code == Manipulate::Result::DRY_RUN as u8 => Outcome::DryRun,
        _ if REFUSALS.contains(&code) => Outcome::Refused,
        _ => Outcome::Aborted,
    }
}

/// `None` until the goal has begun.
fn force_sample(state: &ArmState, phase: &str) -> Option<ForceSample> {
    let (force, torque) = (&state.wrench.force, &state.wrench.torque);
    (!phase.is_empty()).then(|| ForceSample {
        time_s: state.controller_time,
        phase: phase.into(),
        fx_n: force.x,
        fy_n: force.y,
        fz_n: force.z,
        tx_nm: torque.x,
        ty_nm: torque.y,
        tz_nm: torque.z,
        gripper_width_m: state.gripper_width,
    })
}

fn note_facts(message: &DiagnosticArray, software: &mut BTreeMap<String, String>) {
    for status in &message.status {
        let Some(node) = status.name.strip_prefix("/akb/") else { continue };
        let facts = status.values.iter().filter(|entry| FACTS.contains(&&*entry.key));
        software.extend(facts.map(|fact| (format!("{node}.{}", fact.key), fact.value.clone())));
    }
}
