//! What a family's builder draws from, and adds its parts and joints to.

use akb_geometry::{Moments, Random, Solid};
use nalgebra::{Point3, UnitVector3, Vector3};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Variety;
use super::stock::Stock;
use crate::{Joint, JointKind, Material, Model, Part, Piece};

pub const BASE: usize = 0;
pub const BRIGHT_METAL: [u8; 3] = [200, 204, 210];
pub const DARK: [u8; 3] = [44, 46, 52];
pub const WHITE: [u8; 3] = [240, 236, 224];

pub struct Kit {
    /// Depth, width and height.
    pub size: Vector3<f64>,
    pub wall: f64,
    /// The base's, and a lighter one for what moves.
    pub color: [u8; 3],
    pub light_color: [u8; 3],
    plain: bool,
    material: Material,
    random: Random,
    parts: Vec<Part>,
    joints: Vec<Joint>,
}

impl Kit {
    pub fn new(mut random: Random, variety: &Variety, stocks: &[Stock]) -> Self {
        // Uniform in the logarithm, as everyday sizes are.
        let size = Vector3::from_fn(|axis, _| {
            variety.smallest[axis] * (variety.largest[axis] / variety.smallest[axis]).powf(random.random())
        });
        let Stock { mut material, fill, wall } = *stocks.choose(&mut random).expect("a family has materials");
        material.density *= fill * random.random_range(0.8..1.2);
        material.friction *= random.random_range(0.8..1.2);
        let color: [u8; 3] = std::array::from_fn(|_| random.random_range(50..200));
        Self {
            size,
            wall: random.random_range(wall[0]..wall[1]),
            color,
            light_color: color.map(|channel| channel + 45),
            plain: variety.plain,
            material,
            random,
            parts: Vec::new(),
            joints: Vec::new(),
        }
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.random::<f64>()
    }

    pub fn up_to(&mut self, most: usize) -> usize {
        self.random.random_range(1..=most.max(1))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    /// Whether to add something that a plain object lacks.
    pub fn extra(&mut self, probability: f64) -> bool {
        self.chance(probability) && !self.plain
    }

    /// Adds a part, whose bounds are those of `body`. Each part but the base is followed by its joint.
    pub fn part(&mut self, name: &str, body: impl IntoIterator<Item = Solid>, color: [u8; 3]) {
        let pieces = body.into_iter().map(|solid| Piece::new(solid, Some(color))).collect();
        self.parts.push(Part::new(name, pieces, Vec::new(), Point3::origin()));
    }

    /// Adds to the last part's body.
    pub fn add(&mut self, solids: impl IntoIterator<Item = Solid>, color: [u8; 3]) {
        self.trim(solids, color);
        self.parts.last_mut().expect("a part comes first").fit_bounds();
    }

    /// Adds handles and the like to the last part, outside its bounds.
    pub fn trim(&mut self, solids: impl IntoIterator<Item = Solid>, color: [u8; 3]) {
        let part = self.parts.last_mut().expect("a part comes first");
        part.visuals.extend(solids.into_iter().map(|solid| Piece::new(solid, Some(color))));
    }

    /// Hangs the last part on `parent`. A right-handed turn about `axis` opens it.
    pub fn hinge(&mut self, parent: usize, point: [f64; 3], axis: Vector3<f64>, [least, most]: [f64; 2]) -> &mut Joint {
        let range = self.between(least, most).to_radians();
        self.joint(JointKind::Revolute, parent, point.into(), axis, range)
    }

    /// Lets the last part slide out of the base's front.
    pub fn slide(&mut self, travel: f64) {
        let center = self.parts[self.joints.len() + 1].bounds.center();
        self.joint(JointKind::Prismatic, BASE, center, Vector3::x(), travel);
    }

    pub fn joint(
        &mut self,
        kind: JointKind,
        parent: usize,
        point: Point3<f64>,
        axis: Vector3<f64>,
        range: f64,
    ) -> &mut Joint {
        let child = self.joints.len() + 1;
        let name = format!("{}_joint", self.parts[child].name);
        let joint = Joint::new(&name, kind, [parent, child], UnitVector3::new_normalize(axis), point);
        self.joints.push(Joint { limits: [0.0, range], ..joint });
        &mut self.joints[child - 1]
    }

    pub fn finish(mut self, name: String, category: &str) -> Model {
        for part in &mut self.parts {
            let shape: Moments = part.solids().map(Solid::moments).sum();
            part.set_material(&shape, self.material);
        }
        self.set_resistances();
        let mut model = Model { name, category: category.into(), parts: self.parts, joints: self.joints, source: None };
        model.stand_on_origin();
        model
    }

    /// A hinge is stiff enough to hold its load at any angle: a lid that falls shut cannot be left ajar.
    fn set_resistances(&mut self) {
        let mut weights: Vec<_> = self.parts.iter().map(|part| 9.81 * part.physics.mass).collect();
        let mut torques = vec![0.0; weights.len()];
        for index in (0..self.joints.len()).rev() {
            let Joint { kind, parent, child, axis, point, .. } = self.joints[index];
            let part = &self.parts[child];
            let lever = (part.center_of_mass - point).cross(&axis).norm().max(0.1 * part.bounds.size().max());
            torques[child] += 9.81 * part.physics.mass * lever;
            if let Some(carrier) = parent.checked_sub(1) {
                torques[parent] += torques[child] + weights[child] * (point - self.joints[carrier].point).norm();
                weights[parent] += weights[child];
            }
            (self.joints[index].friction, self.joints[index].damping) = match kind.turns() {
                true => (torques[child] * self.between(1.15, 1.6), torques[child] * self.between(0.02, 0.1)),
                false => (weights[child] * self.between(0.15, 0.35), weights[child] * self.between(0.1, 0.6)),
            };
        }
    }
}
