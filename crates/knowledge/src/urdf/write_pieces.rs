//! A part's `<visual>` and `<collision>` elements, and the mesh files that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use akb_files::{Element, FileError, digest, read_bytes, write_atomically};
use akb_geometry::{Mesh, Shape, Solid};
use akb_meshes::{MAX_MESH_BYTES, stl_bytes};
use akb_objects::{MeshFile, Model, Part, Piece};
use nalgebra::Isometry3;

use super::mesh_path;
use super::values::{set_origin, spaced};
use crate::file_stem;

pub struct PieceWriter {
    folder: PathBuf,
    /// For each file that the source uses, the name of its copy. Empty if the URDF is saved where it was.
    copies: BTreeMap<PathBuf, String>,
}

impl PieceWriter {
    /// Copies the source's files beside `urdf`. They lie to each other as before, so that a mesh finds its textures.
    pub fn new(model: &Model, urdf: &Path) -> Result<Self, FileError> {
        let folder = std::path::absolute(urdf)?.parent().map(PathBuf::from).unwrap_or_default();
        let mut writer = Self { folder, copies: BTreeMap::new() };
        let elsewhere =
            model.source.as_ref().filter(|source| writer.folder.canonicalize().ok().as_ref() != Some(&source.folder));
        let Some(source) = elsewhere else { return Ok(writer) };
        let pieces = model.parts.iter().flat_map(|part| part.visuals.iter().chain(&part.collisions));
        let meshes = pieces.filter_map(|piece| piece.stored.as_ref()?.file.as_ref());
        let textures = source.document.descendants().filter_map(|element| texture_file(element, &source.folder));
        let files: BTreeSet<_> =
            meshes.flat_map(|file| file.companions.iter().chain([&file.path]).cloned()).chain(textures).collect();
        let places: Vec<_> = files.iter().map(|file| without_detours(file)).collect::<Result<_, _>>()?;
        let root = source.folder.ancestors().find(|root| places.iter().all(|place| place.starts_with(root)));
        for (file, place) in files.into_iter().zip(&places) {
            let name: PathBuf = place.iter().skip(root.map_or(1, |root| root.iter().count())).collect();
            write_atomically(&writer.folder.join(&name), read_bytes(&file, MAX_MESH_BYTES)?)?;
            writer.copies.insert(file, name.to_string_lossy().into());
        }
        Ok(writer)
    }

    /// Points the `<texture>` elements in and below `element` to their copies.
    pub fn rename_textures(&self, element: &mut Element, source_folder: &Path) {
        if let Some(name) = texture_file(element, source_folder).and_then(|file| self.copies.get(&file)) {
            element.set("filename", name);
        }
        element.elements_mut().for_each(|child| self.rename_textures(child, source_folder));
    }

    pub fn elements(&self, part: &Part, frame: &Isometry3<f64>) -> Result<Vec<Element>, FileError> {
        // Our own meshes of one colour share a file. Other tools need one for each collision shape.
        let (mut own, mut visuals) = (BTreeMap::<_, Vec<Mesh>>::new(), Vec::new());
        for piece in &part.visuals {
            match (&piece.solid.shape, &piece.stored) {
                (Shape::Mesh(_), None) => own.entry(piece.color).or_default().push(piece.solid.mesh()),
                _ => visuals.push(piece.clone()),
            }
        }
        visuals.extend(
            own.into_iter().map(|(color, meshes)| Piece::new(Solid::of_mesh(meshes.into_iter().collect()), color)),
        );
        let pieces = visuals
            .iter()
            .map(|piece| ("visual", piece))
            .chain(part.collisions.iter().map(|piece| ("collision", piece)));
        let element = |(index, (kind, piece)): (usize, (_, &Piece))| {
            let mut element = self.element(kind, piece, &part.name, frame)?;
            // MuJoCo warns of each one that has no name.
            if piece.stored.is_none() {
                element.set("name", format!("{}_{kind}_{index}", part.name));
            }
            Ok(element)
        };
        pieces.enumerate().map(element).collect()
    }

    fn element(
        &self,
        kind: &str,
        piece: &Piece,
        part_name: &str,
        frame: &Isometry3<f64>,
    ) -> Result<Element, FileError> {
        let mut element = piece.stored.as_ref().map_or_else(Element::default, |stored| stored.element.clone());
        element.name = kind.into();
        set_origin(&mut element, &(frame.inverse() * piece.solid.pose));
        let geometry = element.entry("geometry");
        match (&piece.solid.shape, piece.stored.as_ref().and_then(|stored| stored.file.as_ref())) {
            (Shape::Cuboid { half_extents }, _) => geometry.entry("box").set("size", spaced(&(2.0 * half_extents))),
            (Shape::Cylinder { radius, half_length }, _) => {
                geometry.entry("cylinder").set("radius", spaced([radius])).set("length", spaced([&(2.0 * half_length)]))
            }
            (Shape::Ellipsoid { radii }, _) if radii.min() == radii.max() => {
                geometry.entry("sphere").set("radius", spaced([&radii.x]))
            }
            (_, Some(MeshFile { path, scale, .. })) => {
                let mesh = geometry.entry("mesh").set("scale", spaced(scale));
                self.copies.get(path).into_iter().fold(mesh, |mesh, name| mesh.set("filename", name))
            }
            (shape, None) => geometry.entry("mesh").set("filename", self.save(&shape.mesh(), part_name)?),
        };
        if kind == "collision" {
            element.remove(|child| child.name == "material");
        } else if let (Some(color), None) = (piece.color, &piece.stored) {
            let [red, green, blue] = color.map(|channel| f64::from(channel) / 255.0);
            let material = element
                .entry("material")
                .set("name", format!("color_{:02x}{:02x}{:02x}", color[0], color[1], color[2]));
            material.entry("color").set("rgba", format!("{red:.3} {green:.3} {blue:.3} 1"));
        }
        Ok(element)
    }

    /// The name holds a hash of the mesh, so that an older URDF keeps its meshes until it is replaced itself.
    fn save(&self, mesh: &Mesh, part_name: &str) -> Result<String, FileError> {
        let bytes = stl_bytes(mesh);
        let name = format!("meshes/{}_{}.stl", file_stem(part_name), &digest(&bytes)[..10]);
        write_atomically(&self.folder.join(&name), bytes)?;
        Ok(name)
    }
}

fn texture_file(element: &Element, folder: &Path) -> Option<PathBuf> {
    mesh_path::resolve(element.attribute("filename").filter(|_| element.name == "texture")?, folder).ok()
}

/// With no `..` in it. The file keeps its own name, even if it is a link.
fn without_detours(file: &Path) -> std::io::Result<PathBuf> {
    Ok(file.parent().unwrap_or(file).canonicalize()?.join(file.file_name().unwrap_or_default()))
}
