//! What the page is told. `page/src/protocol.ts` has the same fields.

use akb_objects::Material;
use akb_objects::modelling::{Line, Residual, Rig, Shell};
use anyhow::Result;
use serde_json::{Value, json};

use crate::draft::Draft;
use crate::history::History;
use crate::work::PartId;

/// Red is left for collisions, and yellow for axes.
const COLORS: [[u8; 3]; 8] = [
    [128, 164, 224],
    [64, 190, 160],
    [176, 132, 232],
    [232, 152, 84],
    [200, 204, 212],
    [164, 204, 92],
    [228, 132, 184],
    [188, 164, 132],
];

pub fn color_of(part: PartId) -> [u8; 3] {
    COLORS[part as usize % COLORS.len()]
}

impl Draft<'_> {
    pub fn state(&self, history: &History) -> Result<Value> {
        let (work, Rig { model, parts: shapes }) = (&self.work, self.rig()?);
        let facts = work.parts.iter().zip(&model.parts).zip(&shapes).enumerate().map(|(index, ((draft, part), shape))| {
            json!({
                "color": color_of(draft.id), "bounds": [part.bounds.min, part.bounds.max],
                "scanned_size": shape.shell.coarse.bounds.size().max(),
                "triangles": shape.shell.mesh.triangles.len(), "is_closed": shape.shell.is_closed,
                "volume": self.moments(draft, shape).volume, "mass": part.physics.mass, "mass_source": part.mass_source,
                "center_of_mass": part.center_of_mass, "inertia": part.physics.inertia, "friction": part.physics.friction,
                "joint_friction": index.checked_sub(1).map(|joint| model.joints[joint].friction),
            })
        });
        let path = akb_knowledge::path_in(&self.setting.args.out, &model);
        Ok(json!({
            "revision": history.revision, "undo": history.to_undo(), "redo": history.to_redo(),
            "work": work, "facts": facts.collect::<Vec<_>>(),
            "primitive": { "wires": work.primitive.wires(), "axes": work.primitive.axes(), "residual": Residual::of(&shapes[0], &work.primitive) },
            "materials": Material::ALL.map(|material| json!({ "name": material.name, "density": material.density })),
            "frames": self.setting.recordings.iter().map(|one| &one.name).collect::<Vec<_>>(),
            "export": { "is_taken": path.exists() && !history.exported.contains(&path), "path": path },
        }))
    }

    pub fn edges(&self) -> Result<Vec<Line>> {
        Ok(self.shapes()?.iter().flat_map(|shape| shape.edges()).collect())
    }
}

/// The coarse mesh, little-endian: the number of vertices as a u32, their coordinates as f32, then triangles as u32.
pub fn shape_bytes(shell: &Shell) -> Vec<u8> {
    let mesh = &shell.coarse.mesh;
    let coordinates = mesh.vertices.iter().flat_map(|vertex| vertex.iter().map(|&x| (x as f32).to_bits()));
    let words =
        [mesh.vertices.len() as u32].into_iter().chain(coordinates).chain(mesh.triangles.iter().flatten().copied());
    words.flat_map(u32::to_le_bytes).collect()
}
