use akb_geometry::{Random, Support};
use akb_objects::{Estimate, JointKind};
use akb_perception::pose::{Input, MAX_DEPTH, NetworkConfig};
use nalgebra::{Point3, Quaternion, UnitQuaternion, Vector3};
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
    /// The part of each voter. All of a rigid object is its base.
    pub labels: Vec<Option<u8>>,
    pub on_face: Vec<bool>,
    /// In metres; `None` for an object that looks rigid.
    pub truth: Option<Estimate<Support>>,
}

impl Sample {
    pub fn of_scene(scene: &Scene, config: &NetworkConfig, random: &mut Random) -> Vec<Self> {
        let region = (random.random_bool(0.1) && !scene.objects.is_empty()).then(|| scene.detection(0));
        let mut samples = Vec::new();
        for cloud in scene.clouds(region) {
            // Most clouds are clutter, which is soon learnt.
            let is_clutter = cloud
                .points
                .iter()
                .step_by(cloud.points.len() / 12 + 1)
                .all(|point| scene.owner_at(&point.cast()).is_none());
            if !is_clutter || random.random_bool(0.15) {
                let sample = Input::new(&cloud, config).map(|input| Self::label(input, scene));
                samples.extend(sample.filter(|sample| sample.truth.is_some() || is_clutter || random.random_bool(0.5)));
            }
        }
        samples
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
        let Some((_, object, parts)) = shown.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Self { truth: None, labels: vec![Some(0); voters], on_face: vec![false; voters], input };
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
            input,
        }
    }

    /// Left and right exchanged, as the camera sees them.
    pub fn mirrored(mut self) -> Self {
        if self.truth.as_ref().is_some_and(symmetry::is_handed) {
            return self;
        }
        self.input.mirror();
        let Some(truth) = &mut self.truth else { return self };
        for part in &mut truth.parts {
            // The mirror image of the rotation, and a half turn so that the part's y is reversed in place of its x.
            let q = part.pose.rotation;
            let half_turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), std::f64::consts::PI);
            part.pose.rotation = UnitQuaternion::new_unchecked(Quaternion::new(q.w, q.i, -q.j, -q.k)) * half_turn;
            part.pose.translation.x *= -1.0;
        }
        for joint in &mut truth.joints {
            joint.point.x *= -1.0;
            joint.axis.as_mut_unchecked().x *= -1.0;
            // A screw stays right-handed.
            if joint.kind == JointKind::Revolute {
                joint.axis = -joint.axis;
            }
        }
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
