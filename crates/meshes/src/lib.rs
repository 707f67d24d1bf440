//! Mesh files (OBJ, STL, PLY and COLLADA) and point clouds (PLY and PCD).

mod cloud;
mod collada;
mod obj;
mod ply;
mod polygons;
mod stl;

use std::path::{Path, PathBuf};

use akb_files::FileError;
use akb_geometry::Mesh;

pub use cloud::{LoadedCloud, is_cloud, read_cloud};
pub use stl::stl_bytes;

pub const MAX_MESH_BYTES: u64 = 1 << 30;
pub const MAX_TRIANGLES: usize = 20_000_000;
/// In the file's own unit.
const MAX_COORDINATE: f64 = 1e9;
const NO_TRIANGLES: &str = "it has no triangles";

#[derive(Debug, Default)]
pub struct LoadedMesh {
    pub mesh: Mesh,
    /// The mean, if the file gives any.
    pub color: Option<[u8; 3]>,
    /// The material and texture files that it names, and that exist.
    pub companions: Vec<PathBuf>,
}

#[derive(Debug)]
pub enum Scan {
    Mesh(LoadedMesh),
    Cloud(LoadedCloud),
}

/// The format goes by the file's extension.
pub fn read_mesh(path: &Path) -> Result<LoadedMesh, FileError> {
    let mut loaded = read_file(path, obj::read)?;
    loaded.companions.retain(|companion| companion.is_file());
    Ok(loaded)
}

/// A mesh, or the points of a file that has no faces. No file that it names is opened.
pub fn read_scan(path: &Path) -> Result<Scan, FileError> {
    match &*extension(path) {
        "pcd" => read_cloud(path).map(Scan::Cloud),
        _ => match read_file(path, obj::read_alone) {
            Err(FileError::Malformed { cause, .. }) if cause == NO_TRIANGLES && is_cloud(path) => {
                read_cloud(path).map(Scan::Cloud)
            }
            read => read.map(Scan::Mesh),
        },
    }
}

fn read_file(path: &Path, read_obj: fn(Vec<u8>, &Path) -> Result<LoadedMesh, String>) -> Result<LoadedMesh, FileError> {
    let malformed = |cause: String| FileError::Malformed { path: path.into(), cause };
    let read = match &*extension(path) {
        "obj" => read_obj,
        "stl" => stl::read,
        "ply" => ply::read,
        "dae" => collada::read,
        _ => return Err(malformed("a mesh must be an OBJ, STL, PLY or DAE file".into())),
    };
    let bytes = akb_files::read_bytes(path, MAX_MESH_BYTES)?;
    if bytes.is_empty() {
        return Err(FileError::Empty { path: path.into() });
    }
    read(bytes, path.parent().unwrap_or(path)).and_then(checked).map_err(malformed)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Text without a byte-order mark, carriage returns or empty lines, which parsers trip over.
fn tidied(bytes: &[u8]) -> Vec<u8> {
    text(bytes)
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect::<String>()
        .into()
}

fn checked(loaded: LoadedMesh) -> Result<LoadedMesh, String> {
    let mut coordinates = loaded.mesh.vertices.iter().flat_map(|vertex| vertex.iter());
    match (coordinates.find(|x| x.is_nan() || x.abs() > MAX_COORDINATE), loaded.mesh.triangles.len()) {
        (Some(coordinate), _) => Err(format!("a vertex has the coordinate {coordinate:e}")),
        (_, 0) => Err(NO_TRIANGLES.into()),
        (_, count) if count > MAX_TRIANGLES => Err(too_many_triangles()),
        _ => Ok(loaded),
    }
}

fn too_many_triangles() -> String {
    format!("it has more than the limit of {MAX_TRIANGLES} triangles")
}

/// Names in comments and materials may be in any encoding, and do not matter.
fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file that another names, perhaps as Windows writes paths.
fn beside(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.trim().trim_start_matches("file://").replace('\\', "/"))
}

/// The mean of colours from 0 to 1, each with a weight.
fn mean_color(colors: impl IntoIterator<Item = ([f64; 3], f64)>) -> Option<[u8; 3]> {
    let sum: nalgebra::Vector4<f64> =
        colors.into_iter().map(|(color, weight)| nalgebra::Vector3::from(color).push(1.0) * weight).sum();
    (sum.w > 0.0).then(|| sum.xyz().map(|channel| (255.0 * channel / sum.w).round() as u8).into())
}

#[cfg(test)]
mod tests;
