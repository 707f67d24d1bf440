//! `akb manipulate`: one goal, or a series of trials with an operator.

use std::time::Duration;

use akb_cli::args::tools::{GoalName, ManipulateArgs};
use akb_cli::output::{print, report};
use akb_files::Quantity;
use akb_node::{ArmClient, Interrupt, topics};
use akb_trials::{Condition, LIFT_SIGNAL, LiftCurve, Log, Outcome, Series, Trial, summarize, table};
use anyhow::{Context, Result, ensure};
use r2r::akbnet_msgs::action::Manipulate::Goal;
use serde_json::json;
use tokio::time::timeout;

use crate::commander::Commander;
use crate::operator::Operator;
use crate::trial::{Runner, for_the_node};
use crate::{arm, service};

const STOPPED: &str = "the series was stopped: the same command resumes it";

pub fn run(args: &ManipulateArgs) -> Result<()> {
    let or_blank = |names: &Vec<String>| if names.is_empty() { vec![String::new()] } else { names.clone() };
    let with_each_policy = |object: String| {
        or_blank(&args.policy).into_iter().map(move |policy| Condition { policy, object: object.clone() })
    };
    let mut conditions: Vec<_> = or_blank(&args.object).into_iter().flat_map(with_each_policy).collect();
    ensure!(args.trials.is_some() || conditions.len() == 1, "comparing several policies or objects takes --trials");
    let ([object, joint], (opening, unit)) =
        (args.target.unwrap_or_default(), args.to.map(Quantity::parts).unwrap_or_default());
    let model = args.model.as_deref().map(for_the_node).transpose()?.unwrap_or_default();
    let goal = Goal {
        object,
        joint,
        opening,
        unit: unit.into(),
        model,
        policy: String::new(),
        lift: args.task == GoalName::Lift,
    };
    akb_node::run_to_end("manipulate", async |node, mut interrupt| {
        let commander = interrupt.or(Commander::connect(&node)).await.context("interrupted")??;
        let mut runner = Runner { node: &node, commander, log: Log::open(&args.out)?, goal };
        let Some(rounds) = args.trials else {
            let trial = runner.run(None, conditions.remove(0), &mut interrupt).await?;
            return tell_of_trial(args, &trial, &runner.log);
        };
        let series = Series { conditions, rounds, seed: args.seed };
        let mut conductor = Conductor { arm: ArmClient::new(&node)?, operator: Operator::new(), runner, interrupt };
        let ending = conductor.conduct(&series).await;
        tell_of_series(args, &series, &conductor.runner.log, ending)
    })
}

struct Conductor<'a> {
    runner: Runner<'a>,
    arm: ArmClient,
    operator: Operator,
    interrupt: Interrupt,
}

impl Conductor<'_> {
    async fn conduct(&mut self, series: &Series) -> Result<()> {
        ensure!(!self.arm.state().await?.1.dry_run, "a series is of no use in a dry run: leave out --trials");
        // The arm has been heard, so if it is the simulator, its truth is not far behind.
        let is_simulated =
            timeout(Duration::from_secs(2), self.runner.node.newest(&topics::SIM_TRUTH)?.next()).await.is_ok();
        let last = self.runner.log.trials().iter().rfind(|trial| trial.round.is_some());
        if let Some(unjudged) = last.filter(|trial| trial.verdict.is_none()).cloned() {
            self.judge(unjudged).await?;
        }
        let remaining = series.remaining(self.runner.log.trials());
        for (index, (round, condition)) in remaining.iter().enumerate() {
            let news = format!("Next, with {} to go: {condition}.", remaining.len() - index);
            if !is_simulated {
                self.bring_home().await?;
            }
            self.operator
                .confirm(&format!("{news} Set the scene and stand clear."), &mut self.interrupt)
                .await
                .context(STOPPED)?;
            if is_simulated {
                service::trigger(self.runner.node, "sim", topics::SIM_RESET).await?;
            }
            let trial = self.runner.run(Some(*round), condition.clone(), &mut self.interrupt).await?;
            eprintln!("Trial {}: {}: {}", trial.number, trial.code, trial.message);
            self.judge(trial).await?;
        }
        Ok(())
    }

    /// Asks again after each failure, so that the operator can clear a fault without leaving the series.
    async fn bring_home(&mut self) -> Result<()> {
        while !self.arm.ready().await.is_ok_and(|(state, _)| arm::is_home(&state)) {
            self.operator
                .confirm("The arm will let go and move home. Stand clear.", &mut self.interrupt)
                .await
                .context(STOPPED)?;
            if let Err(error) = self.interrupt.or(arm::go_home(&mut self.arm)).await.context(STOPPED)? {
                eprintln!("akb: {error:#}");
            }
        }
        Ok(())
    }

    async fn judge(&mut self, trial: Trial) -> Result<()> {
        let (verdict, note) = self.operator.verdict(trial.number, &mut self.interrupt).await.context(STOPPED)?;
        Ok(self.runner.log.save(&Trial { verdict: Some(verdict), note, ..trial })?)
    }
}

fn tell_of_trial(args: &ManipulateArgs, trial: &Trial, log: &Log) -> Result<()> {
    let Trial { code, message, opening, attempts, seconds, peak_force_n, .. } = trial;
    let mut figures = json!({
        "success": trial.outcome == Outcome::Succeeded, "code": code, "message": message, "opening": opening,
        "attempts": attempts,
        "seconds": seconds, "peak_force_n": peak_force_n, "log": log.folder_of(trial),
    });
    if let Ok(curve) = LiftCurve::new(&log.forces(trial)?) {
        figures["lift"] = json!(curve);
        figures["lift"]["signal"] = LIFT_SIGNAL.into();
    }
    report(&figures, &args.output)?;
    ensure!(matches!(trial.outcome, Outcome::Succeeded | Outcome::DryRun), "{code}: {message}");
    Ok(())
}

fn tell_of_series(args: &ManipulateArgs, series: &Series, log: &Log, ending: Result<()>) -> Result<()> {
    let summaries = summarize(log)?;
    let [csv, plot] = ["trials.csv", "summary.png"].map(|name| log.folder().join(name));
    if args.output.json {
        let success = ending.is_ok() && summaries.iter().all(|one| one.perceived.successes == one.perceived.trials);
        let remaining = series.remaining(log.trials()).len();
        report(
            &json!({ "success": success, "remaining": remaining, "conditions": summaries, "table": csv, "plot": plot }),
            &args.output,
        )?;
    } else if !summaries.is_empty() {
        print(&format!("{}\n\n{} has each trial, and {} the plot.", table(&summaries), csv.display(), plot.display()))?;
    }
    ending
}
