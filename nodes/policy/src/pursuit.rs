//! One goal, from perceiving to backing away.

use std::cell::RefCell;

use akb_arm::Order;
use akb_learn::CheckpointError;
use akb_manipulation::{Manipulation, Policy, select_target};
use akb_node::convert::{self, ToMessage};
use akb_node::{ArmClient, ArmError, PlanView};
use r2r::akbnet_msgs::action::Manipulate::{self, Goal};

use crate::ending::Ending;
use crate::perception::Perception;

pub struct Pursuer {
    pub default_policy: String,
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
        let name = if goal.policy.is_empty() { &self.default_policy } else { &goal.policy };
        let policy = Policy::named(name)?;
        let identity =
            Policy::file(name).map(|file| akb_files::identify(&file)).transpose().map_err(CheckpointError::from)?;
        progress.borrow_mut().result.policy = identity.unwrap_or_else(|| name.clone());

        if self.arm.ready().await?.0.grasping {
            return Err(ArmError::NotReady("its fingers hold something, so run `akb arm home`".into()).into());
        }
        let frames = self.perception.gather().await?;
        let (state, status) = self.arm.ready().await?;
        if !status.dry_run {
            self.perception.refuse_recordings()?;
        }
        let target = select_target(&frames, &state)?;
        progress.borrow_mut().result.target = convert::articulated_object(target.id, &target.estimate, &[]);
        progress.borrow_mut().result.target_physics = target.physics.to_message();

        let change = (goal.change != 0.0).then_some(goal.change);
        let mut manipulation = Manipulation::plan(&target, change, &state, &status.workspace)?;
        // The picture is a courtesy: a goal goes on without it.
        _ = self.view.show(manipulation.waypoints());
        if status.dry_run {
            return Err(Ending::DryRun);
        }

        let mut session = self.arm.begin(|state| Order::Follow(state.stay())).await?;
        let mut watchdog = self.perception.watchdog();
        while let Some(command) = manipulation.command(&policy, &session.state)? {
            watchdog.check(session.state.time_s)?;
            session.send(Order::Follow(command)).await?;
            let mut progress = progress.borrow_mut();
            (progress.phase, progress.result.change) = (manipulation.phase().name(), manipulation.change());
        }
        Ok(session.end().await?)
    }
}
