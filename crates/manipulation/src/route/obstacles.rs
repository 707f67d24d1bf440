//! What the arm must not touch.

use akb_arm::{ArmState, Drive, Joints, Panda, Workspace};
use akb_geometry::{Shape, Solid};
use akb_vision::touching_groups;
use nalgebra::{Isometry3, Point3, Vector3};
use rustc_hash::FxHashMap;

use crate::scene::Survey;
use crate::{SeenObject, Target};

const VOXEL_M: f64 = 0.008;
const BLOCK_M: f64 = 0.07;
/// Readings this near to an object's boxes are that object's, and this near to the moving part's box they are that part's.
const OBJECT_MARGIN_M: f64 = 0.04;
const PART_MARGIN_M: f64 = 0.012;
/// A box stands for what the camera cannot see of a part. It is this much smaller, since it may be as wrong.
const BOX_DOUBT_M: f64 = 0.01;
/// A camera that is this near to the tool rides on the hand. A RealSense D435 fits into the next.
const CARRIED_WITHIN_M: f64 = 0.2;
const CAMERA_BODY_M: [[f64; 3]; 2] = [[-0.02, -0.013, -0.025], [0.08, 0.013, 0.002]];

/// Something lower is not taken for the foot of a pole. The arm reaches this far above its tool.
const LEAST_POLE_M: f64 = 0.05;
const ABOVE_TOOL_M: f64 = 0.3;

const TABLE_CLEARANCE_M: f64 = 0.012;
/// From all but the target, and from keep-out boxes.
const CLEARANCE_M: f64 = 0.025;
/// From the target, on the way and at the grasp.
const TARGET_CLEARANCE_M: [f64; 2] = [0.012, 0.003];

/// Points, in blocks that are passed over together.
struct Cloud(Vec<(Point3<f64>, Vec<Point3<f64>>)>);

pub struct Obstacles {
    workspace: Workspace,
    others: Cloud,
    base: Cloud,
    /// These two move with the hand.
    part: Cloud,
    swept: Vec<Solid>,
    /// In the tool's frame.
    camera: Option<Solid>,
}

/// The arm and the part at one moment.
#[derive(Clone, Copy)]
pub struct Moment {
    pub tool: Isometry3<f64>,
    /// Of the part.
    pub motion: Isometry3<f64>,
    /// The fingers are meant to touch the target.
    pub is_engaged: bool,
}

impl Obstacles {
    /// With the `moving` part of this `object`. If that is its base, the others come along.
    pub fn new(object: &SeenObject, moving: usize, survey: &Survey, state: &ArmState, workspace: &Workspace) -> Self {
        let boxes: Vec<_> = object.estimate.parts.iter().map(|part| part.solid()).collect();
        let part_box = boxes[moving].clone();
        let (own, others): (Vec<_>, Vec<_>) =
            (voxels(&survey.points, survey.frames.min(3)).into_iter()).partition(|point| is_of_object(point, &boxes));
        // The camera's blur leaves specks around an object's foot.
        let is_speck =
            |group: &Vec<Point3<f64>>| group.len() < 10 && group.iter().all(|at| at.z < workspace.table_height + 0.03);
        let groups = touching_groups(others, |at| at.cast(), 2.0 * VOXEL_M as f32).into_iter();
        let mut others: Vec<_> = groups.filter(|group| !is_speck(group)).flatten().collect();
        others.extend(unseen_tops(&others, survey, workspace));
        let (mut part, mut base): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|point| is_of_part(point, &boxes, moving));
        part.extend(skin(&part_box));
        base.extend(skin(&boxes[0]));
        let in_tool = state.tool.inv_mul(&survey.camera);
        let camera = (in_tool.translation.vector.norm() < CARRIED_WITHIN_M)
            .then(|| Solid::between(CAMERA_BODY_M[0], CAMERA_BODY_M[1]).moved(&in_tool));
        let [others, base, part] = [others, base, part].map(Cloud::new);
        let swept = if moving == 0 { boxes } else { vec![part_box] };
        Self { workspace: workspace.clone(), others, base, part, swept, camera }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Of the hand and the part. That depends on no joint angles, so it is asked before any are sought.
    pub fn leave_room_for_hand(&self, moment: &Moment, width_m: f64) -> bool {
        let (panda, joints) = (Panda::get(), Joints::zeros());
        let (poses, camera) =
            (panda.link_poses(&joints, width_m), self.camera.iter().map(|solid| solid.moved(&moment.tool)));
        let placing = moment.tool * poses[panda.tool].inverse();
        let hand = panda.links.iter().zip(&poses).skip(panda.hand).flat_map(|(link, pose)| {
            let touches = moment.is_engaged && matches!(link.drive, Drive::Finger { .. });
            link.solids.iter().map(move |(solid, _)| (solid.moved(&(placing * pose)), touches))
        });
        let is_off_table = |solid: &Solid| solid.bounds().min.z > self.workspace.table_height + TABLE_CLEARANCE_M;
        let is_swept_clear = moment.motion == Isometry3::identity()
            || (self.swept.iter().map(|solid| solid.moved(&moment.motion)))
                .all(|solid| self.others.is_clear(&solid, 0.0) && !self.workspace.is_kept_out(solid));
        is_swept_clear
            && hand.chain(camera.map(|solid| (solid, false))).all(|(solid, touches)| {
                is_off_table(&solid)
                    && if touches {
                        self.others.is_clear(&solid, TARGET_CLEARANCE_M[1])
                    } else {
                        self.avoid(&solid, moment)
                    }
            })
    }

