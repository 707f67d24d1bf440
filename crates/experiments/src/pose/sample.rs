use akb_geometry::{Random, Support};
use akb_objects::Estimate;
use akb_perception::pose::{FRAGMENT_SHARE, Input, MAX_DEPTH, NetworkConfig};
use akb_vision::ObjectCloud;
use nalgebra::Point3;
use rand::RngExt;

use crate::scenes::{Owner, Scene, symmetry};

/// A part with a smaller share of the voters does not show.
const MIN_PART_SHARE: f64 = 0.015;
/// With less of a cloud than this, an object is a fragment beside some clutter.
pub const MIN_OBJECT_SHARE: f64 = 0.15;
/// A closed part shows if its handle or lip covers this many pixels.
const MIN_HANDLE_PIXELS: f64 = 60.0;
/// How far a face may lie from its part's box, as a share of the cloud's scale and in metres.
const FACE_DEPTH: (f64, f64) = (0.03, 0.0045);

/// One cloud with what the network should say about it.
#[derive(Clone)]
pub struct Sample {
    pub input: Input,
    /// The part of each voter; `None` is the background, and all of a cloud without a `truth`.
    pub labels: Vec<Option<u8>>,
    pub on_face: Vec<bool>,
    /// Which voters lie on another open object.
    pub strays: Vec<bool>,
    /// In metres; `None` for an object that looks rigid.
    pub truth: Option<Estimate<Support>>,
}

impl Sample {
    pub fn of_scene(scene: &Scene, config: &NetworkConfig, random: &mut Random) -> Vec<Self> {
        let region = (random.random_bool(0.1) && !scene.objects.is_empty()).then(|| scene.detection(0));
        let clouds = scene.clouds(region);
        let sample = |cloud: &ObjectCloud| Some(Self::label(Input::new(cloud, config)?, scene));
        let mut samples = Vec::new();
        for (index, cloud) in clouds.iter().enumerate() {
            // Most clouds are clutter, which is soon learnt.
            let is_clutter = cloud
                .points
                .iter()
                .step_by(cloud.points.len() / 12 + 1)
                .all(|point| scene.owner_at(&point.cast()).is_none());
            let Some(first) = (!is_clutter || random.random_bool(0.15)).then(|| sample(cloud)).flatten() else {
                continue;
            };
            let others = [&clouds[..index], &clouds[index + 1..]].concat();
            samples.extend(first.second_look(cloud, &others, random).and_then(|cloud| sample(&cloud)));
            if first.truth.is_some() || is_clutter || random.random_bool(0.6) {
                samples.push(first);
            }
        }
        samples
    }

    /// What the estimator makes of strays: a few are cut out, and a whole cloud of them is joined to its neighbour. Here it
    /// is sometimes done without cause, as a network that errs would.
    fn second_look(&self, cloud: &ObjectCloud, others: &[ObjectCloud], random: &mut Random) -> Option<ObjectCloud> {
        let (share, centers) = (
            self.strays.iter().filter(|&&is_stray| is_stray).count() as f64 / self.strays.len() as f64,
            &self.input.centers,
        );
        let cut_out = |is_chosen: &dyn Fn(usize) -> bool| self.input.divide(cloud, is_chosen).into_iter().next();
        if share > FRAGMENT_SHARE || random.random_bool(0.06) {
            Some(cloud.joined(&others[cloud.neighbor(others)?]))
        } else if share > MIN_PART_SHARE {
            cut_out(&|voter| self.strays[voter])
        } else if self.truth.is_none() && random.random_bool(0.15) {
            let (middle, radius) = (centers.get(random.random_range(1..8))?, random.random_range(0.2..0.6));
            cut_out(&|voter| (centers[voter] - middle).norm() < radius)
        } else {
            None
        }
    }

