//! One lift by the whole simulated arm, with the commands that a real one gets.

use akb_arm::{ArmState, MAX_GRIPPER_WIDTH_M, Panda, home};
use akb_geometry::{Base, Moments, Solid};
use akb_manipulation::{Failure, Lift, SeenObject, pinches};
use akb_objects::{Estimate, Model, PartPhysics};
use akb_sim::{Embodiment, Scenario, Station};
use akb_trials::{ForceSample, LiftCurve};
use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Translation3};

use crate::physics::DEFAULT_FRICTION;

pub const GRAVITY: f64 = 9.81;
/// In kg/m³: the one density for all part boxes that suits generated objects best, by `akb eval physics`.
const DEFAULT_DENSITY: f64 = 170.0;
/// The hand starts this far above its pinch.
const START_M: f64 = 0.05;
/// An object whose lowest point is higher hangs free.
const FREE_M: f64 = 0.002;

/// A body's mass and where it lies, in the base's frame, and the friction of its surface.
#[derive(Clone, Copy)]
pub struct Physics {
    pub mass: Moments,
    pub friction: f64,
}

/// An object on the table, with its joints held still, and where it is pinched.
pub struct Rig {
    solids: Vec<Solid>,
    pinch: Isometry3<f64>,
}

pub struct Lifted {
    pub curve: LiftCurve,
    pub was_held: bool,
    /// Whether it hung in the fingers, clear of the table, all through the hold.
    pub hung_free: bool,
}

impl Physics {
    pub fn predicted(estimate: &Estimate<Base>, parts: &[PartPhysics]) -> Self {
        Self { mass: estimate.mass_moments(parts), friction: parts[0].friction }
    }

    pub fn default_for(estimate: &Estimate<Base>) -> Self {
        let boxes: Moments = estimate.parts.iter().map(|part| part.solid().moments()).sum();
        Self { mass: boxes * DEFAULT_DENSITY, friction: DEFAULT_FRICTION }
    }

    pub fn weight_n(&self) -> f64 {
        self.mass.volume * GRAVITY
    }
}

impl Rig {
    /// `solids` are convex. The pinch is chosen on the `object`'s boxes.
    pub fn new(solids: Vec<Solid>, object: &SeenObject) -> Result<Self> {
        let is_in_reach = |pinch: &Isometry3<f64>| Panda::get().reach(pinch, &home()).is_some();
        let pinch = pinches(object, 0.0)?.into_iter().find(is_in_reach).context("the object is out of reach")?;
        Ok(Self { solids, pinch })
    }

    pub fn lift(&self, physics: &Physics) -> Result<Lifted> {
        let (mut station, mut lift) = self.set_up(physics)?;
        let (mut samples, mut hung_free) = (Vec::new(), true);
        loop {
            let command = match lift.next(station.state()) {
                Ok(Some(command)) => command,
                // One that is dropped, or too heavy, still has its curve.
                Ok(None) | Err(Failure::NothingHeld | Failure::TooHeavy) => break,
                Err(failure) => return Err(failure.into()),
            };
            station.command(&command);
            station.step();
            ensure!(station.status().following, "the arm stopped: {}", station.status().stop_cause);
            let ArmState { time_s, force_n, gripper_width_m, .. } = *station.state();
            let (phase, fz_n) = (lift.phase().into(), force_n.z);
            samples.push(ForceSample { time_s, phase, fz_n, gripper_width_m, ..ForceSample::default() });
            hung_free &= lift.phase() != "holding" || self.lowest_m(&station) > FREE_M;
        }
        // With its mass in the wrong place, an object may topple before the fingers close.
        let was_held = samples.iter().any(|sample| sample.phase == "holding");
        let curve = if was_held { LiftCurve::new(&samples)? } else { LiftCurve::empty() };
        Ok(Lifted { curve, was_held, hung_free: was_held && hung_free })
    }

    pub fn set_up(&self, Physics { mass, friction }: &Physics) -> Result<(Station, Lift)> {
        let model = Model::rigid("lifted", self.solids.clone(), mass, *friction);
        let above = Translation3::new(0.0, 0.0, START_M) * self.pinch;
        let joints = Panda::get().reach(&above, &home()).context("the object is out of reach")?;
        let station = Station::new(&Scenario::with_rigid(model), Embodiment::WholeArm(joints), MAX_GRIPPER_WIDTH_M);
        let lift = Lift::along(&[], self.pinch, station.state());
        Ok((station, lift))
    }

    pub fn lowest_m(&self, station: &Station) -> f64 {
        let motion = station.scene.object_pose();
        self.solids.iter().map(|solid| solid.moved(&motion).bounds().min.z).fold(f64::MAX, f64::min)
    }
}
