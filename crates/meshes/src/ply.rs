use std::path::Path;

use akb_geometry::Mesh;
use nalgebra::Point3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Ply, Property, PropertyAccess, PropertyAccessResult};

use crate::polygons::triangulate;
use crate::{LoadedMesh, beside, mean_color, text, tidied};

/// A vertex or a face.
struct Record {
    position: [f32; 3],
    color: Option<[u8; 3]>,
    corners: Option<Box<[u32]>>,
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self { position: [f32::NAN; 3], color: None, corners: None }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let among = |names: &[&str]| names.iter().position(|known| name.eq_ignore_ascii_case(known));
        let set = if let Some(axis) = among(&["x", "y", "z"]) {
            property.to_f32_lossy().map(|value| self.position[axis] = value)
        } else if let Some(channel) = among(&["red", "green", "blue"]) {
            property.to_u8_color_lossy().map(|value| self.color.get_or_insert_default()[channel] = value)
        } else if among(&["vertex_indices", "vertex_index"]).is_some() {
            property.to_u32_list().map(|corners| self.corners = Some(corners.into()))
        } else {
            return PropertyAccessResult::Ignored;
        };
        set.map_or(PropertyAccessResult::UnsupportedType, |()| PropertyAccessResult::Set)
    }
}

fn parse(mut bytes: Vec<u8>) -> Result<Ply<Record>, String> {
    if text(&bytes[..bytes.len().min(64)]).contains("format ascii") {
        bytes = tidied(&bytes);
    }
    let parser = Parser::<Record>::new();
    let header = parser.read_ply_header(&mut bytes.as_slice()).map_err(invalid)?;
    // Such records take no bytes, so the end of the file would not stop the parser from making them.
    if let Some(hollow) = header.elements.values().find(|one| one.count > 0 && one.properties.is_empty()) {
        return Err(invalid(format!("its element {} has no properties", hollow.name)));
    }
    parser.read_ply(&mut bytes.as_slice()).map_err(invalid)
}

fn invalid(cause: impl std::fmt::Display) -> String {
    // The rest is the state of the parser.
    format!("it is no valid PLY: {}", cause.to_string().lines().take(2).collect::<String>())
}

pub fn read_points(bytes: Vec<u8>) -> Result<Vec<Point3<f32>>, String> {
    Ok(parse(bytes)?.payload.get("vertex").into_iter().flatten().map(|vertex| vertex.position.into()).collect())
}

pub fn read(bytes: Vec<u8>, folder: &Path) -> Result<LoadedMesh, String> {
    let ply = parse(bytes)?;
    let records = |name: &str| ply.payload.get(name).into_iter().flatten();
    let vertices: Vec<_> = records("vertex").map(|vertex| Point3::from(vertex.position).cast()).collect();
    let mut triangles = Vec::new();
    for corners in records("face").filter_map(|face| face.corners.as_ref()) {
        triangulate(&vertices, corners.iter().copied(), &mut triangles)?;
    }
    let colors =
        records("vertex").filter_map(|vertex| Some((vertex.color?.map(|channel| f64::from(channel) / 255.0), 1.0)));
    let textures = ply.header.comments.iter().filter_map(|comment| comment.strip_prefix("TextureFile"));
    let companions = textures.map(|name| beside(folder, name)).collect();
    Ok(LoadedMesh { mesh: Mesh::from_corners(triangles), color: mean_color(colors), companions })
}
