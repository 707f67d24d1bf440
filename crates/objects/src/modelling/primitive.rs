use std::f64::consts::{FRAC_PI_2, PI, TAU};

use akb_geometry::Mesh;
use nalgebra::{Point2, Point3, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::Line;
use super::caps::{around, distance_to_side, encloses};

const FACETS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PrimitiveKind {
    Box,
    Cylinder,
    Sphere,
    Cone,
    Capsule,
    /// It slopes down towards its front.
    Wedge,
    Torus,
}

/// A simple shape in the `Object` frame: it stands on the origin, and a round one turns about z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Primitive {
    pub kind: PrimitiveKind,
    /// Of its bounds. A round one's depth is its width too.
    pub size: Vector3<f64>,
}

impl PrimitiveKind {
    pub const ALL: [Self; 7] =
        [Self::Box, Self::Cylinder, Self::Sphere, Self::Cone, Self::Capsule, Self::Wedge, Self::Torus];

    pub fn is_round(self) -> bool {
        !matches!(self, Self::Box | Self::Wedge)
    }
}

impl Primitive {
    pub fn new(kind: PrimitiveKind, size: Vector3<f64>) -> Self {
        let width = (size.x + size.y) / 2.0;
        Self { kind, size: if kind.is_round() { Vector3::new(width, width, size.z) } else { size } }
    }

    /// In the xz plane. A round one's is the half that is turned about z.
    fn profile(&self) -> Vec<Point2<f64>> {
        let (half, height) = (self.size.x / 2.0, self.size.z);
        let corners = |all: &[[f64; 2]]| all.iter().map(|&corner| corner.into()).collect();
        let arc = |[x, z]: [f64; 2], [wide, high]: [f64; 2], from: f64, steps: u32| {
            let angles = (0..=steps).map(move |step| from + f64::from(step) * PI / 12.0);
            angles.map(move |angle| Point2::new(x + wide * angle.cos(), z + high * angle.sin()))
        };
        let dome = half.min(height / 2.0);
        match self.kind {
            PrimitiveKind::Box => corners(&[[-half, 0.0], [half, 0.0], [half, height], [-half, height]]),
            PrimitiveKind::Wedge => corners(&[[-half, 0.0], [half, 0.0], [-half, height]]),
            PrimitiveKind::Cylinder => corners(&[[0.0, 0.0], [half, 0.0], [half, height], [0.0, height]]),
            PrimitiveKind::Cone => corners(&[[0.0, 0.0], [half, 0.0], [0.0, height]]),
            PrimitiveKind::Sphere => arc([0.0, height / 2.0], [half, height / 2.0], -FRAC_PI_2, 12).collect(),
            PrimitiveKind::Capsule => arc([0.0, dome], [half, dome], -FRAC_PI_2, 6)
                .chain(arc([0.0, height - dome], [half, dome], 0.0, 6))
                .collect(),
            PrimitiveKind::Torus => {
                let tube = dome.min(half / 2.0);
                arc([half - tube, height / 2.0], [tube, height / 2.0], 0.0, 24).collect()
            }
        }
    }

    /// The distance from its surface, negative inside.
    pub fn distances(&self) -> impl Fn(&Point3<f64>) -> f64 + use<> {
        let (profile, is_round, half_width) = (self.profile(), self.kind.is_round(), self.size.y / 2.0);
        move |point| {
            let flat = Point2::new(if is_round { point.coords.xy().norm() } else { point.x }, point.z);
            // The side that closes a round profile runs along the axis, and is no surface.
            let sides = around(&profile).take(profile.len() - usize::from(is_round));
            let distance = sides.map(|side| distance_to_side(side, &flat)).fold(f64::MAX, f64::min);
            let distance = if encloses(&profile, &flat) { -distance } else { distance };
            let beyond = Vector2::new(distance, point.y.abs() - half_width);
            if is_round { distance } else { beyond.sup(&Vector2::zeros()).norm() + beyond.max().min(0.0) }
        }
    }

    pub fn area(&self) -> f64 {
        let swept = |[from, to]: [Point2<f64>; 2]| match self.kind.is_round() {
            true => (to - from).norm() * PI * (from.x + to.x),
            // With the triangles that this side adds to both ends.
            false => (to - from).norm() * self.size.y + from.coords.perp(&to.coords),
        };
        around(&self.profile()).map(swept).sum()
    }

    /// Copies of the profile: two for a prism, and a fan for a round shape.
    fn sections(&self) -> Vec<Vec<Point3<f64>>> {
        let profile = self.profile();
        let section =
            |[cos, sin]: [f64; 2], y: f64| profile.iter().map(|at| [at.x * cos, at.x * sin + y, at.y].into()).collect();
        let angles = (0..=FACETS).map(|facet| TAU * f64::from(facet % FACETS) / f64::from(FACETS));
        match self.kind.is_round() {
            true => angles.map(|angle| section([angle.cos(), angle.sin()], 0.0)).collect(),
            false => [-0.5, 0.5].map(|side| section([1.0, 0.0], side * self.size.y)).into(),
        }
    }

    pub fn mesh(&self) -> Mesh {
        let sections = self.sections();
        let mut skin = Mesh::loft(&sections);
        if self.kind.is_round() {
            // The first section is the last too, and the ends would lie face to face inside.
            skin.triangles.truncate(2 * FACETS as usize * sections[0].len());
        }
        Mesh::from_corners(skin.corners())
    }

    /// The lines that it is drawn with.
    pub fn wires(&self) -> Vec<Line> {
        let sections = self.sections();
        let drawn = sections.iter().step_by(sections.len().div_ceil(9)).flat_map(|section| around(section));
        let rings = (0..sections[0].len()).step_by(sections[0].len().div_ceil(5));
        drawn.chain(rings.flat_map(|at| sections.array_windows().map(move |[one, next]| [one[at], next[at]]))).collect()
    }

    /// The three through its middle, and a prism's edges.
    pub fn axes(&self) -> Vec<Line> {
        let middle = Point3::new(0.0, 0.0, self.size.z / 2.0);
        let axes = (0..3).map(|axis| [-0.7, 0.7].map(|end| middle + Vector3::ith(axis, end * self.size[axis])));
        axes.chain(self.wires().into_iter().filter(|_| !self.kind.is_round())).collect()
    }
}
