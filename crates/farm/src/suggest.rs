//! Parts and joints as the pose network sees them, in views of the scan on a table.

use std::f64::consts::{PI, TAU};

use akb_geometry::{Base, Camera, Solid, Transform, seeded};
use akb_objects::modelling::{Placed, Proposal, typical_thread};
use akb_objects::{Estimate, Joint, JointEstimate, JointKind};
use akb_perception::{Device, PoseEstimator};
use akb_sim::camera::{ColoredSolid, SensorNoise, render};
use akb_vision::{Intrinsics, PreprocessConfig, find_objects};
use anyhow::{Context, Result};
use nalgebra::{Isometry3, Point3, Vector3};

use crate::draft::Draft;

const VIEWS: u32 = 16;
const ELEVATIONS_DEG: [f64; 2] = [35.0, 55.0];
/// The network knows things of this longest side, in metres. Others are shown to it scaled.
const KNOWN_SIZES: [f64; 2] = [0.08, 0.38];
/// How much doubt weighs against the distance of the whole scan from an estimate's boxes, as a share of its size.
const DOUBT_COST: f64 = 0.01;
/// And each part, since more boxes always lie nearer.
const PART_COST: f64 = 0.001;

impl Draft<'_> {
    pub fn suggest(&mut self) -> Result<()> {
        let weights = self.setting.args.pose.clone().unwrap_or_else(|| akb_files::shipped_model("pose.safetensors"));
        let (estimator, whole) = (PoseEstimator::load(&weights, Device::Cpu)?, self.whole()?);
        let size = whole.bounds().size().norm();
        // One view sees half of it, but the scan can tell which estimate explains the other half too.
        let cost = |estimate: &Estimate<Base>| {
            let boxes: Vec<_> = estimate.parts.iter().map(|part| part.solid()).collect();
            let distance = |at: Point3<f64>| boxes.iter().map(|one| one.distance(&at).abs() / size).fold(0.1, f64::min);
            whole.samples(1000).map(|sample| distance(sample.0)).sum::<f64>() / 1000.0
                + DOUBT_COST * (1.0 - estimate.confidence)
                + PART_COST * boxes.len() as f64
        };
        let estimates = look_around(&estimator, &whole).into_iter().filter(|estimate| !estimate.joints.is_empty());
        let best = estimates.map(|estimate| (cost(&estimate), estimate)).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, best) = best.context(
            "the network sees no joint. It needs the object upright and ajar: check step 1, or cut it by hand",
        )?;
        self.adopt(&whole, &proposal(&best))?;
        let moving: Vec<_> =
            self.work.parts[1..].iter().map(|part| format!("{} ({})", part.name, part.joint.kind.name())).collect();
        let doubt = if best.confident { "" } else { " The network is not confident." };
        self.notice = Some(format!("Suggested: {} with {}.{doubt}", best.category, moving.join(", ")));
        Ok(())
    }
}

/// In the scan's own frame and size.
fn look_around(estimator: &PoseEstimator, scan: &Placed) -> Vec<Estimate<Base>> {
    let bounds = scan.bounds();
    let scale = bounds.size().max().clamp(KNOWN_SIZES[0], KNOWN_SIZES[1]) / bounds.size().max();
    let mesh = scan.coarse_mesh().scaled(&Vector3::repeat(scale)).simplified(0.001);
    let (middle, floor) = (bounds.center() * scale, bounds.min.z * scale);
    let table = Solid::between([middle.x - 2.0, middle.y - 2.0, floor - 0.05], [middle.x + 2.0, middle.y + 2.0, floor]);
    let solids = [table, Solid::of_mesh(mesh)].map(|solid| ColoredSolid { solid, color: [180; 3] });
    let look = |view: u32| {
        let turn = Isometry3::rotation(Vector3::z() * TAU * (f64::from(view) + 0.3) / f64::from(VIEWS))
            * Isometry3::rotation(Vector3::y() * -ELEVATIONS_DEG[view as usize % 2].to_radians());
        let eye = middle + turn * Vector3::x() * (0.35 + bounds.size().norm() * scale);
        let camera = Transform::<Camera, Base>::looking_at(eye, middle);
        let rendering = render(&solids, &Intrinsics::centered(560, 420, 460.0), &camera);
        let frame = SensorNoise::default().capture(&rendering, false, &mut seeded(0, view.into())).ok()?;
        let clouds = find_objects(&frame, &PreprocessConfig { max_objects: 1, ..Default::default() }).ok()?;
        let mut estimate = estimator.estimate(&clouds).first()?.estimate.transformed(&camera);
        for part in &mut estimate.parts {
            (part.pose.translation.vector, part.size) = (part.pose.translation.vector / scale, part.size / scale);
        }
        for joint in &mut estimate.joints {
            (joint.point, joint.opening) =
                (joint.point / scale, joint.opening / if joint.kind.turns() { 1.0 } else { scale });
        }
        Some(estimate)
    };
    (0..VIEWS).filter_map(look).collect()
}

fn proposal(estimate: &Estimate<Base>) -> Proposal {
    let joint = |&JointEstimate { kind, parent, child, axis, point, opening }: &JointEstimate| {
        let part = &estimate.parts[child];
        let range =
            if kind.turns() { PI } else { 0.8 * part.size.dot(&part.pose.inverse_transform_vector(&axis).abs()) };
        Joint {
            limits: [-opening, (range - opening).max(0.0)],
            closed: -opening,
            thread: (kind == JointKind::Screw).then(typical_thread),
            ..Joint::new("", kind, [parent, child], axis, point)
        }
    };
    Proposal {
        category: estimate.category.clone(),
        parts: estimate.parts.iter().map(|part| (part.name.clone(), part.solid())).collect(),
        joints: estimate.joints.iter().map(joint).collect(),
    }
}
