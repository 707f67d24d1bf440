//! Triangles that span closed outlines.

use akb_geometry::{Bounds, Mesh};
use nalgebra::{Isometry3, Point2, Point3, UnitQuaternion, Vector3};
use rustc_hash::{FxHashMap, FxHashSet};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

/// Only so many of the largest openings are searched for islands, which keeps the time linear in their number.
const MAX_WITH_ISLANDS: usize = 256;

/// A roughly flat region. Its rings are vertex indices: the outer one, then those around its islands.
pub struct Opening {
    pub rings: Vec<Vec<u32>>,
    /// Into a frame in whose xy plane the outer ring runs counter-clockwise.
    pub to_plane: Isometry3<f64>,
    /// Of the outer ring, in that frame.
    pub bounds: Bounds,
    outline: Vec<Point2<f64>>,
}

impl Opening {
    /// Those that directed edges enclose. Edges that are part of no ring are left out.
    pub fn all(vertices: &[Point3<f64>], edges: &[[u32; 2]]) -> Vec<Self> {
        let at = |index: u32| vertices[index as usize];
        let area = |ring: &[u32]| -> Vector3<f64> {
            around(ring).map(|[from, to]| Mesh::area_vector([at(ring[0]), at(from), at(to)])).sum()
        };
        let mut rings: Vec<_> = rings(edges).into_iter().map(|ring| (area(&ring), ring)).collect();
        rings.sort_by(|a, b| b.0.norm().total_cmp(&a.0.norm()));
        let mut openings = Vec::<Self>::new();
        for (area, ring) in rings {
            let normal = area.try_normalize(0.0).unwrap_or_else(Vector3::z);
            let mut larger = openings.iter_mut().take(MAX_WITH_ISLANDS).rev();
            if let Some(opening) = larger.find(|opening| opening.has_island(&at(ring[0]), &normal)) {
                opening.rings.push(ring);
                continue;
            }
            let turn = UnitQuaternion::face_towards(&normal, &Vector3::ith(normal.iamin(), 1.0));
            let to_plane = Isometry3::from_parts(at(ring[0]).into(), turn).inverse();
            let flat = || ring.iter().map(|&index| to_plane * at(index));
            let (bounds, outline) = (Bounds::around(flat()), flat().map(|point| point.xy()).collect());
            openings.push(Self { rings: vec![ring], to_plane, bounds, outline });
        }
        openings
    }

    fn has_island(&self, point: &Point3<f64>, normal: &Vector3<f64>) -> bool {
        let (point, size) = (self.to_plane * point, self.bounds.size());
        (self.to_plane * normal).z < -0.9
            && (point.z - self.bounds.center().z).abs() < size.z + 0.01 * size.norm()
            && encloses(&self.outline, &point.xy())
    }

    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        self.rings.iter().flat_map(|ring| around(ring))
    }

    /// Triangles through the rings, and through those of `inner` that lie between them. They always close the opening.
    pub fn span(&self, vertices: &[Point3<f64>], inner: &[Point3<f64>]) -> Vec<[Point3<f64>; 3]> {
        self.triangulate(vertices, inner).unwrap_or_else(|| {
            // The rings cross when they are seen along the normal.
            let middle = self.to_plane.inverse_transform_point(&self.bounds.center());
            self.edges().map(|[from, to]| [vertices[from as usize], vertices[to as usize], middle]).collect()
        })
    }

    fn triangulate(&self, vertices: &[Point3<f64>], inner: &[Point3<f64>]) -> Option<Vec<[Point3<f64>; 3]>> {
        let (mut points, mut borders) = (Vec::new(), Vec::new());
        for ring in &self.rings {
            borders.extend((0..ring.len()).map(|step| [step, (step + 1) % ring.len()].map(|step| points.len() + step)));
            points.extend(ring.iter().map(|&index| vertices[index as usize]));
        }
        points.extend(inner);
        let flat = points.iter().map(|point| self.to_plane * point);
        let flat = flat.map(|point| spade::mitigate_underflow(spade::Point2::new(point.x, point.y))).collect();
        let mut is_crossed = false;
        let plane =
            ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(flat, borders.clone(), |_| is_crossed = true)
                .ok()?;
        if is_crossed || plane.num_vertices() != points.len() {
            return None;
        }
        let left_of = |border: &[usize; 2]| {
            let [from, to] = border.map(FixedVertexHandle::from_index);
            plane.get_edge_from_neighbors(from, to)?.face().as_inner()
        };
        let mut waiting = borders.iter().map(left_of).collect::<Option<Vec<_>>>()?;
        let (mut reached, mut triangles, mut sides) = (FxHashSet::default(), Vec::new(), 0);
        while let Some(face) = waiting.pop() {
            if reached.insert(face.fix()) {
                triangles.push(face.vertices().map(|vertex| points[vertex.fix().index()]));
                for edge in face.adjacent_edges() {
                    match edge.is_constraint_edge() {
                        true => sides += 1,
                        false => waiting.push(edge.rev().face().as_inner()?),
                    }
                }
            }
        }
        (sides == borders.len()).then_some(triangles)
    }
}

/// The sides of a ring, the closing one too.
pub fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone + '_ {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

pub fn encloses(outline: &[Point2<f64>], point: &Point2<f64>) -> bool {
    let is_to_the_right = |[a, b]: &[Point2<f64>; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    around(outline).filter(is_to_the_right).count() % 2 == 1
}

pub fn distance_to_side([from, to]: [Point2<f64>; 2], point: &Point2<f64>) -> f64 {
    let share = (point - from).dot(&(to - from)) / (to - from).norm_squared().max(f64::MIN_POSITIVE);
    (point - from.lerp(&to, share.clamp(0.0, 1.0))).norm()
}

/// Each passes a vertex at most once.
fn rings(edges: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let mut onward = FxHashMap::<u32, Vec<u32>>::default();
    edges.iter().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
    let (mut rings, mut places) = (Vec::new(), FxHashMap::default());
    for &[start, _] in edges {
        let mut path = vec![start];
        places.insert(start, 0);
        while let Some(&here) = path.last() {
            match onward.get_mut(&here).and_then(Vec::pop) {
                None => _ = (path.pop(), places.remove(&here)),
                Some(next) => match places.get(&next) {
                    Some(&place) => {
                        rings.push(path[place..].to_vec());
                        path.drain(place + 1..).for_each(|passed| _ = places.remove(&passed));
                    }
                    None => _ = (places.insert(next, path.len()), path.push(next)),
                },
            }
        }
    }
    rings
}
