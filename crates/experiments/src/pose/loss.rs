//! What each head should say, and what it costs to say something else.

use akb_geometry::Bounds;
use akb_objects::JointKind;
use akb_perception::pose::{Head, Heads, NetworkConfig};
use nalgebra::{Point3, Vector3};
use tch::{Kind, Tensor};

use super::sample::Sample;

/// Each head's name in the log, and its weight in the loss.
const TERMS: [(Head, &str, f64); 11] = [
    (Head::Label, "label", 1.0),
    (Head::Nocs, "nocs", 3.0),
    (Head::JointType, "joint_type", 0.3),
    (Head::Heatmap, "heatmap", 0.5),
    (Head::Offset, "offset", 3.0),
    (Head::Axis, "axis", 1.5),
    (Head::Category, "category", 0.5),
    (Head::Front, "front", 1.5),
    (Head::Size, "size", 1.5),
    (Head::PartBox, "part_box", 1.0),
    (Head::Opening, "opening", 2.0),
];

/// The votes of a perfect network, with classes one-hot. Channels that have no right answer are NaN.
pub fn targets(sample: &Sample, config: &NetworkConfig) -> Vec<f32> {
    let heads = Heads::new(config);
    let mut votes = vec![f32::NAN; sample.labels.len() * heads.width()];
    let category =
        sample.truth.as_ref().and_then(|truth| config.categories.iter().position(|one| one.name == truth.category));
    let choose = |vote: &mut [f32], head, class: usize| {
        vote[heads.channels(head)].iter_mut().enumerate().for_each(|(n, value)| *value = f32::from(n == class));
    };
    for (vote, label) in votes.chunks_mut(heads.width()).zip(&sample.labels) {
        choose(vote, Head::Label, label.map_or(0, |part| usize::from(part) + 1));
        if label.is_some() {
            choose(vote, Head::Category, category.map_or(0, |category| category + 1));
        }
    }
    let Some(truth) = &sample.truth else { return votes };

    let (scale, base) = (f64::from(sample.input.scale), truth.parts[0].pose);
    let joint_of = |part: usize| truth.joints.iter().find(|joint| joint.child == part);
    // From where a part is now to the base's frame, with the part closed.
    let closing: Vec<_> = (0..truth.parts.len())
        .map(|part| base.inverse() * joint_of(part).map_or_else(Default::default, |joint| joint.motion(-joint.opening)))
        .collect();
    let boxes: Vec<_> = truth
        .parts
        .iter()
        .zip(&closing)
        .map(|(part, closing)| Bounds::around(part.solid().moved(closing).corners()))
        .collect();
    let whole = Bounds::around(boxes.iter().flat_map(|bounds| [bounds.min, bounds.max]));
    let nocs = |point: Point3<f64>| (point - whole.center()).component_div(&whole.size());
    let (front, size) = (base * Vector3::x(), (whole.size() / scale).map(f64::ln));

    for ((vote, label), center) in votes.chunks_mut(heads.width()).zip(&sample.labels).zip(&sample.input.centers) {
        let Some(part) = label.map(usize::from) else { continue };
        choose(vote, Head::JointType, joint_of(part).map_or(JointKind::Fixed, |joint| joint.kind) as usize);
        let mut set = |channels: std::ops::Range<usize>, values: &[f64]| {
            vote[channels].iter_mut().zip(values).for_each(|(channel, &value)| *channel = value as f32);
        };
        let point = center.cast::<f64>() * scale;
        set(heads.nocs(part), nocs(closing[part] * point).as_slice());
        set(heads.channels(Head::Front), front.as_slice());
        set(heads.channels(Head::Size), size.as_slice());
        set(
            heads.channels(Head::PartBox),
            [nocs(boxes[part].min).into(), <[f64; 3]>::from(nocs(boxes[part].max))].as_flattened(),
        );
        // The base has no joint of its own, so it votes on the first.
        let joint = joint_of(part).unwrap_or(&truth.joints[0]);
        set(heads.channels(Head::Axis), joint.axis.as_slice());
        set(heads.channels(Head::Opening), &[if joint.kind.turns() { joint.opening } else { joint.opening / scale }]);
        if joint.kind.turns() {
            let offset = (joint.point - point - joint.axis.scale(joint.axis.dot(&(joint.point - point)))) / scale;
            set(heads.channels(Head::Offset), offset.as_slice());
            set(heads.channels(Head::Heatmap), &[(1.0 - offset.norm()).max(0.0)]);
        }
    }
    votes
}

/// Cross-entropy for classes. For the rest, the Euclidean distance: unlike its square, it is not ruled by the views
/// that are ambiguous.
pub fn losses(votes: &Tensor, targets: &[f32], heads: &Heads) -> Vec<(&'static str, Tensor)> {
    // With channels first, each head is one block of memory and all of this vectorises.
    let by_channel = |tensor: &Tensor| tensor.view([-1, heads.width() as i64]).tr().contiguous();
    let widths = TERMS.map(|(head, ..)| heads.channels(head).len() as i64);
    let targets = by_channel(&Tensor::from_slice(targets).to(votes.device()));
    let known = targets.eq_tensor(&targets).to_kind(Kind::Float);
    let [votes, targets, known] =
        [by_channel(votes), targets.nan_to_num(0.0, None, None), known].map(|all| all.split_with_sizes(widths, 0));
    let term = |(n, (head, name, weight)): (usize, (Head, &'static str, f64))| {
        let total = match head {
            Head::Label | Head::JointType | Head::Category => -(votes[n].log_softmax(0, None) * &targets[n]).sum(None),
            _ => (((&votes[n] - &targets[n]) * &known[n]).square().sum_dim_intlist(0, false, None) + 1e-6)
                .sqrt()
                .sum(None),
        };
        (name, total * (weight / votes[n].size()[1] as f64))
    };
    TERMS.into_iter().enumerate().map(term).collect()
}
