//! The whole motion of one attempt, checked before anything moves.

mod lifting;
mod line;
mod obstacles;
mod stages;
mod strokes;

use akb_arm::{ArmState, Joints, Panda, RETREAT_M, Workspace, pose_error};
use akb_geometry::seeded;
use nalgebra::{Isometry3, Translation3, Vector3};
use rand::RngExt;

pub(crate) use self::lifting::way_to_lift;
pub(crate) use self::line::{Line, is_near};
use self::obstacles::{Moment, Obstacles, foreseen};
use self::stages::{Stage, first_stages};
use self::strokes::{pry, push};
use crate::scene::Survey;
use crate::{Failure, Goal, Grasp, Target, View};

/// The policy takes over this far in front of the grasp.
pub const PRE_GRASP_DISTANCE_M: f64 = 0.04;
/// A route is checked after each such stretch, in metres or radians.
const CHECK_EVERY: [f64; 2] = [0.015, 0.06];
/// The compliant arm strays from its plan, so the plan keeps this far inside the joint limits and the workspace.
const LIMIT_MARGIN_RAD: f64 = 0.1;
const WORKSPACE_MARGIN_M: f64 = 0.01;
/// Only so many grasps get detours tried for them, and so many each.
const DETOURS: [usize; 2] = [6, 40];

pub struct Plan {
    pub target: Target,
    pub grasp: Grasp,
    /// What the joint is to be brought to, and how far this attempt goes: a pry or a first stage leaves the rest to another.
    pub opening: f64,
    pub reached: f64,
    /// The ends of straight lines, from the arm's pose to just before the grasp.
    pub(crate) approach: Vec<Isometry3<f64>>,
    /// After the retreat: what closes a part that has no room left for a finger.
    pub(crate) push: Vec<Isometry3<f64>>,
    /// In place of a grasp: what makes room for one. It may be empty.
    pub(crate) pry: Vec<Isometry3<f64>>,
    obstacles: Obstacles,
}

impl Plan {
    /// An error is a refusal.
    pub fn new(goal: &Goal, views: &[View], state: &ArmState, workspace: &Workspace) -> Result<Self, Failure> {
        let survey = Survey::new(views, state, workspace);
        let target = Target::select(goal, views, &survey)?;
        let (opening, joint) = (goal.opening_of(&target)?, target.joint());
        let obstacles = Obstacles::new(&target.object, joint.child, &survey, state, workspace);
        let can_finish_from = |reached: f64| {
            let (target, survey) = foreseen(&target, &survey, reached);
            let obstacles = Obstacles::new(&target.object, joint.child, &survey, state, workspace);
            first_that_works(target.grasps(&survey), opening, &obstacles, state).map(drop)
        };
        let mut refusal = None;
        for Stage { grasps, reached, pries } in first_stages(goal, &target, &survey, opening) {
            let way = first_that_works(grasps, reached, &obstacles, state)
                .and_then(|way| if reached == opening { Ok(way) } else { can_finish_from(reached).map(|()| way) });
            match way {
                Ok((grasp, approach)) => {
                    let pry = if pries { pry(&grasp) } else { Vec::new() };
                    return Ok(Self {
                        push: push(&grasp, opening),
                        pry,
                        target,
                        grasp,
                        opening,
                        reached,
                        approach,
                        obstacles,
                    });
                }
                Err(failure) => refusal = refusal.or(Some(failure)),
            }
        }
        Err(refusal.unwrap_or_else(|| {
            let (name, opening) = (&target.object.estimate.parts[joint.child].name, joint.opening_text());
            Failure::NoGrasp(format!("the {name} shows no handle, and at {opening} has no room for a finger"))
        }))
    }

    /// The tool's poses along the whole motion.
    pub fn waypoints(&self, start: &Isometry3<f64>) -> Vec<Isometry3<f64>> {
        let approach = along(start, &self.approach, Isometry3::identity(), false);
        approach.into_iter().chain(work(&self.grasp, self.reached)).map(|moment| moment.tool).collect()
    }