    /// Of the links between the robot's base and its hand.
    pub fn leave_room_for_arm(&self, moment: &Moment, joints: &Joints) -> bool {
        let panda = Panda::get();
        let links = panda.links.iter().zip(panda.link_poses(joints, 0.0)).take(panda.hand).skip(1);
        let mut solids = links.flat_map(|(link, pose)| link.solids.iter().map(move |(solid, _)| solid.moved(&pose)));
        solids.all(|solid| self.avoid(&solid, &Moment { is_engaged: false, ..*moment }))
            && self.workspace.table_clearance_m(joints) > TABLE_CLEARANCE_M
            && self.workspace.keep_out_clearance_m(joints) > CLEARANCE_M
    }

    fn avoid(&self, solid: &Solid, moment: &Moment) -> bool {
        let clearance_m = TARGET_CLEARANCE_M[usize::from(moment.is_engaged)];
        self.others.is_clear(solid, CLEARANCE_M)
            && self.base.is_clear(solid, clearance_m)
            && self.part.is_clear(&solid.moved(&moment.motion.inverse()), clearance_m)
    }
}

impl Cloud {
    fn new(points: Vec<Point3<f64>>) -> Self {
        let mut blocks = FxHashMap::<_, Vec<_>>::default();
        points.into_iter().for_each(|point| blocks.entry(cell(&point, BLOCK_M)).or_default().push(point));
        Self(
            blocks.into_iter().map(|(cell, points)| (cell.map(|at| (f64::from(at) + 0.5) * BLOCK_M), points)).collect(),
        )
    }

    fn is_clear(&self, solid: &Solid, clearance_m: f64) -> bool {
        let block_radius_m = BLOCK_M * 3_f64.sqrt() / 2.0 + clearance_m;
        let reach_m = solid.shape.bounds().max.coords.norm() + block_radius_m;
        let near = self.0.iter().filter(|(middle, _)| {
            (middle.coords - solid.pose.translation.vector).norm_squared() < reach_m * reach_m
                && solid.distance(middle) < block_radius_m
        });
        near.flat_map(|(_, points)| points).all(|point| solid.distance(point) > clearance_m)
    }
}

fn is_of_object(point: &Point3<f64>, boxes: &[Solid]) -> bool {
    boxes.iter().any(|one| one.distance(point) < OBJECT_MARGIN_M)
}

/// For a reading of the object.
fn is_of_part(point: &Point3<f64>, boxes: &[Solid], part: usize) -> bool {
    let to_part = boxes[part].distance(point);
    to_part < PART_MARGIN_M && boxes[0].distance(point) > -0.002
        || boxes.iter().all(|one| one.distance(point) >= to_part)
}

/// What a later look would show, with the part brought to `opening`.
pub fn foreseen(target: &Target, survey: &Survey, opening: f64) -> (Target, Survey) {
    let (joint, mut survey) = (target.joint(), survey.clone());
    let boxes: Vec<_> = target.object.estimate.parts.iter().map(|part| part.solid()).collect();
    let motion = joint.motion(opening - joint.opening);
    for point in survey.points.iter_mut().filter(|at| is_of_object(at, &boxes) && is_of_part(at, &boxes, joint.child)) {
        *point = motion * *point;
    }
    (target.opened_to(opening), survey)
}

/// What leaves the image by its upper edge may go on upwards, as a pole does.
fn unseen_tops(points: &[Point3<f64>], survey: &Survey, workspace: &Workspace) -> Vec<Point3<f64>> {
    let is_cut_off = |point: &&Point3<f64>| {
        let seen = survey.camera.inverse_transform_point(point);
        point.z > workspace.table_height + LEAST_POLE_M && seen.y < survey.upper_edge * seen.z + 2.0 * VOXEL_M
    };
    let column = |point: &Point3<f64>| {
        let (foot, steps) = (*point, ((workspace.max.z + ABOVE_TOOL_M - point.z) / CLEARANCE_M) as u32);
        (1..=steps).map(move |step| foot + Vector3::z() * CLEARANCE_M * f64::from(step))
    };
    points.iter().filter(is_cut_off).flat_map(column).collect()
}

fn cell(point: &Point3<f64>, size_m: f64) -> Point3<i32> {
    point.map(|at| (at / size_m).floor() as i32)
}

/// The middles of those with at least `least` readings.
fn voxels(points: &[Point3<f64>], least: usize) -> Vec<Point3<f64>> {
    let mut sums = FxHashMap::<_, (Vector3<f64>, usize)>::default();
    for point in points {
        let (sum, count) = sums.entry(cell(point, VOXEL_M)).or_default();
        (*sum, *count) = (*sum + point.coords, *count + 1);
    }
    sums.into_values().filter(|&(_, count)| count >= least).map(|(sum, count)| (sum / count as f64).into()).collect()
}

/// Points on a box that is smaller by the doubt.
fn skin(solid: &Solid) -> Vec<Point3<f64>> {
    let Shape::Cuboid { half_extents } = solid.shape else { return Vec::new() };
    let half = half_extents.map(|half| (half - BOX_DOUBT_M).clamp(0.0, 1.0));
    let steps = half.map(|half| (half / 0.008).ceil().max(1.0) as i32);
    let grid =
        (0..=steps.x).flat_map(|x| (0..=steps.y).flat_map(move |y| (0..=steps.z).map(move |z| Vector3::new(x, y, z))));
    let outer = grid.filter(|at| (0..3).any(|axis| at[axis] == 0 || at[axis] == steps[axis]));
    outer
        .map(|at| {
            solid.pose
                * Point3::from(at.cast().component_div(&steps.cast()).scale(2.0).add_scalar(-1.0).component_mul(&half))
        })
        .collect()
}
