//! The simulator's friction against Coulomb's law: the fingers hold a block in the air, and slowly let go.

use akb_arm::ArmCommand;
use akb_geometry::{Solid, Transform};
use akb_manipulation::SeenObject;
use akb_objects::{Estimate, Model};
use akb_sim::{STEP_S, friction_with_fingers};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::rig::{Physics, Rig};

/// Lighter blocks would not slip at the 5 N with which the fingers hold any width.
const MASSES_KG: [f64; 3] = [1.1, 1.4, 1.7];
const FRICTIONS: [f64; 3] = [0.2, 0.5, 0.8];
/// The grip falls by this share of itself each second.
const LOOSENING: f64 = 0.05;
const SLIP_M: f64 = 0.001;

#[derive(Debug)]
pub struct Slip {
    /// The weight, over twice the friction between the block and a finger.
    pub coulomb_n: f64,
    /// Of each finger, when the block had slid by a millimetre.
    pub grip_n: f64,
}

pub fn of_blocks() -> Result<Vec<Slip>> {
    MASSES_KG
        .into_par_iter()
        .flat_map(|mass_kg| FRICTIONS.into_par_iter().map(move |friction| of_block(mass_kg, friction)))
        .collect()
}

fn of_block(mass_kg: f64, friction: f64) -> Result<Slip> {
    let block = Solid::between([0.47, -0.02, 0.0], [0.53, 0.02, 0.1]);
    let physics = Physics { mass: block.moments() * (mass_kg / block.moments().volume), friction };
    let model = Model::rigid("block", vec![block.clone()], &physics.mass, friction);
    let estimate = Estimate::from_model(&model, &Transform::new(Default::default()), &[]);
    let rig = Rig::new(vec![block], &SeenObject { id: 1, estimate, physics: vec![model.parts[0].physics] })?;
    let (mut station, mut lift) = rig.set_up(&physics)?;
    let mut held = station.state().stay();
    while lift.phase() != "lowering" {
        station.command(&held);
        station.step();
        held = lift.next(station.state())?.context("the lift ended early")?;
    }
    let below_tool = |station: &akb_sim::Station| station.state().tool.translation.z - rig.lowest_m(station);
    let (start_m, coulomb_n) = (below_tool(&station), physics.weight_n() / (2.0 * friction_with_fingers(friction)));
    let grips = std::iter::successors(Some(held.grip_force_n), |grip_n| Some(grip_n * (1.0 - LOOSENING * STEP_S)));
    for grip_n in grips.take_while(|&grip_n| grip_n > 1.0) {
        station.command(&ArmCommand { grip_force_n: grip_n, ..held });
        station.step();
        if below_tool(&station) - start_m > SLIP_M {
            return Ok(Slip { coulomb_n, grip_n });
        }
    }
    bail!("a block of {mass_kg} kg never slipped")
}