    fn label(input: Input, scene: &Scene) -> Self {
        let (to_camera, scale, voters) =
            (input.to_support.inverse().isometry, f64::from(input.scale), input.centers.len());
        let owners: Vec<_> =
            input.centers.iter().map(|center| scene.owner_at(&(to_camera * (center.cast() * scale)))).collect();
        let share = |is_wanted: &dyn Fn(&Owner) -> bool| {
            owners.iter().flatten().filter(|(owner, _)| is_wanted(owner)).count() as f64 / voters as f64
        };
        // Of the objects that show a joint, the one with the most voters.
        let shown = (0..scene.objects.len()).filter_map(|index| {
            let (object, size) = (index as u8, share(&|owner| usize::from(owner.object) == index));
            let shares = |part: usize| share(&|owner| owner.object == object && usize::from(owner.part) == part);
            (size >= MIN_OBJECT_SHARE).then(|| Some((size, object, shown_parts(scene, object, shares)?)))?
        });
        let shown = shown.max_by(|a, b| a.0.total_cmp(&b.0));
        let is_stray = |(owner, _): (Owner, _)| {
            let truth = &scene.objects[usize::from(owner.object)].estimate;
            shown.as_ref().is_none_or(|(_, object, _)| *object != owner.object)
                && (symmetry::always_shows(truth) || truth.joints.iter().any(|joint| joint.opening > 0.0))
        };
        let strays = owners.iter().map(|owner| owner.is_some_and(is_stray)).collect();
        let Some((_, object, parts)) = shown else {
            return Self { truth: None, labels: vec![None; voters], on_face: vec![false; voters], strays, input };
        };
        let truth = &scene.objects[usize::from(object)];
        let own = owners.iter().map(|owner| {
            owner
                .filter(|(owner, _)| owner.object == object)
                .map(|(owner, surface)| (parts[usize::from(owner.part)], surface))
        });
        let is_on_face = |(part, surface): (u8, Point3<f64>)| {
            truth.estimate.parts[usize::from(part)].solid().distance(&surface).abs()
                < (FACE_DEPTH.0 * scale).min(FACE_DEPTH.1)
        };
        Self {
            labels: own.clone().map(|own| Some(own?.0)).collect(),
            on_face: own.map(|own| own.is_some_and(is_on_face)).collect(),
            truth: Some(symmetry::canonical(truth.estimate.transformed(&input.to_support), truth.is_foreign)),
            strays,
            input,
        }
    }

    /// With x reversed.
    pub fn mirrored(mut self) -> Self {
        if self.truth.as_ref().is_some_and(symmetry::is_handed) {
            return self;
        }
        self.input.mirror();
        self.truth.iter_mut().for_each(symmetry::mirror);
        self
    }
}

/// For each part of an object, itself if it shows, or else the part that it seems to belong to. `None` if no joint shows.
fn shown_parts(scene: &Scene, object: u8, share: impl Fn(usize) -> f64) -> Option<Vec<u8>> {
    let truth = &scene.objects[usize::from(object)].estimate;
    let (mut shown, mut depths) = (vec![0; truth.parts.len()], vec![0; truth.parts.len()]);
    for joint in &truth.joints {
        let has_handle = || {
            scene.pixels(|owner| *owner == Owner { object, part: joint.child as u8, sticks_out: true })
                >= MIN_HANDLE_PIXELS
        };
        let is_told_apart =
            joint.opening > 0.0 && !truth.is_round(joint) || symmetry::always_shows(truth) || has_handle();
        // A joint cannot be placed if it is carried by one that has moved unseen.
        let is_placed = usize::from(shown[joint.parent]) == joint.parent
            || truth.joint_of(joint.parent).is_none_or(|carrier| carrier.opening == 0.0);
        let shows =
            share(joint.child) >= MIN_PART_SHARE && is_placed && depths[joint.parent] < MAX_DEPTH && is_told_apart;
        shown[joint.child] = if shows { joint.child as u8 } else { shown[joint.parent] };
        depths[joint.child] = depths[joint.parent] + usize::from(shows);
    }
    let on_base: f64 = (0..shown.len()).filter(|&part| shown[part] == 0).map(share).sum();
    (on_base >= MIN_PART_SHARE && shown.iter().any(|&part| part > 0)).then_some(shown)
}
