//! A digital twin: a reconstructed object with its colours, joints, limits, collision shapes and inertials.

mod choice;
mod collisions;
mod colors;
mod joints;

use std::path::{Path, PathBuf};

use akb_files::FileError;
use akb_geometry::{Bounds, Camera, Moments, Object, Solid, Transform};
use akb_objects::{Estimate, Model, Part, PhysicsEstimate, Piece, assume_resistances};
use akb_perception::Reconstruction;
pub use choice::{check, choose};
pub use colors::Photo;
use nalgebra::{Point3, Translation3};
use serde_json::json;

pub struct Twin {
    /// In the `Object` frame, and closed at zero.
    pub model: Model,
    /// Where the real object stands.
    pub pose: Transform<Object, Camera>,
    /// How far each of its joints is open.
    pub openings: Vec<f64>,
    physics: Vec<PhysicsEstimate>,
}

impl Twin {
    /// `physics` has an entry for each part. The twin is named after its category and `id`.
    pub fn new(id: u32, reconstruction: &Reconstruction, physics: &[PhysicsEstimate], photo: Option<Photo>) -> Self {
        let base = &reconstruction.estimate.parts[0];
        let pose = Transform::<Object, Camera>::new(base.pose * Translation3::new(0.0, 0.0, -base.size.z / 2.0));
        let estimate: Estimate<Object> = reconstruction.estimate.transformed(&pose.inverse());
        let (closing, colors) = (estimate.closing_motions(), colors::of_parts(reconstruction, photo));
        let mut joints: Vec<_> = estimate.joints.iter().map(|joint| joints::closed(&estimate, joint)).collect();
        let part = |index: usize| {
            let (seen, shape) = (&estimate.parts[index], &reconstruction.shapes[index]);
            let (mesh, closed) = (shape.mesh(), closing[index] * seen.pose);
            let moments = Moments::within(&mesh);
            let collisions = collisions::of_part(&estimate, &reconstruction.shapes, &joints, index);
            let visuals = vec![Piece::new(Solid::of_mesh(mesh), Some(colors[index]))];
            let mut part = Part::new(&seen.name, visuals, collisions, Point3::origin());
            part.bounds = Bounds::new(-seen.size / 2.0, seen.size / 2.0);
            part.physics.friction = physics[index].physics.friction;
            part.set_mass(&moments, physics[index].physics.mass, physics[index].mass_source());
            part.transform(&closed);
            part
        };
        let parts: Vec<_> = (0..estimate.parts.len()).map(part).collect();
        assume_resistances(&mut joints, &parts);
        let (name, category) = (format!("{}_{id}", estimate.category), estimate.category.clone());
        Self {
            model: Model { name, category, parts, joints, source: None },
            pose,
            openings: estimate.joints.iter().map(|joint| joint.opening).collect(),
            physics: physics.to_vec(),
        }
    }

    /// Saves `NAME/model.urdf` with its meshes in `folder`, and beside it what a URDF cannot say. Returns the URDF's path.
    pub fn write(&self, folder: &Path, frame: &str) -> Result<PathBuf, FileError> {
        let urdf = folder.join(akb_knowledge::file_stem(&self.model.name)).join(akb_knowledge::FILE_NAME);
        akb_knowledge::urdf::write(&self.model, &urdf)?;
        let part = |(part, estimate): (&Part, &PhysicsEstimate)| {
            let mut entry = json!({ "name": part.name });
            PhysicsEstimate { physics: part.physics, ..*estimate }.add_to_json(&mut entry);
            entry
        };
        let rows: [[f64; 4]; 4] = self.pose.isometry.to_homogeneous().transpose().into();
        let joints =
            self.model.joints.iter().zip(&self.openings).map(|(joint, opening)| (joint.name.clone(), json!(opening)));
        let state = json!({
            "version": 1,
            "frame": frame,
            "pose": rows,
            "joint_positions": joints.collect::<serde_json::Map<_, _>>(),
            "parts": self.model.parts.iter().zip(&self.physics).map(part).collect::<Vec<_>>(),
        });
        akb_files::write_atomically(&urdf.with_file_name("twin.json"), format!("{state:#}\n"))?;
        Ok(urdf)
    }
}
