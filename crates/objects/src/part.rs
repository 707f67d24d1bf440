use std::path::PathBuf;
use std::sync::Arc;

use akb_files::Element;
use akb_geometry::{Bounds, Mesh, Moments, Solid};
use nalgebra::{Isometry3, Point3, Vector3};
use serde::{Deserialize, Serialize};

use crate::{Material, PartPhysics};

/// A rigid part of an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    /// Either list may be empty, and the other then stands in for it.
    pub visuals: Vec<Piece>,
    pub collisions: Vec<Piece>,
    /// Of the part's body. A generator leaves handles out of them.
    pub bounds: Bounds,
    pub center_of_mass: Point3<f64>,
    pub physics: PartPhysics,
    pub mass_source: MassSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MassSource {
    /// Weighed, or given by the file.
    Stated,
    /// The volume times the density of a known material.
    Material,
    /// Good enough to simulate, and never a training label.
    Assumed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub solid: Solid,
    pub color: Option<[u8; 3]>,
    pub stored: Option<Arc<Stored>>,
}

/// How a piece stood in its file, so that saving it loses nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub element: Element,
    pub file: Option<MeshFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeshFile {
    pub path: PathBuf,
    pub scale: Vector3<f64>,
    /// Its materials and textures.
    pub companions: Vec<PathBuf>,
}

impl Part {
    /// With no mass yet. Without pieces, it is a point at `origin`.
    pub fn new(name: &str, visuals: Vec<Piece>, collisions: Vec<Piece>, origin: Point3<f64>) -> Self {
        let mut part = Self {
            name: name.into(),
            visuals,
            collisions,
            bounds: Bounds::new(origin, origin),
            center_of_mass: origin,
            physics: PartPhysics { mass: 0.0, inertia: [0.0; 6], friction: Material::UNKNOWN.friction },
            mass_source: MassSource::Assumed,
        };
        part.fit_bounds();
        part
    }

    /// What it looks like.
    pub fn pieces(&self) -> &[Piece] {
        if self.visuals.is_empty() { &self.collisions } else { &self.visuals }
    }

    /// What it collides as. These need not be convex.
    pub fn colliding_pieces(&self) -> &[Piece] {
        if self.collisions.is_empty() { &self.visuals } else { &self.collisions }
    }

    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.pieces().iter().map(|piece| &piece.solid)
    }

    pub fn mesh(&self) -> Mesh {
        self.solids().map(Solid::mesh).collect()
    }

    /// Of its volume, in which overlaps count once and open meshes are closed.
    pub fn moments(&self) -> Moments {
        Moments::of_union(self.solids())
    }

    /// Of its mass, which stands where their volume does. Those of several parts add up.
    pub fn mass_moments(&self) -> Moments {
        Moments::new(self.physics.mass, &self.center_of_mass, &self.physics.spread())
    }

    /// Spreads `mass` evenly over `shape`.
    pub fn set_mass(&mut self, shape: &Moments, mass: f64, source: MassSource) {
        self.physics = PartPhysics::from_spread(mass, &shape.spread(), self.physics.friction);
        (self.center_of_mass, self.mass_source) = (shape.center(), source);
    }

    pub fn set_material(&mut self, shape: &Moments, material: Material) {
        self.set_mass(shape, shape.volume * material.density, MassSource::Material);
        self.physics.friction = material.friction;
    }

    pub fn transform(&mut self, motion: &Isometry3<f64>) {
        self.all_pieces().for_each(|piece| piece.solid.pose = motion * piece.solid.pose);
        self.bounds = Bounds::around(self.bounds.corners().map(|corner| motion * corner));
        self.center_of_mass = motion * self.center_of_mass;
        self.physics = self.physics.turned(&motion.rotation);
    }

    /// About the origin, at the same density.
    pub(crate) fn scale(&mut self, factor: f64) {
        for Piece { solid, stored, .. } in self.all_pieces() {
            solid.pose.translation.vector *= factor;
            solid.shape = solid.shape.scaled(factor);
            if let Some(Stored { file: Some(file), .. }) = stored.as_mut().map(Arc::make_mut) {
                file.scale *= factor;
            }
        }
        self.bounds = Bounds::new(self.bounds.min * factor, self.bounds.max * factor);
        self.center_of_mass *= factor;
        self.physics.mass *= factor.powi(3);
        self.physics.inertia = self.physics.inertia.map(|moment| moment * factor.powi(5));
    }

    /// Makes the bounds those of all its pieces.
    pub fn fit_bounds(&mut self) {
        if !self.pieces().is_empty() {
            self.bounds = Bounds::enclosing(self.solids().map(Solid::bounds));
        }
    }

    pub fn all_pieces(&mut self) -> impl Iterator<Item = &mut Piece> {
        self.visuals.iter_mut().chain(&mut self.collisions)
    }
}

impl Piece {
    pub fn new(solid: Solid, color: Option<[u8; 3]>) -> Self {
        Self { solid, color, stored: None }
    }
}
