use akb_geometry::{Support, seeded};
use akb_objects::{Estimate, Split};
use akb_perception::pose::{Input, NetworkConfig};
use akb_vision::{PreprocessConfig, find_objects};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use rand::RngExt;

use super::Scene;

/// A part with a smaller share of the votes does not show, and its object is then taught as rigid.
const MIN_PART_SHARE: f64 = 0.02;
/// With less of a cloud than this, the object is a fragment beside some clutter.
const MIN_OBJECT_SHARE: f64 = 0.2;

/// One cloud with what the network should say about it.
#[derive(Clone)]
pub struct Sample {
    pub input: Input,
    /// The part of each centre. All of a rigid object is its base.
    pub labels: Vec<Option<u8>>,
    /// In metres; `None` for an object that looks rigid.
    pub truth: Option<Estimate<Support>>,
}

impl Sample {
    /// The clouds of one training scene.
    pub fn of_scene(seed: u64, index: u64, config: &NetworkConfig) -> Vec<Self> {
        let (scene, mut random) = (Scene::draw(Split::Train, seed, index), seeded(!seed, index));
        let preprocess =
            PreprocessConfig { region: random.random_bool(0.15).then(|| scene.detection()), ..Default::default() };
        let clouds = scene.frame.as_ref().and_then(|frame| find_objects(frame, &preprocess).ok()).unwrap_or_default();
        let mut samples = Vec::new();
        for cloud in clouds {
            // Most clouds are clutter, which is soon learnt.
            let is_clutter = cloud
                .points
                .iter()
                .step_by(cloud.points.len() / 12)
                .all(|point| scene.part_at(&point.cast()).is_none());
            if !is_clutter || random.random_bool(0.2) {
                samples.extend(Input::new(&cloud, config).map(|input| Self::label(input, &scene)));
            }
        }
        samples
    }

    fn label(input: Input, scene: &Scene) -> Self {
        let to_camera = input.to_support.inverse().isometry;
        let part_at = |center| scene.part_at(&(to_camera * nalgebra::Point3::cast::<f64>(center * input.scale)));
        let labels: Vec<_> = input.centers.iter().map(|center| part_at(center).map(|part| part as u8)).collect();
        let share = |part| labels.iter().filter(|&&label| label == Some(part)).count() as f64 / labels.len() as f64;
        let shares: Vec<_> = (0..scene.truth.parts.len() as u8).map(share).collect();
        let shows_joint = scene.truth.joints.iter().all(|joint| joint.opening > 0.0)
            && shares.iter().all(|&share| share >= MIN_PART_SHARE)
            && shares.iter().sum::<f64>() >= MIN_OBJECT_SHARE;
        if shows_joint {
            Self { truth: Some(scene.truth.transformed(&input.to_support)), labels, input }
        } else {
            Self { truth: None, labels: vec![Some(0); labels.len()], input }
        }
    }

    /// Left and right exchanged, as the camera sees them.
    pub fn mirrored(mut self) -> Self {
        self.input.centers.iter_mut().for_each(|center| center.x = -center.x);
        self.input.offsets.iter_mut().for_each(|offset| offset.x = -offset.x);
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
            if joint.kind.turns() {
                joint.axis = -joint.axis;
            }
        }
        self
    }
}
