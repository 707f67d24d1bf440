//! The flat faces of a scan and the straight edges between them. Scanners round edges off, so each edge is where two
//! fitted planes meet.

use nalgebra::{Matrix3, Point3, UnitQuaternion, Vector3};

use super::Sample;
use super::align::dominant_axes;
use super::guess::squared;
use super::spread::Spread;

const MAX_FACES: usize = 40;
const MIN_SAMPLES: usize = 25;
const BROAD_SAMPLES: usize = 400;
/// Lengths are shares of the diagonal.
const FLATNESS: f64 = 0.003;
const EDGE_REACH: f64 = 0.03;
const WIDE: f64 = 0.02;
const SAME_EDGE: f64 = 0.01;
const MIN_EDGE_LENGTH: f64 = 0.08;
/// Cosines, of 20° and of 40°.
const SAME_FACE: f64 = 0.94;
const MIN_EDGE_BEND: f64 = 0.77;

pub type Line = [Point3<f64>; 2];

pub struct Features {
    faces: Vec<Face>,
    pub edges: Vec<Line>,
    axes: UnitQuaternion<f64>,
    size: f64,
}

struct Face {
    plane: Sample,
    points: Vec<Point3<f64>>,
}

impl Features {
    pub fn find(samples: &[Sample], size: f64) -> Self {
        let lies_on = |plane: &Sample, (point, normal): &Sample| {
            plane.1.dot(normal) > SAME_FACE && plane.1.dot(&(point - plane.0)).abs() < FLATNESS * size
        };
        let (mut rest, mut faces) = (samples.to_vec(), Vec::new());
        while faces.len() < MAX_FACES {
            let support = |seed: &&Sample| rest.iter().take(1500).filter(|other| lies_on(seed, other)).count();
            let Some(mut plane) = rest.iter().rev().take(24).max_by_key(support).copied() else { break };
            for _ in 0..4 {
                plane = mean(rest.iter().filter(|other| lies_on(&plane, other))).unwrap_or(plane);
            }
            let mut on: Vec<_> = rest.extract_if(.., |other| lies_on(&plane, other)).collect();
            if on.len() < MIN_SAMPLES {
                break;
            }
            // The flatter half, without the rounding at its borders.
            for _ in 0..3 {
                on.sort_by(|a, b| b.1.dot(&plane.1).total_cmp(&a.1.dot(&plane.1)));
                plane = mean(on[..on.len() / 2].iter()).unwrap_or(plane);
            }
            // Along a face, its points tell the slope better than its normals do. Across a narrow one they do not.
            let points: Vec<_> = on.iter().map(|sample| sample.0).collect();
            let Spread { axes, reaches, .. } = Spread::of(&points);
            let share = |axis: usize| axes[axis].dot(&plane.1) / (1.0 + (reaches[axis] / (WIDE * size)).powi(2));
            plane.1 = (0..3).map(|axis| axes[axis] * share(axis)).sum::<Vector3<f64>>().normalize();
            faces.push(Face { plane, points });
        }
        faces.sort_by_key(|face| std::cmp::Reverse(face.points.len()));
        let pairs =
            faces.iter().enumerate().flat_map(|(index, one)| faces[..index].iter().map(move |other| [one, other]));
        // A rounded edge gives narrow faces of its own, whose edges give way to that of the larger faces.
        let mut edges = Vec::<Line>::new();
        for edge in pairs.filter_map(|pair| edge_between(pair, size)) {
            let is_on = |[from, to]: &Line, end: &Point3<f64>| {
                (end - from).cross(&(to - from).normalize()).norm() < SAME_EDGE * size
            };
            if !edges.iter().any(|known| edge.iter().all(|end| is_on(known, end))) {
                edges.push(edge);
            }
        }
        Self { edges, faces, axes: dominant_axes(&samples[..3000]), size }
    }

    pub fn face_at(&self, (point, normal): Sample) -> Sample {
        let height = |plane: &Sample| plane.1.dot(&(point - plane.0));
        let is_hit =
            |plane: &Sample| plane.1.dot(&normal) > MIN_EDGE_BEND && height(plane).abs() < 2.0 * FLATNESS * self.size;
        // The largest come first.
        match self.faces.iter().find(|face| is_hit(&face.plane)) {
            Some(Face { plane, points }) if points.len() > BROAD_SAMPLES => (point - plane.1 * height(plane), plane.1),
            // A rim is rounded all over, and is meant to be square with the rest.
            _ => (point, self.axes * squared(self.axes.inverse_transform_vector(&normal), 40.0)),
        }
    }
}

fn mean<'a>(samples: impl Iterator<Item = &'a Sample>) -> Option<Sample> {
    let zero = (0.0, Vector3::zeros(), Vector3::zeros());
    let (count, places, normals) = samples.fold(zero, |sum, one| (sum.0 + 1.0, sum.1 + one.0.coords, sum.2 + one.1));
    Some(((places / count).into(), normals.try_normalize(1e-9)?))
}

fn edge_between(faces: [&Face; 2], size: f64) -> Option<Line> {
    let [(first, one), (second, other)] = faces.map(|face| face.plane);
    let along = one.cross(&other).try_normalize(1e-9).filter(|_| one.dot(&other).abs() < MIN_EDGE_BEND)?;
    let heights = Vector3::new(0.0, other.dot(&(second - first)), 0.0);
    let origin = first + Matrix3::from_columns(&[one, other, along]).transpose().try_inverse()? * heights;
    let border = |face: &Face| {
        let across = along.cross(&face.plane.1);
        let places = face.points.iter().map(|point| (across.dot(&(point - origin)), along.dot(&(point - origin))));
        let near: Vec<_> = places.filter(|place| place.0.abs() < EDGE_REACH * size).collect();
        let left = near.iter().filter(|place| place.0 > 0.0).count();
        // A face that goes on beyond the line does not end there.
        let ends_here = near.len() >= 8 && 8 * left.min(near.len() - left) < near.len();
        ends_here.then(|| near.iter().fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at.1), high.max(at.1)]))
    };
    let (first, second) = (border(faces[0])?, border(faces[1])?);
    let ends = [first[0].max(second[0]), first[1].min(second[1])];
    (ends[1] - ends[0] > MIN_EDGE_LENGTH * size).then(|| ends.map(|end| origin + along * end))
}
