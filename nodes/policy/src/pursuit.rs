//! One goal, from perceiving to backing away.

use std::cell::RefCell;

use akb_arm::{ArmState, ArmStatus, Order};
use akb_learn::{CheckpointError, Device};
use akb_manipulation::{Failure, KnownObject, Manipulation, Next, Policy, View};
use akb_node::convert::{self, ToMessage};
use akb_node::{ArmClient, ArmError, PlanView};
use r2r::akbnet_msgs::action::Manipulate::{self, Goal};

use crate::ending::Ending;
use crate::perception::Perception;

pub struct Pursuer {
    pub default_policy: String,
    pub device: Device,
    pub perception: Perception,
    pub arm: ArmClient,
    pub view: PlanView,
}

pub struct Progress {
    pub phase: &'static str,
    pub result: Manipulate::Result,
}

impl Pursuer {
    /// However this ends, even by being dropped, the arm is told to brake and hold.
    pub async fn pursue(&mut self, goal: &Goal, progress: &RefCell<Progress>) -> Result<(), Ending> {
        _ = self.view.show(&[]);
        if goal.lift {
            return self.lift(goal, progress).await;
        }
        let name = if goal.policy.is_empty() { &self.default_policy } else { &goal.policy };
        let policy = Policy::named(name, self.device)?;
        let identity =
            Policy::file(name).map(|file| akb_files::identify(&file)).transpose().map_err(CheckpointError::from)?;
        progress.borrow_mut().result.policy = identity.unwrap_or_else(|| name.clone());

        let request = goal.clone();
        let wanted = aside(move || wanted(&request)).await?;
        let (views, state, status) = self.look().await?;
        let mut manipulation = aside(move || Manipulation::plan(wanted, &views, &state, &status.workspace)).await?;
        self.tell(&manipulation, progress);
        if status.dry_run {
            return Err(Ending::DryRun);
        }

        while self.attempt(&mut manipulation, &policy, progress).await? == Next::LookAgain {
            progress.borrow_mut().phase = "perceiving";
            let (views, (state, status)) = (self.perception.gather().await?, self.arm.ready().await?);
            let is_left;
            (is_left, manipulation) =
                aside(move || (manipulation.try_again(&views, &state, &status.workspace), manipulation)).await;
            self.tell(&manipulation, progress);
            if !is_left? {
                break;
            }
        }
        Ok(())
    }

    /// What a goal is planned on.
    pub async fn look(&mut self) -> Result<(Vec<View>, ArmState, ArmStatus), Ending> {
        if self.arm.ready().await?.0.grasping {
            return Err(ArmError::NotReady("its fingers hold something, so run `akb arm home`".into()).into());
        }
        let views = self.perception.gather().await?;
        let (state, status) = self.arm.ready().await?;
        if !status.dry_run {
            self.perception.refuse_recordings()?;
        }
        Ok((views, state, status))
    }

    async fn attempt(
        &mut self,
        manipulation: &mut Manipulation,
        policy: &Policy,
        progress: &RefCell<Progress>,
    ) -> Result<Next, Ending> {
        let mut session = self.arm.begin(|state| Order::Follow(state.stay())).await?;
        let mut watchdog = self.perception.watchdog();
        loop {
            let next = manipulation.next(policy, &session.state)?;
            let Next::Command(command) = next else { return Ok(session.end().await.map(|()| next)?) };
            watchdog.check(session.state.time_s)?;
            session.send(Order::Follow(command)).await?;
            let mut progress = progress.borrow_mut();
            (progress.phase, progress.result.opening) = (manipulation.phase().name(), manipulation.opening());
        }
    }

    fn tell(&self, manipulation: &Manipulation, progress: &RefCell<Progress>) {
        let (target, result) = (&manipulation.current_plan().target, &mut progress.borrow_mut().result);
        result.target = convert::articulated_object(target.object.id, &target.object.estimate, &[]);
        result.target_physics = target.object.physics.to_message();
        (result.opening, result.attempts) = (target.joint().opening, manipulation.attempts());
        // The picture is a courtesy: a goal goes on without it.
        _ = self.view.show(&manipulation.waypoints());
    }
}

fn wanted(goal: &Goal) -> Result<akb_manipulation::Goal, Failure> {
    let Goal { object, joint, opening, unit, model, .. } = goal;
    let opening = (*opening != 0.0 || !unit.is_empty()).then(|| format!("{opening}{unit}").parse());
    Ok(akb_manipulation::Goal {
        object: (*object != 0).then_some(*object),
        joint: (*joint != 0).then_some(*joint),
        model: (!model.is_empty()).then(|| KnownObject::read(model.as_ref())).transpose()?,
        ..akb_manipulation::Goal::to(opening.transpose().map_err(Failure::InvalidGoal)?)
    })
}

/// On another thread, so that feedback, a stop and a cancellation get through meanwhile.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
