//! COLLADA's static geometry, in metres. As in RViz, the file's up axis turns nothing.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::str::FromStr;

use akb_files::{Element, Node};
use akb_geometry::Mesh;
use nalgebra::{Matrix4, Point3, Unit, Vector3};

use crate::polygons::triangulate;
use crate::{LoadedMesh, MAX_TRIANGLES, beside, mean_color, text, too_many_triangles};

/// Of nodes, counting each time that one is instanced. It also ends a node that instances itself.
const MAX_NODES: usize = 100_000;

pub fn read(bytes: Vec<u8>, folder: &Path) -> Result<LoadedMesh, String> {
    let document = Element::parse(&text(&bytes))?;
    drop(bytes);
    let root = document.child("COLLADA").ok_or("it has no <COLLADA> element")?;
    let library = Library(root.descendants().filter_map(|element| Some((element.attribute("id")?, element))).collect());
    let unit = root.child("asset").and_then(|asset| asset.child("unit")?.attribute("meter")).unwrap_or("1");
    let unit = unit.trim().parse().map_err(|_| format!("its unit of {unit:?} metres is no number"))?;
    let scene = match root.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => library.target(instance, "url")?,
        None => root.descendants().find(|element| element.name == "visual_scene").ok_or("it has no scene")?,
    };

    let (mut triangles, mut colors, mut shapes) = (Vec::new(), Vec::new(), HashMap::new());
    let (mut waiting, mut nodes) = (vec![(scene, Matrix4::new_scaling(unit))], 1);
    while let Some((node, mut placement)) = waiting.pop() {
        for element in node.elements() {
            match &*element.name {
                "node" => waiting.push((element, placement)),
                "instance_node" => waiting.push((library.target(element, "url")?, placement)),
                "instance_geometry" => {
                    let geometry = library.target(element, "url")?;
                    let shape: &Vec<_> = match shapes.entry(geometry.attribute("id")) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(library.triangles(geometry)?),
                    };
                    if triangles.len() + shape.len() > MAX_TRIANGLES {
                        return Err(too_many_triangles());
                    }
                    let order = if placement.determinant() < 0.0 { [1, 0, 2] } else { [0, 1, 2] };
                    triangles.extend(shape.iter().map(|corners| order.map(|n| placement.transform_point(&corners[n]))));
                    colors.extend(library.color(element).map(|color| (color, shape.len() as f64)));
                }
                name @ ("instance_controller" | "skew") => {
                    return Err(format!(
                        "line {}: <{name}> is not supported: export it as a static mesh",
                        element.line
                    ));
                }
                _ => placement *= transform(element)?,
            }
            nodes += usize::from(element.name.ends_with("node"));
        }
        if nodes > MAX_NODES {
            return Err(format!("its scene has more than the limit of {MAX_NODES} nodes"));
        }
    }
    let images =
        root.all("library_images").flat_map(Element::descendants).filter(|element| element.name == "init_from");
    let companions = images.map(|image| beside(folder, image.text())).collect();
    Ok(LoadedMesh { mesh: Mesh::from_corners(triangles), color: mean_color(colors), companions })
}

/// The elements that have an id.
struct Library<'a>(HashMap<&'a str, &'a Element>);

