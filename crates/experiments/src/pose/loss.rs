//! What each head should say, and what it costs to say something else.

use akb_geometry::Bounds;
use akb_objects::JointKind;
use akb_perception::pose::{Head, Heads, NetworkConfig};
use nalgebra::{Point3, Vector3};
use tch::{Kind, Tensor};

use super::sample::Sample;

/// Each head's name in the log, and its weight in the loss.
const TERMS: [(Head, &str, f64); 16] = [
    (Head::Label, "label", 1.2),
    (Head::Nocs, "nocs", 2.5),
    (Head::JointType, "joint_type", 0.4),
    (Head::Heatmap, "heatmap", 0.3),
    (Head::Offset, "offset", 2.5),
    (Head::Axis, "axis", 1.5),
    (Head::Category, "category", 0.5),
    (Head::Front, "front", 1.2),
    (Head::Sides, "sides", 0.3),
    (Head::Size, "size", 1.5),
    (Head::PartBox, "part_box", 1.5),
    (Head::Opening, "opening", 2.0),
    (Head::Hinge, "hinge", 1.0),
    (Head::OnFace, "on_face", 0.3),
    (Head::Sure, "sure", 0.3),
    (Head::Stray, "stray", 0.4),
];
/// Votes on the front and the axis are right if they miss by less than this together: about 10° each.
const RIGHT: f64 = 0.35;

/// The votes of a perfect network, with classes one-hot. Channels that have no right answer are NaN. The one for
/// `Head::Sure` depends on the votes, so here it holds the voter's weight in the loss.
pub fn targets(sample: &Sample, config: &NetworkConfig) -> Vec<f32> {
    let heads = Heads::new(config);
    let mut votes = vec![f32::NAN; sample.labels.len() * heads.width()];
    let known = |name: &str| config.categories.iter().position(|one| one.name == name);
    let category = sample
        .truth
        .as_ref()
        .map_or(0, |truth| known(&truth.category).map_or(config.categories.len(), |index| index + 1));
    let choose = |vote: &mut [f32], head, class: usize| {
        vote[heads.channels(head)].iter_mut().enumerate().for_each(|(n, value)| *value = f32::from(n == class));
    };
    for (vote, &is_stray) in votes.chunks_mut(heads.width()).zip(&sample.strays) {
        choose(vote, Head::Category, category);
        vote[heads.channels(Head::Sure).start] = 1.0;
        vote[heads.channels(Head::Stray).start] = is_stray.into();
    }
    let Some(truth) = &sample.truth else { return votes };

    let (scale, base) = (f64::from(sample.input.scale), truth.parts[0].pose);
    // From where a part is now to the base's frame, with the part closed.
    let closing: Vec<_> = truth.closing_motions().iter().map(|motion| base.inverse() * motion).collect();
    let boxes: Vec<_> =
        truth.parts.iter().zip(&closing).map(|(part, closing)| part.solid().moved(closing).bounds()).collect();
    let whole = Bounds::enclosing(boxes.iter().copied());
    let nocs = |point: Point3<f64>| (point - whole.center()).component_div(&whole.size());
    let (front, size) = (base * Vector3::x(), (whole.size() / scale).map(f64::ln));
    let (sides_y, sides_x) = (4.0 * front.y.atan2(front.x)).sin_cos();
    let counts: Vec<_> = (0..truth.parts.len())
        .map(|part| sample.labels.iter().filter(|&&label| label == Some(part as u8)).count())
        .collect();
    let shown: Vec<_> = truth.joints.iter().filter(|joint| counts[joint.child] > 0).collect();
    let depth = |part| {
        std::iter::successors(truth.joint_of(part), |joint| truth.joint_of(joint.parent))
            .filter(|joint| counts[joint.child] > 0)
            .count()
    };
    let even_share = counts.iter().sum::<usize>() as f64 / (shown.len() + 1) as f64;

    for (index, vote) in votes.chunks_mut(heads.width()).enumerate() {
        let part = sample.labels[index].map(usize::from);
        choose(vote, Head::Label, part.map_or(0, |part| depth(part) + 1));
        let Some(part) = part else { continue };
        choose(vote, Head::JointType, truth.joint_of(part).map_or(JointKind::Fixed, |joint| joint.kind) as usize);
        let mut set = |channels: std::ops::Range<usize>, values: &[f64]| {
            vote[channels].iter_mut().zip(values).for_each(|(channel, &value)| *channel = value as f32);
        };
        let point = sample.input.centers[index].cast::<f64>() * scale;
        // A small part counts for more than its share of the voters.
        set(heads.channels(Head::Sure), &[(even_share / counts[part] as f64).sqrt().min(3.0)]);
        set(heads.nocs(depth(part)), nocs(closing[part] * point).as_slice());
        set(heads.channels(Head::Front), front.as_slice());
        set(heads.channels(Head::Sides), &[sides_x, sides_y]);
        set(heads.channels(Head::Size), size.as_slice());
        set(heads.channels(Head::OnFace), &[sample.on_face[index].into()]);
        set(
            heads.channels(Head::PartBox),
            [nocs(boxes[part].min).into(), <[f64; 3]>::from(nocs(boxes[part].max))].as_flattened(),
        );
        // The base has no joint of its own, so it votes on the only one that shows.
        let Some(joint) = truth.joint_of(part).or(shown.first().copied().filter(|_| shown.len() == 1)) else {
            continue;
        };
        set(heads.channels(Head::Axis), joint.axis.as_slice());
        set(heads.channels(Head::Opening), &[if joint.kind.turns() { joint.opening } else { joint.opening / scale }]);
        if joint.kind.turns() {
            let offset = (joint.point - point - joint.axis.scale(joint.axis.dot(&(joint.point - point)))) / scale;
            set(heads.channels(Head::Offset), offset.as_slice());
            set(heads.channels(Head::Heatmap), &[(1.0 - offset.norm()).max(0.0)]);
            set(heads.channels(Head::Hinge), nocs(closing[joint.parent] * joint.point).as_slice());
        }
    }
    votes
}

