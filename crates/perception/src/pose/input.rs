use akb_geometry::{Camera, Cloud, Support, Transform, seeded};
use akb_vision::ObjectCloud;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use rand::seq::IndexedRandom;

use super::NetworkConfig;
use super::alignment::squarest_turn;
use super::neighbors::Neighbors;

/// Fewer points than this say nothing about a shape.
const MIN_POINTS: usize = 16;

/// One cloud as the network takes it: standing in the `Support` frame, scaled to unit size and grouped.
#[derive(Clone, Debug)]
pub struct Input {
    pub to_support: Transform<Camera, Support>,
    /// Where the camera is, in metres.
    pub viewpoint: Point3<f32>,
    /// Metres in a unit: twice the points' root-mean-square distance from their centroid.
    pub scale: f32,
    /// The points that vote. The first of them are the fine centres, and the first of those the coarse ones.
    pub centers: Vec<Point3<f32>>,
    /// From each fine centre to its neighbours in the cloud.
    pub offsets: Vec<Vector3<f32>>,
    /// For each coarse centre, its neighbours among `centers`.
    pub groups: Vec<u16>,
}

impl Input {
    /// `None` for a cloud that is nearly empty or not finite.
    pub fn new(cloud: &ObjectCloud, config: &NetworkConfig) -> Option<Self> {
        if cloud.points.len() < MIN_POINTS {
            return None;
        }
        let to_upright = upright_frame(cloud);
        // A fixed seed: the same cloud always gives the same estimate.
        let sample: Cloud<Camera> = cloud.points.sample(&mut seeded(0, 0), config.points).copied().collect();
        let sample = sample.transformed(&to_upright);
        let centroid = sample.centroid();
        let variance = sample.iter().map(|point| (point - centroid).norm_squared()).sum::<f32>() / sample.len() as f32;
        let scale = Some(2.0 * variance.sqrt()).filter(|scale| (1e-3..1e2).contains(scale))?;
        let mut points: Vec<_> = sample.iter().map(|point| point / scale).collect();
        let turn = UnitQuaternion::new(Vector3::z() * f64::from(squarest_turn(&points)));
        let rotation = turn.cast::<f32>().to_rotation_matrix();
        points.iter_mut().for_each(|point| *point = rotation * *point);
        let to_support = Transform::new(turn * to_upright.isometry);
        let viewpoint = to_support.isometry.translation.vector.cast().into();

        let (among_points, points) = (Neighbors::new(&points), &points);
        let chosen = among_points.spread(config.fine.centers);
        let offsets = (chosen.iter())
            .flat_map(|&center| {
                among_points.nearest(center, config.fine.neighbors).map(move |n| points[n] - points[center])
            })
            .collect();
        let mut centers: Vec<_> = chosen.iter().map(|&center| points[center]).collect();
        let among_centers = Neighbors::new(&centers);
        centers.extend(points.iter().cycle().take(config.voters - config.fine.centers));
        let groups =
            (0..config.coarse.centers).flat_map(|center| among_centers.nearest(center, config.coarse.neighbors));
        Some(Self {
            to_support,
            viewpoint,
            scale,
            offsets,
            groups: groups.map(|index| index as u16).collect(),
            centers,
        })
    }

    /// With x reversed.
    pub fn mirror(&mut self) {
        self.centers.iter_mut().chain([&mut self.viewpoint]).for_each(|point| point.x = -point.x);
        self.offsets.iter_mut().for_each(|offset| offset.x = -offset.x);
    }

    /// The points of its `cloud` whose nearest voter is chosen, and then the others.
    pub fn divide(&self, cloud: &ObjectCloud, is_chosen: impl Fn(usize) -> bool) -> [ObjectCloud; 2] {
        let (voters, to_support) = (Neighbors::new(&self.centers), self.to_support.isometry.cast::<f32>());
        let (chosen, others) =
            cloud.points.iter().partition(|&point| is_chosen(voters.nearest_to(&(to_support * point / self.scale))));
        [chosen, others].map(|points| cloud.with(Cloud::new(points)))
    }
}

/// On the support, with the camera towards -y.
fn upright_frame(cloud: &ObjectCloud) -> Transform<Camera, Support> {
    let origin = cloud.support.project(&cloud.points.centroid()).coords.cast::<f64>();
    let up = cloud.support.normal.into_inner().cast::<f64>();
    // Straight below the camera no direction leads away from it, so the top of the image has a small say.
    let away = origin - 1e-3 * Vector3::y();
    Transform::new(Isometry3::from_parts(origin.into(), UnitQuaternion::face_towards(&up, &away)).inverse())
}