impl<'a> Library<'a> {
    fn target(&self, element: &Element, attribute: &str) -> Result<&'a Element, String> {
        let id = element.attribute(attribute).unwrap_or_default().trim_start_matches('#');
        self.0.get(id).copied().ok_or_else(|| format!("line {}: nothing has the id {id:?}", element.line))
    }

    /// What the input with this meaning refers to, and its place among a corner's indices.
    fn input(&self, element: &Element, semantic: &str) -> Result<(&'a Element, usize), String> {
        let input = element.all("input").find(|input| input.attribute("semantic") == Some(semantic));
        let input =
            input.ok_or_else(|| format!("line {}: <{}> has no {semantic} input", element.line, element.name))?;
        Ok((self.target(input, "source")?, offset(input)))
    }

    fn triangles(&self, geometry: &Element) -> Result<Vec<[Point3<f64>; 3]>, String> {
        if let Some(holed) = geometry.descendants().find(|element| element.name == "ph") {
            return Err(format!("line {}: a polygon with holes cannot be read: export triangles", holed.line));
        }
        let mut triangles = Vec::new();
        for faces in geometry
            .all("mesh")
            .flat_map(Element::elements)
            .filter(|one| one.child("p").is_some() && !one.name.starts_with("line"))
        {
            let (vertices, place) = self.input(faces, "VERTEX")?;
            let source = self.input(vertices, "POSITION")?.0;
            let step = source.descendants().find_map(|element| element.attribute("stride")).unwrap_or("3");
            if step.trim() != "3" {
                return Err(format!("line {}: its positions have a stride of {step}, and not 3", source.line));
            }
            let positions: Vec<f64> = source.child("float_array").map_or(Ok(Vec::new()), numbers)?;
            let positions: Vec<_> = positions.as_chunks().0.iter().copied().map(Point3::from).collect();
            let stride = faces.all("input").map(offset).max().unwrap_or(0) + 1;
            for list in faces.all("p") {
                let corners: Vec<u32> = numbers(list)?.into_iter().skip(place).step_by(stride).collect();
                let sizes: Vec<usize> = match &*faces.name {
                    "triangles" => vec![3; corners.len().div_ceil(3)],
                    "polylist" => faces.child("vcount").map_or(Ok(Vec::new()), numbers)?,
                    "polygons" | "trifans" => vec![corners.len()],
                    other => return Err(format!("line {}: <{other}> cannot be read: export triangles", faces.line)),
                };
                if sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size)) != corners.len() {
                    return Err(format!("line {}: the indices do not fit the number of faces", list.line));
                }
                let mut corners = corners.into_iter();
                sizes
                    .into_iter()
                    .try_for_each(|size| triangulate(&positions, corners.by_ref().take(size), &mut triangles))?;
            }
        }
        Ok(triangles)
    }

    /// The diffuse colour of the first material that an instance is bound to.
    fn color(&self, instance: &Element) -> Option<[f64; 3]> {
        let binding = instance.descendants().find(|element| element.name == "instance_material")?;
        let effect = self.target(self.target(binding, "target").ok()?.child("instance_effect")?, "url").ok()?;
        let diffuse = effect.descendants().find(|element| element.name == "diffuse")?;
        numbers(diffuse.child("color")?).ok()?.first_chunk().copied()
    }
}

fn offset(input: &Element) -> usize {
    input.attribute("offset").and_then(|offset| offset.parse::<u8>().ok()).map_or(0, usize::from)
}

fn numbers<T: FromStr>(element: &Element) -> Result<Vec<T>, String> {
    let number = |word: &str| {
        word.parse().map_err(|_| format!("line {}: <{}> cannot hold {word:?}", element.line, element.name))
    };
    // A comment parts the text.
    let texts =
        element.children.iter().filter_map(|node| if let Node::Text(text) = node { Some(text.as_str()) } else { None });
    texts.flat_map(str::split_whitespace).map(number).collect()
}

/// The identity, of an element that is no transform.
fn transform(element: &Element) -> Result<Matrix4<f64>, String> {
    if !["matrix", "translate", "scale", "rotate"].contains(&&*element.name) {
        return Ok(Matrix4::identity());
    }
    match (&*element.name, &numbers(element)?[..]) {
        ("matrix", all) if all.len() == 16 => Ok(Matrix4::from_row_slice(all)),
        ("translate", &[x, y, z]) => Ok(Matrix4::new_translation(&Vector3::new(x, y, z))),
        ("scale", &[x, y, z]) => Ok(Matrix4::new_nonuniform_scaling(&Vector3::new(x, y, z))),
        ("rotate", &[x, y, z, degrees]) => {
            let axis = Unit::try_new(Vector3::new(x, y, z), 0.0);
            Ok(axis.map_or_else(Matrix4::identity, |axis| Matrix4::from_axis_angle(&axis, f64::to_radians(degrees))))
        }
        (name, all) => Err(format!("line {}: <{name}> cannot have {} numbers", element.line, all.len())),
    }
}
