//! A link's `<visual>` and `<collision>` elements.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use akb_files::Element;
use akb_geometry::{Shape, Solid, Surface};
use akb_meshes::{MAX_TRIANGLES, read_mesh};
use akb_objects::{MeshFile, Piece, Stored};
use nalgebra::{Isometry3, Vector3};

use super::mesh_path;
use super::values::{Result, child, fault, numbers, origin, text};

/// Triangles count against the limit each time that their mesh is used, and a box or a cylinder as this many.
const TRIANGLES_OF_A_PRIMITIVE: usize = 200;

#[derive(Clone)]
struct Geometry {
    shape: Shape,
    color: Option<[u8; 3]>,
    file: Option<MeshFile>,
}

pub struct PieceReader<'a> {
    folder: &'a Path,
    colors: HashMap<&'a str, &'a Element>,
    /// By file name and scale, since a visual and a collision mostly share theirs.
    meshes: HashMap<(&'a str, [u64; 3]), Geometry>,
    triangles: usize,
}

impl<'a> PieceReader<'a> {
    pub fn new(robot: &'a Element, folder: &'a Path) -> Self {
        let materials = robot.descendants().filter(|element| element.name == "material");
        let colors =
            materials.filter_map(|material| Some((material.attribute("name")?, material.child("color")?))).collect();
        Self { folder, colors, meshes: HashMap::new(), triangles: 0 }
    }

    /// The pieces of one kind in a link whose frame is `frame`.
    pub fn read(&mut self, link: &'a Element, kind: &'a str, frame: &Isometry3<f64>) -> Result<Vec<Piece>> {
        link.all(kind).map(|element| self.piece(element, frame)).collect()
    }

    fn piece(&mut self, element: &'a Element, frame: &Isometry3<f64>) -> Result<Piece> {
        let geometry = child(element, "geometry")?;
        let Geometry { shape, color, file } =
            self.geometry(geometry.elements().next().ok_or_else(|| fault(geometry, "is empty"))?)?;
        self.triangles +=
            if let Shape::Mesh(surface) = &shape { surface.mesh.triangles.len() } else { TRIANGLES_OF_A_PRIMITIVE };
        if self.triangles > 2 * MAX_TRIANGLES {
            return Err(format!("the object has more than the limit of {} triangles", 2 * MAX_TRIANGLES));
        }
        let paint = element
            .child("material")
            .and_then(|material| material.child("color").or(self.colors.get(material.attribute("name")?).copied()));
        let paint = numbers(paint, "rgba")?
            .map(|[red, green, blue, _]| [red, green, blue].map(|share| (255.0 * share).round() as u8));
        let stored = Some(Arc::new(Stored { element: element.clone(), file }));
        Ok(Piece { solid: Solid { pose: frame * origin(element)?, shape }, color: paint.or(color), stored })
    }

    fn geometry(&mut self, element: &'a Element) -> Result<Geometry> {
        let shape = match &*element.name {
            "mesh" => return self.mesh(element),
            "box" => Shape::Cuboid { half_extents: Vector3::from(lengths(element, "size")?) / 2.0 },
            "cylinder" => {
                let ([radius], [length]) = (lengths(element, "radius")?, lengths(element, "length")?);
                Shape::Cylinder { radius, half_length: length / 2.0 }
            }
            "sphere" => Shape::Ellipsoid { radii: Vector3::repeat(lengths::<1>(element, "radius")?[0]) },
            _ => return Err(fault(element, "is no shape of URDF: use a box, cylinder, sphere or mesh")),
        };
        Ok(Geometry { shape, color: None, file: None })
    }

    fn mesh(&mut self, element: &'a Element) -> Result<Geometry> {
        let uniform = || numbers(Some(element), "scale").ok().flatten().map(|[factor]| [factor; 3]);
        let scale =
            numbers(Some(element), "scale").or_else(|cause| uniform().map(Some).ok_or(cause))?.unwrap_or([1.0; 3]);
        if scale.iter().any(|factor| factor.abs() < 1e-9) {
            return Err(fault(element, "has a scale of zero"));
        }
        let key = (text(element, "filename")?, scale.map(f64::to_bits));
        if !self.meshes.contains_key(&key) {
            let path = mesh_path::resolve(key.0, self.folder)?;
            let loaded = read_mesh(&path).map_err(|cause| cause.to_string())?;
            let shape = Shape::Mesh(Surface::new(loaded.mesh.scaled(&scale.into()), false).into());
            let file = Some(MeshFile { path, scale: scale.into(), companions: loaded.companions });
            self.meshes.insert(key, Geometry { shape, color: loaded.color, file });
        }
        Ok(self.meshes[&key].clone())
    }
}

fn lengths<const N: usize>(element: &Element, attribute: &str) -> Result<[f64; N]> {
    let lengths = numbers(Some(element), attribute)?.filter(|lengths| lengths.iter().all(|&length| length >= 1e-9));
    lengths.ok_or_else(|| fault(element, format!("needs a {attribute} above zero")))
}
