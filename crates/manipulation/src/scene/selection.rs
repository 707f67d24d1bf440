//! Which part a goal means.

use akb_geometry::Base;
use akb_objects::{Estimate, JointEstimate, JointKind};

use super::casing::Casing;
use super::panel::panel_of;
use super::{SeenObject, Survey, Target, View};
use crate::{Failure, Goal};

/// Frames agree when they put a part within this of each other.
const AGREEMENT_M: f64 = 0.03;
/// Joints that only a handle tells of are numbered from here.
const FIRST_CLOSED_ID: u32 = 101;
/// A hinge and a slide that are open by less count as closed.
const AJAR: [f64; 2] = [0.12, 0.015];
/// No handle looks like a part that is open by more.
const WIDE: [f64; 2] = [0.35, 0.045];
/// A second attempt is on the object that is within this of where the hand let go, and on the part that
/// would be within the next at the same opening.
const SAME_OBJECT_M: f64 = 0.2;
const SAME_PART_M: f64 = 0.05;

/// With its joint's id.
type Candidate = (u32, Target);

impl Target {
    pub(crate) fn select(goal: &Goal, views: &[View], survey: &Survey) -> Result<Self, Failure> {
        let is_meant = |object: &&SeenObject| match goal.let_go {
            Some((near, _)) => object.estimate.parts.iter().any(|part| part.solid().distance(&near) < SAME_OBJECT_M),
            None => goal.object.is_none_or(|id| id == object.id),
        };
        let Some(newest) = views.last() else { return Err(Failure::NoObject("no frame has come".into())) };
        let objects: Vec<_> =
            newest.objects.iter().filter(is_meant).filter(|one| survey.shows(&one.estimate)).collect();
        let mut candidates = Vec::new();
        match &goal.model {
            Some(model) => candidates.extend(of_known(&model.find(&objects, newest, survey)?, survey)),
            None => {
                candidates.extend(objects.iter().flat_map(|object| of_seen(object, goal, views, survey)));
                keep_those_that_show(&mut candidates, survey);
            }
        }
        let all = listed(&candidates);
        candidates.retain(|(id, target)| {
            goal.joint.is_none_or(|wanted| wanted == *id) && goal.kind().is_none_or(|kind| kind == target.joint().kind)
        });
        if let Some((place, opening)) = goal.let_go {
            // Never a neighbour of the part that was asked for.
            let distance = |(_, target): &Candidate| {
                target.part().distance(&(target.joint().motion(target.joint().opening - opening) * place))
            };
            candidates.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            candidates.retain(|candidate| distance(candidate) < SAME_PART_M);
            candidates.truncate(1);
        }
        // Of one object's parts, the one that stands ajar is meant.
        let is_one_object = candidates.iter().all(|(_, target)| target.object.id == candidates[0].1.object.id);
        if is_one_object && candidates.iter().any(|(_, target)| is_ajar(target.joint())) {
            candidates.retain(|(_, target)| is_ajar(target.joint()));
        }
        let doubtful: Vec<_> =
            objects.iter().filter(|one| !one.estimate.joints.is_empty()).map(|one| describe(one)).collect();
        match candidates.len() {
            1 => Ok(candidates.remove(0).1),
            0 if !all.is_empty() => Err(Failure::NoObject(format!("the goal fits none of {all}"))),
            0 if objects.iter().any(|one| {
                one.estimate.confident && !one.estimate.joints.iter().any(|joint| can_open(&one.estimate, joint))
            }) =>
            {
                Err(Failure::NoGrasp(format!("only lids, doors and drawers can be moved, not {}", doubtful.join("; "))))
            }
            0 if !doubtful.is_empty() => Err(Failure::NotConfident(doubtful.join("; "))),
            0 => Err(Failure::NoObject(match goal.object.filter(|_| objects.is_empty()) {
                Some(id) => format!("no object with the id {id} is within reach"),
                None => "nothing within reach shows a joint or a handle".into(),
            })),
            _ => Err(Failure::Ambiguous(listed(&candidates))),
        }
    }
}

/// Perception may report a part twice, or imagine a second one beside it. The depth settles that.
fn keep_those_that_show(candidates: &mut Vec<Candidate>, survey: &Survey) {
    let shows: Vec<_> =
        candidates.iter_mut().map(|(_, target)| target.handle.is_some() || target.measure(survey)).collect();
    let are_one = |a: &Target, b: &Target| match (a.handle, b.handle) {
        (Some(a), Some(b)) => (a.foot.middle() - b.foot.middle()).norm() < AGREEMENT_M,
        _ => !a.panel().0.over(&[b.panel().0.middle()], -0.05..0.05, 0.0).is_empty(),
    };
    let support = |target: &Target| target.panel().0.over(&survey.points, -0.008..0.008, 0.0).len();
    let all: Vec<_> = candidates.drain(..).zip(shows).collect();
    // A double is often a block that holds both the part and some of the base.
    let rank = |((id, target), shows): &(Candidate, bool)| {
        (*shows, -(target.panel().1 / 0.02) as i64, support(target), target.object.id, *id)
    };
    let stands = |one @ ((_, a), shows): &(Candidate, bool)| {
        !all.iter().any(|other @ ((_, b), other_shows)| {
            let are_rivals = are_one(a, b) || are_one(b, a) || (a.object.id == b.object.id && shows != other_shows);
            are_rivals && rank(other) > rank(one)
        })
    };
    candidates.extend(all.iter().filter(|one| stands(one)).map(|(candidate, _)| candidate.clone()));
}

