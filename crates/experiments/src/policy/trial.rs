//! One goal on the whole simulated arm, run as the policy node runs it.

use akb_manipulation::{Failure, Manipulation, Policy, SeenObject, select_target};
use akb_sim::Station;

/// The arm reports its state at 50 Hz, and the answer is followed from the next report on.
const STEPS_PER_STATE: usize = 2;

/// Acts on `frames` of estimates. What came of it is in the scene's truth.
pub fn attempt(station: &mut Station, frames: &[Vec<SeenObject>], policy: &Policy) -> Result<(), Failure> {
    let target = select_target(frames, station.state())?;
    let mut manipulation = Manipulation::plan(&target, None, station.state(), &station.status().workspace)?;
    while let Some(command) = manipulation.command(policy, station.state())? {
        (0..STEPS_PER_STATE).for_each(|_| station.step());
        station.command(&command);
        if !station.status().following {
            return Err(Failure::ArmStopped(station.status().stop_cause));
        }
    }
    Ok(())
}
