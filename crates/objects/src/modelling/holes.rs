//! Patches that carry on the curvature around a hole.

use akb_geometry::Mesh;
use nalgebra::{DMatrix, DVector, Point2, Point3, Vector3};
use rustc_hash::FxHashMap;

use super::caps::{Opening, around, distance_to_side};

/// A patch has at most this many vertices across, and follows at most this many edges of its rim.
const MAX_ACROSS: f64 = 24.0;
const MAX_GUIDES: usize = 60;
/// A smaller hole needs no vertices of its own.
const MIN_CURVED_EDGES: usize = 8;
/// The cosine of 65°. A steeper surround is a wall, whose end is flat.
const MAX_SLOPE: f64 = 0.42;

pub fn fill_holes(mesh: Mesh) -> Mesh {
    if mesh.is_closed() {
        return mesh;
    }
    let rim: Vec<_> = mesh.rim().into_iter().map(|[from, to]| [to, from]).collect();
    let mut slopes: FxHashMap<_, _> = rim.iter().map(|&edge| (edge, Vector3::zeros())).collect();
    for (triangle, corners) in mesh.triangles.iter().zip(mesh.corners()) {
        for [from, to] in around(triangle) {
            slopes.entry([to, from]).and_modify(|normal| *normal = Mesh::area_vector(corners));
        }
    }
    let patches = Opening::all(&mesh.vertices, &rim).into_iter().flat_map(|opening| {
        opening.span(&mesh.vertices, &inner_points(&opening, &mesh.vertices, &slopes).unwrap_or_default())
    });
    Mesh::from_corners(mesh.corners().chain(patches))
}

/// A grid on the thin plate that passes through the rim, and leaves it with the slope of the triangles there.
fn inner_points(
    opening: &Opening,
    vertices: &[Point3<f64>],
    normals: &FxHashMap<[u32; 2], Vector3<f64>>,
) -> Option<Vec<Point3<f64>>> {
    let edges = Some(opening.edges().collect::<Vec<_>>()).filter(|edges| edges.len() >= MIN_CURVED_EDGES)?;
    // In units of the hole's size, for the sake of the plate's equations.
    let size = Some(opening.bounds.size().xy().max()).filter(|size| size.is_normal())?;
    let ends = |edge: &[u32; 2]| edge.map(|index| opening.to_plane * vertices[index as usize] / size);
    let spacing = (4.0 / edges.len() as f64).max(1.0 / MAX_ACROSS);
    let mut guides = Vec::new();
    for edge in edges.iter().step_by(edges.len().div_ceil(MAX_GUIDES)) {
        let ([from, to], normal) = (ends(edge), (opening.to_plane * normals[edge]).try_normalize(0.0));
        guides.push(nalgebra::center(&from, &to));
        let outwards = normal.filter(|normal| normal.z > MAX_SLOPE).map(|normal| (to - from).cross(&normal));
        guides.extend(outwards.and_then(|way| Some(guides.last()? + way.try_normalize(0.0)? * spacing)));
    }
    let height = thin_plate(&guides)?;
    let [columns, rows] = [0, 1].map(|axis| {
        let (first, count) = (opening.bounds.min[axis] / size, opening.bounds.size()[axis] / size / spacing);
        (0..count as usize).map(move |step| first + (step as f64 + 0.5) * spacing)
    });
    let sides: Vec<_> = edges.iter().map(|edge| ends(edge).map(|end| end.xy())).collect();
    let grid = rows.flat_map(|y| columns.clone().map(move |x| Point2::new(x, y)));
    let clear = grid.filter(|point| sides.iter().all(|&side| distance_to_side(side, point) > spacing / 2.0));
    let lifted = clear.map(|point| Point3::from(point.coords.push(height(point)) * size));
    Some(lifted.map(|point| opening.to_plane.inverse_transform_point(&point)).collect())
}

/// The height of the surface that bends least on its way through the points. It smooths their noise a little.
fn thin_plate(points: &[Point3<f64>]) -> Option<impl Fn(Point2<f64>) -> f64 + '_> {
    const SMOOTHING: f64 = 1e-4;
    let count = points.len();
    let terms = move |at: Point2<f64>| {
        let squares = points.iter().map(|point| (point.xy() - at).norm_squared().max(f64::MIN_POSITIVE));
        DVector::from_iterator(count + 3, squares.map(|square| square * square.ln()).chain([1.0, at.x, at.y]))
    };
    let (mut system, mut heights) = (DMatrix::zeros(count + 3, count + 3), DVector::zeros(count + 3));
    for (index, point) in points.iter().enumerate() {
        let terms = terms(point.xy());
        system.set_column(index, &terms);
        system.set_row(index, &terms.transpose());
        (system[(index, index)], heights[index]) = (SMOOTHING, point.z);
    }
    let weights = system.lu().solve(&heights).filter(|weights| weights.norm().is_finite())?;
    Some(move |at| terms(at).dot(&weights).clamp(-1.0, 1.0))
}