    /// From beside a part that has made this `motion`, back to `pose`.
    pub(crate) fn way_back(
        &self,
        state: &ArmState,
        pose: &Isometry3<f64>,
        motion: Isometry3<f64>,
    ) -> Option<Vec<Isometry3<f64>>> {
        let routes = direct_routes(pose, &state.tool).into_iter().chain(detours(pose, &state.tool));
        let vias: Vec<Vec<_>> = routes.map(|route| route.into_iter().rev().skip(1).collect()).collect();
        // After a wide swing, the shorter way round may take the wrist past its limit. Then it first turns back.
        let unwound = vias.iter().map(|vias| {
            let last = vias.last().map(|via| Isometry3::from_parts(via.translation, self.grasp.tool.rotation));
            vias.iter().copied().chain(last).collect()
        });
        let mut routes = vias.iter().cloned().chain(unwound).map(|vias| [vias, vec![*pose]].concat());
        routes.find(|route| {
            let moments = along(&state.tool, route, motion, false);
            check(&moments[1..], &[], self.grasp.open_width_m, &self.obstacles, state).is_ok()
        })
    }
}

/// With the approach to it.
fn first_that_works(
    mut grasps: Vec<Grasp>,
    opening: f64,
    obstacles: &Obstacles,
    state: &ArmState,
) -> Result<(Grasp, Vec<Isometry3<f64>>), Failure> {
    // Of the two ways round, the hand takes the one that it turns less for.
    let turn = |grasp: &Grasp| grasp.tool.rotation.angle_to(&state.tool.rotation);
    grasps.chunks_mut(2).for_each(|pair| pair.sort_by(|a, b| turn(a).total_cmp(&turn(b))));
    let is_inside =
        |grasp: &Grasp| work(grasp, opening).iter().all(|moment| is_within(obstacles.workspace(), &moment.tool));
    grasps.retain(is_inside);
    let mut failure = Failure::OutOfReach;
    let has_room = |grasp: &&Grasp| {
        work(grasp, opening).iter().all(|moment| obstacles.leave_room_for_hand(moment, grasp.open_width_m))
    };
    let roomy: Vec<_> = grasps.iter().filter(has_room).collect();
    if roomy.is_empty() && !grasps.is_empty() {
        failure = Failure::PathBlocked;
    }
    let before = |grasp: &Grasp| backed_off(&grasp.tool, PRE_GRASP_DISTANCE_M);
    let direct = roomy.iter().map(|grasp| (grasp, direct_routes(&state.tool, &before(grasp))));
    let roundabout = roomy.iter().take(DETOURS[0]).map(|grasp| (grasp, detours(&state.tool, &before(grasp))));
    for (&grasp, routes) in direct.chain(roundabout) {
        let work = work(grasp, opening);
        for route in routes {
            match check(
                &along(&state.tool, &route, Isometry3::identity(), false),
                &work,
                grasp.open_width_m,
                obstacles,
                state,
            ) {
                Ok(()) => return Ok((grasp.clone(), route)),
                Err(Failure::OutOfReach) => {}
                Err(other) => failure = other,
            }
        }
    }
    Err(failure)
}

/// The hand's room during the `work` is known already.
fn check(
    way: &[Moment],
    work: &[Moment],
    width_m: f64,
    obstacles: &Obstacles,
    state: &ArmState,
) -> Result<(), Failure> {
    let (panda, mut joints) = (Panda::get(), state.joints);
    // An arm that starts near a limit may come no nearer.
    let margin_rad = LIMIT_MARGIN_RAD.min(panda.limit_margin_rad(&joints) - 0.01);
    let reach = |moment: &Moment| {
        joints = panda.reach(&moment.tool, &joints).filter(|joints| panda.limit_margin_rad(joints) > margin_rad)?;
        obstacles.workspace().contains(&moment.tool).then_some(joints)
    };
    let postures: Vec<Joints> = way.iter().chain(work).map(reach).collect::<Option<_>>().ok_or(Failure::OutOfReach)?;
    let is_clear = way.iter().all(|moment| obstacles.leave_room_for_hand(moment, width_m))
        && way.iter().chain(work).zip(&postures).all(|(moment, joints)| obstacles.leave_room_for_arm(moment, joints));
    if is_clear { Ok(()) } else { Err(Failure::PathBlocked) }
}

