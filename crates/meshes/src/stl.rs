use std::path::Path;

use akb_geometry::Mesh;
use nalgebra::Point3;

use crate::{LoadedMesh, text};

const HEADER: usize = 80;
const TRIANGLE: usize = 50;

pub fn read(mut bytes: Vec<u8>, _folder: &Path) -> Result<LoadedMesh, String> {
    let count = bytes.get(HEADER..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let binary_size = HEADER + 4 + TRIANGLE * count.unwrap_or(0);
    // Many binary files begin with "solid" too. Only text has no zero bytes, and goes on with a facet.
    let start = text(&bytes[..bytes.len().min(2048)]).to_lowercase();
    if start.trim_start().starts_with("solid")
        && (start.contains("facet") || start.contains("endsolid"))
        && !start.contains('\0')
    {
        bytes = text(&bytes).to_ascii_lowercase().into_bytes();
    } else if bytes.len() < binary_size {
        let (count, size) = (count.unwrap_or(0), bytes.len());
        return Err(format!(
            "it is cut short, or no STL: {count} triangles need {binary_size} bytes, and it has {size}"
        ));
    } else if bytes.len() >= binary_size + TRIANGLE {
        return Err(format!(
            "it is no valid STL: it is longer than the {} triangles that it counts",
            count.unwrap_or(0)
        ));
    } else {
        bytes.truncate(binary_size);
        bytes[..HEADER].fill(0);
    }
    let scene = mesh_loader::stl::from_slice(&bytes).map_err(|cause| format!("it is no valid STL: {cause}"))?;
    drop(bytes);
    let faces = scene
        .meshes
        .iter()
        .flat_map(|mesh| mesh.faces.iter().map(|face| face.map(|index| mesh.vertices[index as usize])));
    let mesh = Mesh::from_corners(faces.map(|corners| corners.map(|corner| Point3::from(corner).cast())));
    Ok(LoadedMesh { mesh, ..LoadedMesh::default() })
}

/// A binary STL file.
pub fn stl_bytes(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = [&[0; HEADER][..], &(mesh.triangles.len() as u32).to_le_bytes()].concat();
    for corners @ [a, b, c] in mesh.corners() {
        let normal = Mesh::area_vector(corners).try_normalize(0.0).unwrap_or_default();
        let numbers = [normal, a.coords, b.coords, c.coords].into_iter().flat_map(<[f64; 3]>::from);
        bytes.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0; 2]));
    }
    bytes
}
