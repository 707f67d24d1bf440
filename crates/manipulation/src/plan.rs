//! The way from the arm's pose to just before the grasp, checked before anything moves.

use akb_arm::{ArmState, Joints, MAX_GRIPPER_WIDTH_M, Panda, RETREAT_M, Workspace};
use akb_geometry::Solid;
use nalgebra::{Isometry3, Vector3};

use crate::path::Line;
use crate::{Failure, Grasp};

/// The policy takes over this far in front of the grasp.
pub const PRE_GRASP_DISTANCE_M: f64 = 0.04;
/// How far in front of the grasp the hand has finished turning. The shortest that is clear is taken.
const STANDOFFS_M: [f64; 3] = [PRE_GRASP_DISTANCE_M, 0.1, 0.18];
const MIN_CLEARANCE_M: f64 = 0.01;
const CHECKS_PER_LINE: u32 = 25;

pub(crate) struct Plan {
    pub grasp: Grasp,
    pub approach: Vec<Line>,
}

impl Plan {
    /// The quickest approach that keeps clear of `obstacles` and the table, and from which the whole travel is within
    /// the joint limits and the workspace.
    pub fn find(
        grasp: &Grasp,
        travel_m: f64,
        obstacles: &[Solid],
        state: &ArmState,
        workspace: &Workspace,
    ) -> Result<Self, Failure> {
        let candidates = [false, true].into_iter().flat_map(|flipped| STANDOFFS_M.map(|standoff| (flipped, standoff)));
        let mut candidates: Vec<_> =
            candidates.map(|(flipped, standoff_m)| Self::through(grasp, flipped, standoff_m, &state.tool)).collect();
        candidates.sort_by(|a, b| a.duration_s().total_cmp(&b.duration_s()));

        let mut failure = Failure::OutOfReach;
        for plan in candidates {
            let approach = plan.approach.iter().flat_map(|line| shares().map(|share| line.pose_at(share)));
            let Some(approach) = joint_path(approach, &state.joints, workspace) else { continue };
            let Some(opening) = joint_path(plan.opening_poses(travel_m), &approach[approach.len() - 1], workspace)
            else {
                continue;
            };
            // The first link is the base, which stands still.
            let is_off_obstacles =
                |at| Panda::get().clearance_m(at, MAX_GRIPPER_WIDTH_M, 1, obstacles) > MIN_CLEARANCE_M;
            let is_off_table = |at| workspace.table_clearance_m(at) > MIN_CLEARANCE_M;
            if approach.iter().all(is_off_obstacles) && approach.iter().chain(&opening).all(is_off_table) {
                return Ok(plan);
            }
            failure = Failure::PathBlocked;
        }
        Err(failure)
    }

    /// Where the hand will be: along the approach, then while it opens the part.
    pub fn waypoints(&self, travel_m: f64) -> Vec<Isometry3<f64>> {
        let approach = self.approach.iter().flat_map(|line| shares().map(|share| line.pose_at(share)));
        approach.chain(self.opening_poses(travel_m)).collect()
    }

    fn through(grasp: &Grasp, flipped: bool, standoff_m: f64, start: &Isometry3<f64>) -> Self {
        let mut grasp = grasp.clone();
        grasp.flipped = flipped;
        let [standoff, end] = [standoff_m, PRE_GRASP_DISTANCE_M].map(|back_m| grasp.tool_at(&(Vector3::z() * -back_m)));
        Self { grasp, approach: vec![Line { from: *start, to: standoff }, Line { from: standoff, to: end }] }
    }

    fn duration_s(&self) -> f64 {
        self.approach.iter().map(Line::duration_s).sum()
    }

    /// What a policy is expected to do: in, along and out.
    fn opening_poses(&self, travel_m: f64) -> impl Iterator<Item = Isometry3<f64>> {
        let inward = shares().map(|share| Vector3::z() * PRE_GRASP_DISTANCE_M * (share - 1.0));
        let along = shares().map(move |share| Vector3::y() * travel_m * share);
        let outward = shares().map(move |share| Vector3::new(0.0, travel_m, -RETREAT_M * share));
        inward.chain(along).chain(outward).map(|coordinates| self.grasp.tool_at(&coordinates))
    }
}

fn shares() -> impl Iterator<Item = f64> {
    (1..=CHECKS_PER_LINE).map(|step| f64::from(step) / f64::from(CHECKS_PER_LINE))
}

fn joint_path(
    poses: impl Iterator<Item = Isometry3<f64>>,
    start: &Joints,
    workspace: &Workspace,
) -> Option<Vec<Joints>> {
    let mut joints = *start;
    let reach = |pose| {
        joints = Panda::get().reach(&pose, &joints).filter(|_| workspace.contains(&pose))?;
        Some(joints)
    };
    poses.map(reach).collect()
}