/// The open joints that most frames agree on or, without any, those that its handles tell of.
fn of_seen(object: &SeenObject, goal: &Goal, views: &[View], survey: &Survey) -> Vec<Candidate> {
    let place = |estimate: &Estimate<Base>, joint: &JointEstimate| estimate.parts[joint.child].pose.translation.vector;
    let is_agreed = |joint: &JointEstimate| {
        let shows_it = |other: &SeenObject| {
            let is_it = |own| (place(&other.estimate, own) - place(&object.estimate, joint)).norm() < AGREEMENT_M;
            other.estimate.confident && other.estimate.joints.iter().any(is_it)
        };
        2 * views.iter().filter(|view| view.objects.iter().any(shows_it)).count() > views.len()
    };
    let agreed: Vec<_> =
        joints_of(object).filter(|(_, target)| is_ajar(target.joint()) && is_agreed(target.joint())).collect();
    // The network may take a handle for a part that is slightly ajar, and the depth itself shows that all is closed.
    // And the tracker may still hold the opening of an object that stood here before.
    let is_wide = |(_, target): &Candidate| {
        target.joint().opening > WIDE[usize::from(!target.joint().kind.turns())] && target.clone().measure(survey)
    };
    let Some(casing) = Casing::fit(&object.estimate, survey).filter(|_| !agreed.iter().any(is_wide)) else {
        return agreed;
    };
    let targets = casing.readings(goal.kind()).into_iter().map(|(estimate, handle)| {
        let physics = (0..2).filter_map(|part| object.physics.get(part).or(object.physics.first()).copied()).collect();
        Target { object: SeenObject { id: object.id, estimate, physics }, index: 0, handle: Some(handle) }
    });
    (FIRST_CLOSED_ID..).zip(targets).collect()
}

/// All joints of an object whose estimate is certain. A closed one gets the handle that is on its part.
fn of_known(object: &SeenObject, survey: &Survey) -> Vec<Candidate> {
    let handles = Casing::fit(&object.estimate, survey).map(|casing| casing.handles).unwrap_or_default();
    let with_handle = |(id, target): Candidate| {
        let own = handles.iter().filter(|handle| target.part().distance(&handle.foot.middle()) < 0.008);
        let handle = own.max_by(|a, b| a.reach_m.total_cmp(&b.reach_m)).copied();
        (id, Target { handle, ..target })
    };
    joints_of(object).map(with_handle).collect()
}

fn joints_of(object: &SeenObject) -> impl Iterator<Item = Candidate> {
    let openable = object.estimate.joints.iter().enumerate().filter(|(_, joint)| can_open(&object.estimate, joint));
    openable.map(|(index, _)| (index as u32 + 1, Target { object: object.clone(), index, handle: None }))
}

/// Perception knows more kinds than the hand does: a pedal, a cutter's blade and a stapler's arm are too small.
fn can_open(estimate: &Estimate<Base>, joint: &JointEstimate) -> bool {
    let least_half = match joint.kind {
        JointKind::Revolute if !estimate.is_round(joint) => [0.028, 0.028],
        JointKind::Prismatic => [0.028, 0.008],
        _ => return false,
    };
    let top = |part: usize| estimate.parts[part].solid().bounds().max.z - estimate.parts[0].solid().bounds().min.z;
    let is_a_pedal = joint.kind.turns() && top(joint.child) < 0.4 * top(0);
    !is_a_pedal && joint.parent == 0 && panel_of(&estimate.parts[joint.child], joint).0.half > least_half.into()
}

pub(crate) fn is_ajar(joint: &JointEstimate) -> bool {
    joint.opening > AJAR[usize::from(!joint.kind.turns())]
}

fn listed(candidates: &[Candidate]) -> String {
    let text = |(id, target): &Candidate| {
        let (SeenObject { id: object, estimate, .. }, joint) = (&target.object, target.joint());
        let at = target.handle.map_or(target.part().pose.translation.vector, |handle| handle.foot.middle().coords);
        let (name, opening) = (&estimate.parts[joint.child].name, joint.opening_text());
        format!("{object}.{id}, a {name} at ({:.2}, {:.2}, {:.2}) m that is open by {opening}", at.x, at.y, at.z)
    };
    candidates.iter().map(text).collect::<Vec<_>>().join("; ")
}

pub(crate) fn describe(SeenObject { id, estimate, .. }: &SeenObject) -> String {
    let at = estimate.parts[0].pose.translation;
    format!("{id}, a {} at ({:.2}, {:.2}) m with confidence {:.2}", estimate.category, at.x, at.y, estimate.confidence)
}
