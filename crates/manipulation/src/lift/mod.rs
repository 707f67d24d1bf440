//! The force experiment: the hand grips a whole object from above, lifts it, and sets it down again.

mod motion;
mod pinch;

use akb_arm::{ArmState, Workspace};

pub use self::motion::Lift;
pub use self::pinch::pinches;
use crate::route::way_to_lift;
use crate::scene::{Survey, describe};
use crate::{Failure, SeenObject, View};

/// Frames agree when the middles of an object's bases lie within this of each other.
const AGREEMENT_M: f64 = 0.015;

impl Lift {
    /// For the `object` with that id, or else the only one that the hand can hold. An error is a refusal.
    pub fn plan(
        object: Option<u32>,
        views: &[View],
        state: &ArmState,
        workspace: &Workspace,
    ) -> Result<(Self, SeenObject), Failure> {
        let survey = Survey::new(views, state, workspace);
        let seen = views.last().into_iter().flat_map(|view| &view.objects);
        let meant = seen.filter(|one| object.is_none_or(|id| id == one.id) && survey.shows(&one.estimate));
        let (mut candidates, mut refusal) = (Vec::new(), Failure::NoObject("nothing like it is within reach".into()));
        for one in meant {
            match pinches(one, workspace.table_height) {
                Ok(_) if !is_steady(one, views) => refusal = Failure::NotConfident(describe(one)),
                Ok(pinches) => candidates.push((one, pinches)),
                Err(cause) => refusal = cause,
            }
        }
        if candidates.len() > 1 {
            let names: Vec<_> = candidates.iter().map(|(one, _)| describe(one)).collect();
            return Err(Failure::Ambiguous(names.join("; ")));
        }
        let (target, pinches) = candidates.pop().ok_or(refusal)?;
        let (pinch, approach) = way_to_lift(target, pinches, motion::HEIGHT_M, &survey, state, workspace)?;
        Ok((Self::along(&approach, pinch, state), target.clone()))
    }
}

/// A rigid thing is never `confident`, which speaks of joints. It is enough that most frames put it in the same place.
fn is_steady(object: &SeenObject, views: &[View]) -> bool {
    let place = |one: &SeenObject| one.estimate.parts[0].pose.translation.vector;
    let shows_it = |view: &&View| view.objects.iter().any(|other| (place(other) - place(object)).norm() < AGREEMENT_M);
    2 * views.iter().filter(shows_it).count() > views.len()
}
