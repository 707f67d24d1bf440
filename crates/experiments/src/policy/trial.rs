//! One goal on the whole simulated arm, run as the policy node runs it.

use akb_manipulation::{Failure, Manipulation, Policy, SeenObject, select_target};
use akb_sim::Scene;

/// The arm reports its state at 50 Hz, and the answer is followed from the next report on.
const STEPS_PER_STATE: usize = 2;

/// Acts on `frames` of estimates. What came of it is in the scene's truth.
pub fn attempt(scene: &mut Scene, frames: &[Vec<SeenObject>], policy: &Policy) -> Result<(), Failure> {
    let target = select_target(frames, scene.arm_state())?;
    let mut manipulation = Manipulation::plan(&target, None, scene.arm_state())?;
    while let Some(command) = manipulation.command(policy, scene.arm_state())? {
        (0..STEPS_PER_STATE).for_each(|_| scene.step());
        scene.command(&command).map_err(|rejection| Failure::ArmStopped(rejection.to_string()))?;
    }
    Ok(())
}
