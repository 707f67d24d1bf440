//! A goal that lifts a whole object.

use std::cell::RefCell;

use akb_arm::Order;
use akb_manipulation::{Failure, Lift};
use akb_node::convert::{self, ToMessage};
use r2r::akbnet_msgs::action::Manipulate::Goal;

use crate::ending::Ending;
use crate::pursuit::{Progress, Pursuer, aside};

impl Pursuer {
    pub async fn lift(&mut self, goal: &Goal, progress: &RefCell<Progress>) -> Result<(), Ending> {
        if *goal != (Goal { object: goal.object, lift: true, ..Goal::default() }) {
            return Err(Failure::InvalidGoal("a lift takes no joint, opening, model or policy".into()).into());
        }
        let ((views, state, status), id) = (self.look().await?, (goal.object != 0).then_some(goal.object));
        let workspace = status.workspace;
        let (mut lift, object) = aside(move || Lift::plan(id, &views, &state, &workspace)).await?;
        progress.borrow_mut().result.target = convert::articulated_object(object.id, &object.estimate, &[]);
        progress.borrow_mut().result.target_physics = object.physics.to_message();
        // The picture is a courtesy: a goal goes on without it.
        _ = self.view.show(&lift.waypoints());
        if status.dry_run {
            return Err(Ending::DryRun);
        }

        let mut session = self.arm.begin(|state| Order::Follow(state.stay())).await?;
        let mut watchdog = self.perception.watchdog();
        while let Some(command) = lift.next(&session.state)? {
            watchdog.check(session.state.time_s)?;
            session.send(Order::Follow(command)).await?;
            progress.borrow_mut().phase = lift.phase();
        }
        Ok(session.end().await?)
    }
}