/// Cross-entropy for classes and odds. For the rest, the Euclidean distance, or its square: that is what the paper uses,
/// but it is ruled by the views that are ambiguous.
pub fn losses(votes: &Tensor, targets: &[f32], heads: &Heads, squared: bool) -> Vec<(&'static str, Tensor)> {
    // With channels first, each head is one block of memory and all of this vectorises.
    let by_channel = |tensor: &Tensor| tensor.view([-1, heads.width() as i64]).tr().contiguous();
    let widths = TERMS.map(|(head, ..)| heads.channels(head).len() as i64);
    let targets = by_channel(&Tensor::from_slice(targets).to(votes.device()));
    let known = targets.eq_tensor(&targets).to_kind(Kind::Float);
    let [votes, targets, known] =
        [by_channel(votes), targets.nan_to_num(0.0, None, None), known].map(|all| all.split_with_sizes(widths, 0));
    let square = |n: usize| ((&votes[n] - &targets[n]) * &known[n]).square().sum_dim_intlist(0, false, None);
    let odds = |n: usize, wanted: &Tensor| votes[n].softplus() - &votes[n] * wanted;
    let weights = targets[Head::Sure as usize].view(-1);
    let term = |(n, (head, name, weight)): (usize, (Head, &'static str, f64))| {
        let each = match head {
            Head::Label | Head::JointType | Head::Category => {
                -(votes[n].log_softmax(0, None) * &targets[n]).sum_dim_intlist(0, false, None)
            }
            Head::OnFace | Head::Stray => odds(n, &targets[n]) * &known[n],
            Head::Sure => {
                let miss = tch::no_grad(|| square(Head::Front as usize).sqrt() + square(Head::Axis as usize).sqrt());
                odds(n, &miss.lt(RIGHT).to_kind(Kind::Float)) * &known[Head::OnFace as usize]
            }
            _ if squared => square(n),
            _ => (square(n) + 1e-6).sqrt(),
        };
        (name, each.view(-1).dot(&weights) * (weight / weights.size()[0] as f64))
    };
    TERMS.into_iter().enumerate().map(term).collect()
}
