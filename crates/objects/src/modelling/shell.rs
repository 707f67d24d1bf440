use std::sync::{Arc, OnceLock};

use akb_geometry::{Bounds, Mesh, Moments, Solid, Surface, seeded};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::seq::SliceRandom;

use super::features::{Features, Line};

const SAMPLES: usize = 20_000;
/// A mesh with more triangles is shown and searched in a coarser form.
const MAX_COARSE_TRIANGLES: usize = 120_000;

/// A point of a surface, and the outward normal there.
pub type Sample = (Point3<f64>, Vector3<f64>);

/// A part's mesh, with stand-ins of a bounded size for all but cutting and saving it.
pub struct Shell {
    pub mesh: Mesh,
    pub coarse: Surface,
    pub moments: Moments,
    pub is_closed: bool,
    pub area: f64,
    /// In random order, so that any first few are spread evenly too.
    samples: Vec<Sample>,
    features: OnceLock<Features>,
}

/// A shell with a pose.
#[derive(Clone)]
pub struct Placed {
    pub shell: Arc<Shell>,
    pub pose: Isometry3<f64>,
}

impl Shell {
    /// `None` if the mesh has no area.
    pub fn new(mesh: Mesh) -> Option<Self> {
        let (area, mut random) = (mesh.area(), seeded(0, 0));
        let mut samples = mesh.sample_with_normals(SAMPLES, &mut random);
        samples.shuffle(&mut random);
        // A grid leaves about three triangles in each of its cells that a surface passes through.
        let cell = (3.0 * area / MAX_COARSE_TRIANGLES as f64).sqrt();
        let coarse = if mesh.triangles.len() > MAX_COARSE_TRIANGLES { mesh.simplified(cell) } else { mesh.clone() };
        (samples.len() == SAMPLES).then(|| Self {
            coarse: Surface::new(if coarse.triangles.is_empty() { mesh.clone() } else { coarse }, false),
            moments: Moments::of_union([&Solid::of_mesh(mesh.clone())]),
            is_closed: mesh.is_closed(),
            features: OnceLock::new(),
            mesh,
            area,
            samples,
        })
    }

    fn features(&self) -> &Features {
        self.features.get_or_init(|| Features::find(&self.samples, self.coarse.bounds.size().norm()))
    }
}

impl Placed {
    pub fn new(mesh: Mesh) -> Option<Self> {
        Some(Self { shell: Shell::new(mesh)?.into(), pose: Isometry3::identity() })
    }

    pub fn moved(&self, motion: &Isometry3<f64>) -> Self {
        Self { shell: self.shell.clone(), pose: motion * self.pose }
    }

    pub fn mesh(&self) -> Mesh {
        self.shell.mesh.clone().moved(&self.pose)
    }

    pub fn coarse_mesh(&self) -> Mesh {
        self.shell.coarse.mesh.clone().moved(&self.pose)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.shell.coarse.mesh.vertices.iter().map(|vertex| self.pose * vertex))
    }

    pub fn samples(&self, most: usize) -> impl Iterator<Item = Sample> + '_ {
        self.shell.samples.iter().take(most).map(|(point, normal)| (self.pose * point, self.pose * normal))
    }

    /// For each part, its share of `count` samples of them all.
    pub fn samples_of_each(parts: &[Self], count: usize) -> Vec<Vec<Sample>> {
        let area: f64 = parts.iter().map(|part| part.shell.area).sum();
        parts
            .iter()
            .map(|part| part.samples((count as f64 * part.shell.area / area).ceil() as usize).collect())
            .collect()
    }

    pub fn distance(&self, point: &Point3<f64>) -> f64 {
        self.shell.coarse.distance(&self.pose.inverse_transform_point(point))
    }

    /// The share of the way at which a straight move first meets it.
    pub fn blocks(&self, from: &Point3<f64>, to: &Point3<f64>) -> Option<f64> {
        let way = self.pose.inverse_transform_vector(&(to - from));
        self.shell.coarse.cast_ray(&self.pose.inverse_transform_point(from), &way, 1.0)
    }

    /// The straight edges between its flat faces.
    pub fn edges(&self) -> impl Iterator<Item = Line> + '_ {
        self.shell.features().edges.iter().map(|ends| ends.map(|end| self.pose * end))
    }

    /// A click on one noisy triangle, as the flat face that it belongs to, if there is one.
    pub fn face_at(&self, (point, normal): Sample) -> Sample {
        let local = (self.pose.inverse_transform_point(&point), self.pose.inverse_transform_vector(&normal));
        let (point, normal) = self.shell.features().face_at(local);
        (self.pose * point, self.pose * normal)
    }
}
