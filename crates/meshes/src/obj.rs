use std::cell::RefCell;
use std::path::Path;

use akb_geometry::Mesh;
use nalgebra::Point3;

use crate::polygons::triangulate;
use crate::{LoadedMesh, beside, mean_color, text, tidied};

pub fn read(bytes: Vec<u8>, folder: &Path) -> Result<LoadedMesh, String> {
    // A shape is of use without its materials.
    parse(bytes, folder, |path| akb_files::read_bytes(path, akb_files::MAX_TEXT_BYTES).unwrap_or_default())
}

pub fn read_alone(bytes: Vec<u8>, folder: &Path) -> Result<LoadedMesh, String> {
    parse(bytes, folder, |_| Vec::new())
}

fn parse(bytes: Vec<u8>, folder: &Path, read_library: fn(&Path) -> Vec<u8>) -> Result<LoadedMesh, String> {
    let companions = RefCell::new(Vec::new());
    let read_materials = |name: &Path| {
        let path = beside(folder, &name.to_string_lossy());
        let bytes = read_library(&path);
        let (materials, names) =
            tobj::load_mtl_buf(&mut with_whole_colors(&tidied(&bytes)).as_bytes()).unwrap_or_default();
        let textures = materials.iter().flat_map(|one| {
            [
                &one.diffuse_texture,
                &one.ambient_texture,
                &one.specular_texture,
                &one.normal_texture,
                &one.dissolve_texture,
            ]
        });
        companions.borrow_mut().extend(textures.flatten().map(|name| beside(path.parent().unwrap_or(folder), name)));
        companions.borrow_mut().push(path);
        Ok((materials, names))
    };
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (groups, materials) = tobj::load_obj_buf(&mut tidied(&bytes).as_slice(), &options, read_materials)
        .map_err(|cause| format!("it is no valid OBJ: {cause}"))?;
    drop(bytes);
    let (materials, mut triangles, mut colors) = (materials.unwrap_or_default(), Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in groups {
        let vertices: Vec<_> = mesh.positions.as_chunks().0.iter().copied().map(Point3::from).collect();
        let (first, mut indices) = (triangles.len(), mesh.indices.iter().copied());
        // No sizes are listed where all faces are triangles.
        let mut sizes = mesh.face_arities.iter().copied();
        while indices.len() > 0 {
            triangulate(&vertices, indices.by_ref().take(sizes.next().unwrap_or(3) as usize), &mut triangles)?;
        }
        let area = triangles[first..].iter().map(|&corners| Mesh::area_vector(corners).norm()).sum::<f64>();
        let painted = mesh.vertex_color.as_chunks().0;
        colors.extend(painted.iter().map(|&color| (color, area / painted.len() as f64)));
        colors.extend(mesh.material_id.and_then(|id| Some((materials.get(id)?.diffuse?, area))));
    }
    Ok(LoadedMesh {
        mesh: Mesh::from_corners(triangles),
        color: mean_color(colors),
        companions: companions.into_inner(),
    })
}

/// In a material library one number is a grey, but tobj panics on a colour with fewer than three.
fn with_whole_colors(library: &[u8]) -> String {
    let line = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [key @ ("Ka" | "Kd" | "Ks" | "Ke"), grey] => format!("{key} {grey} {grey} {grey}\n"),
        ["Ka" | "Kd" | "Ks" | "Ke"] | ["Ka" | "Kd" | "Ks" | "Ke", _, _] => String::new(),
        _ => format!("{line}\n"),
    };
    text(library).lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_number_is_a_grey() {
        assert_eq!(super::with_whole_colors(b"Kd 0.5\nKs 1 1\nKa\nd 1\n"), "Kd 0.5 0.5 0.5\nd 1\n");
    }
}
