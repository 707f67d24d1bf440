//! One goal on the whole simulated arm, run as the policy node runs it.

use akb_arm::MAX_GRIPPER_WIDTH_M;
use akb_geometry::seeded;
use akb_manipulation::{Failure, Goal, Manipulation, Next, Phase, Policy, View};
use akb_sim::{Embodiment, MAX_BASE_SHIFT_M, STEP_S, Scenario, Station};
use anyhow::Result;
use serde::Serialize;

use super::State;

/// The arm reports its state at 50 Hz, and the answer is followed from the next report on.
const STEPS_PER_STATE: usize = 2;
/// The object is judged this long after the last command.
const REST_S: f64 = 0.5;

/// What is withheld from the arm, to measure what it is worth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Omissions {
    pub refit: bool,
    pub physics: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub seed: u64,
    pub object: String,
    /// By the object's own joint and base.
    pub success: bool,
    /// Empty for a success.
    pub cause: &'static str,
    /// These three are of the joint, in radians or metres.
    pub start: f64,
    pub goal: f64,
    pub end: f64,
    pub base_shift_m: f64,
    pub mass_kg: f64,
    pub attempts: u32,
    /// That stroke is scripted, whatever the policy.
    pub pried: bool,
    pub seconds: f64,
    pub peak_force_n: f64,
    pub message: String,
}

pub(super) struct Trial<'a> {
    pub scenario: &'a Scenario,
    pub station: Station,
    attempts: u32,
    pried: bool,
    peak_force_n: f64,
}

impl<'a> Trial<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let station = Station::new(scenario, Embodiment::WholeArm(scenario.viewpoint.start()), MAX_GRIPPER_WIDTH_M);
        Self { scenario, station, attempts: 0, pried: false, peak_force_n: 0.0 }
    }

    pub fn run(&mut self, policy: &Policy, state: &State, without: Omissions, seed: u64) -> Result<Record> {
        let (scenario, mut sensor_noise) = (self.scenario, seeded(seed, 0));
        let goal = Goal { without_refit: without.refit, ..state.goal(scenario) };
        let outcome = self.pursue(goal, policy, |station| {
            let mut views = state.look(scenario, &station.scene, &mut sensor_noise)?;
            views
                .iter_mut()
                .filter(|_| without.physics)
                .flat_map(|view| &mut view.objects)
                .for_each(|one| one.physics.clear());
            Ok(views)
        });
        let failure = outcome.err().map(anyhow::Error::downcast::<Failure>).transpose()?;
        let seconds = self.station.state().time_s;
        (0..(REST_S / STEP_S) as usize).for_each(|_| self.station.step());

        let truth = self.station.scene.truth();
        let success = scenario.is_success(&truth) && !truth.held;
        let cause = match &failure {
            _ if success => "",
            Some(failure) => failure.name(),
            None if truth.base_shift_m >= MAX_BASE_SHIFT_M => "BASE_MOVED",
            None => "OFF_THE_GOAL",
        };
        Ok(Record {
            seed,
            object: akb_files::as_text(&scenario.model.name),
            success,
            cause,
            start: scenario.opening,
            goal: scenario.goal,
            end: truth.opening,
            base_shift_m: truth.base_shift_m,
            mass_kg: scenario.model.mass(),
            attempts: self.attempts,
            pried: self.pried,
            seconds,
            peak_force_n: self.peak_force_n,
            message: failure.map(|failure| failure.to_string()).unwrap_or_default(),
        })
    }

    /// A goal that is refused or given up ends with a [`Failure`].
    pub fn pursue(
        &mut self,
        goal: Goal,
        policy: &Policy,
        mut look: impl FnMut(&mut Station) -> Result<Vec<View>>,
    ) -> Result<()> {
        let (workspace, station) = (&self.station.status().workspace, &mut self.station);
        let mut manipulation = Manipulation::plan(goal, &look(station)?, station.state(), workspace)?;
        loop {
            self.attempts = manipulation.attempts();
            match manipulation.next(policy, station.state())? {
                Next::Command(command) => {
                    (0..STEPS_PER_STATE).for_each(|_| station.step());
                    station.command(&command);
                    self.pried |= manipulation.phase() == Phase::Prying;
                    self.peak_force_n = self.peak_force_n.max(station.state().force_n.norm());
                    if !station.status().following {
                        return Err(Failure::ArmStopped(station.status().stop_cause).into());
                    }
                }
                Next::LookAgain if manipulation.try_again(&look(station)?, station.state(), workspace)? => {}
                Next::LookAgain | Next::Done => return Ok(()),
            }
        }
    }
}
