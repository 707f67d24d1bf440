//! `akb arm`. Its motions are sessions like any other, so they end when this process does.

use akb_arm::{ArmCommand, ArmState, MAX_GRIPPER_WIDTH_M, Order, RETREAT_M, home, pose_error};
use akb_cli::args::tools::ArmCommand as Verb;
use akb_node::{ArmClient, Session, topics};
use anyhow::{Context, Result, ensure};
use nalgebra::Translation3;

use crate::service;

/// Friction keeps the joints this far from their targets.
const HOME_TOLERANCE_RAD: f64 = 0.03;
const RESTING_RAD_PER_S: f64 = 0.02;
/// To let go of a part, the fingers open by this much. Fully open, one of them would push the object.
const RELEASE_M: f64 = 0.02;
/// On the arm's clock. A motion that has changed nothing for this long is given up.
const STUCK_S: f64 = 3.0;

pub fn run(verb: &Verb) -> Result<()> {
    akb_node::run_to_end("arm", async |node, mut interrupt| {
        let mut arm = ArmClient::new(&node)?;
        let work = async {
            match *verb {
                Verb::Stop => Ok(arm.stop().await?),
                Verb::Home => go_home(&mut arm).await,
                Verb::Open => move_fingers(&mut stay(&mut arm).await?, MAX_GRIPPER_WIDTH_M).await,
                Verb::Grip { force } => grip(&mut stay(&mut arm).await?, force.into()).await,
                Verb::Recover => service::trigger(&node, "franka", topics::RECOVER).await,
            }
        };
        interrupt.or(work).await.context("interrupted: the arm holds its pose")?
    })
}

pub async fn go_home(arm: &mut ArmClient) -> Result<()> {
    let (start, _) = arm.ready().await?;
    if start.grasping {
        let mut session = stay(arm).await?;
        move_fingers(&mut session, (start.gripper_width_m + RELEASE_M).min(MAX_GRIPPER_WIDTH_M)).await?;
        let away = ArmCommand { tool: start.tool * Translation3::new(0.0, 0.0, -RETREAT_M), ..session.state.stay() };
        let is_away = |state: &ArmState| pose_error(&state.tool, &away.tool).0.norm() < RETREAT_M / 5.0;
        repeat(&mut session, Order::Follow(away), is_away).await.context("backing away")?;
        session.end().await?;
    }
    if !is_home(&arm.state().await?.0) {
        let mut before = start;
        let is_at_rest = |now: &ArmState| {
            let before = std::mem::replace(&mut before, *now);
            is_home(now) && (now.joints - before.joints).amax() < RESTING_RAD_PER_S * (now.time_s - before.time_s)
        };
        let mut session = arm.begin(|_| Order::Home).await?;
        repeat(&mut session, Order::Home, is_at_rest).await.context("going home")?;
        session.end().await?;
    }
    Ok(())
}

pub fn is_home(state: &ArmState) -> bool {
    (state.joints - home()).amax() < HOME_TOLERANCE_RAD && is_width(state, MAX_GRIPPER_WIDTH_M)
}

async fn stay(arm: &mut ArmClient) -> Result<Session<'_>> {
    Ok(arm.begin(|state| Order::Follow(state.stay())).await?)
}

async fn move_fingers(session: &mut Session<'_>, gripper_width_m: f64) -> Result<()> {
    let order = Order::Follow(ArmCommand { gripper_width_m, ..session.state.stay() });
    repeat(session, order, |state| is_width(state, gripper_width_m) && !state.grasping)
        .await
        .context("opening the fingers")
}

async fn grip(session: &mut Session<'_>, grip_force_n: f64) -> Result<()> {
    let order = Order::Follow(ArmCommand { tool: session.state.tool, gripper_width_m: 0.0, grip_force_n });
    repeat(session, order, |state| state.grasping).await.context("the fingers hold nothing")
}

fn is_width(state: &ArmState, width_m: f64) -> bool {
    (state.gripper_width_m - width_m).abs() < 0.003
}

async fn repeat(session: &mut Session<'_>, order: Order, mut is_done: impl FnMut(&ArmState) -> bool) -> Result<()> {
    let mut last_change = session.state;
    while !is_done(&session.state) {
        session.send(order.clone()).await?;
        if (session.state.joints - last_change.joints).amax() > 0.005
            || !is_width(&session.state, last_change.gripper_width_m)
        {
            last_change = session.state;
        }
        ensure!(session.state.time_s - last_change.time_s < STUCK_S, "nothing has moved for {STUCK_S} s");
    }
    Ok(())
}