/// The hand has finished turning at the end itself, further back, or above that.
fn direct_routes(start: &Isometry3<f64>, end: &Isometry3<f64>) -> Vec<Vec<Isometry3<f64>>> {
    let far = backed_off(end, 0.07);
    let above =
        |rise_m: f64| Translation3::new(0.0, 0.0, rise_m.min(start.translation.z - far.translation.z).max(0.0)) * far;
    vec![vec![*end], vec![far, *end], vec![above(0.12), far, *end], vec![above(0.3), far, *end]]
}

/// By way of a place off the straight line, further and further off. They are the same each time.
fn detours(start: &Isometry3<f64>, end: &Isometry3<f64>) -> Vec<Vec<Isometry3<f64>>> {
    let (far, mut random) = (backed_off(end, 0.07), seeded(0, 0));
    let detour = |index: usize| {
        let aside =
            Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)) * (0.12 + 0.25 * index as f64 / DETOURS[1] as f64);
        let via = Translation3::from(aside) * Line { from: *start, to: far }.pose_at(random.random_range(0.2..1.0));
        vec![via, far, *end]
    };
    (0..DETOURS[1]).map(detour).collect()
}

/// What a policy is expected to do, which is to go in and along, and all that follows it.
fn work(grasp: &Grasp, opening: f64) -> Vec<Moment> {
    let (track, travel_m) = grasp.track_to(opening);
    let mut moments = along(&backed_off(&grasp.tool, PRE_GRASP_DISTANCE_M), &[grasp.tool], Isometry3::identity(), true);
    let steps = (travel_m / CHECK_EVERY[0]).max(travel_m * track.curvature() / CHECK_EVERY[1]).ceil().max(1.0) as u32;
    let travels = (1..=steps).map(|step| travel_m * f64::from(step) / f64::from(steps));
    moments.extend(travels.map(|at_m| Moment {
        tool: track.tool_at(at_m),
        motion: track.motion(at_m),
        is_engaged: true,
    }));
    let (end, push) = (track.tool_at(travel_m), push(grasp, opening));
    let last_m = if push.is_empty() { travel_m } else { track.travel_at(opening) };
    moments.extend(along(
        &end,
        &[[backed_off(&end, RETREAT_M)].as_slice(), &push].concat(),
        track.motion(last_m),
        true,
    ));
    moments
}

/// The moments on straight lines through `ends`, with the part standing still.
fn along(start: &Isometry3<f64>, ends: &[Isometry3<f64>], motion: Isometry3<f64>, is_engaged: bool) -> Vec<Moment> {
    let lines = [start].into_iter().chain(ends).zip(ends).map(|(from, to)| Line { from: *from, to: *to });
    let poses = lines.flat_map(|line| {
        let (translation, rotation) = pose_error(&line.from, &line.to);
        let steps = (translation.norm() / CHECK_EVERY[0]).max(rotation.norm() / CHECK_EVERY[1]).ceil().max(1.0) as u32;
        (1..=steps).map(move |step| line.pose_at(f64::from(step) / f64::from(steps)))
    });
    poses.map(|tool| Moment { tool, motion, is_engaged }).collect()
}

pub(crate) fn backed_off(tool: &Isometry3<f64>, distance_m: f64) -> Isometry3<f64> {
    tool * Translation3::new(0.0, 0.0, -distance_m)
}

fn is_within(workspace: &Workspace, tool: &Isometry3<f64>) -> bool {
    [1.0, -1.0]
        .into_iter()
        .all(|sign| workspace.contains(&(Translation3::from(Vector3::repeat(sign * WORKSPACE_MARGIN_M)) * tool)))
}
