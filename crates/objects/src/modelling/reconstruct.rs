//! Closed surfaces from point clouds, which need no normals for it.

use akb_geometry::{Bounds, Mesh};
use fast_surface_nets::ndshape::{RuntimeShape, Shape};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use nalgebra::{Point3, Vector3};
use rustc_hash::FxHashMap;

use super::nearest::Nearest;

const MIN_POINTS: usize = 200;
/// Along the longest side.
const MAX_CELLS: f64 = 220.0;
/// Of the balls around the points, in cells. They must overlap, so that the inside is told from the outside.
const RADIUS: f64 = 1.5;
/// What stays between the two sides of a surface that was seen from one side only, in cells.
const SHEET: f64 = 0.3;

/// Samples of a field, with a margin around some bounds.
struct Grid {
    origin: Point3<f64>,
    cell: f64,
    shape: RuntimeShape<u32, 3>,
}

impl Grid {
    fn new(bounds: &Bounds, cell: f64) -> Self {
        let shape = RuntimeShape::<u32, 3>::new(bounds.size().map(|side| (side / cell) as u32 + 10).into());
        Self { origin: bounds.min - Vector3::repeat(4.3 * cell), cell, shape }
    }

    fn point(&self, index: u32) -> Point3<f64> {
        self.origin + Vector3::from(self.shape.delinearize(index)).cast() * self.cell
    }

    fn surface(&self, field: &[f32]) -> Mesh {
        let in_cells = surface_of_samples(self.shape.as_array(), field);
        in_cells.scaled(&Vector3::repeat(self.cell)).moved(&self.origin.coords.into())
    }
}

/// Where a field is zero, in units of the steps between its samples. x runs fastest in it.
pub fn surface_of_samples(counts: [u32; 3], field: &[f32]) -> Mesh {
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(field, &RuntimeShape::<u32, 3>::new(counts), [0; 3], counts.map(|count| count - 1), &mut net);
    let vertices = net.positions.iter().map(|&at| Point3::from(at).cast()).collect();
    Mesh { vertices, triangles: net.indices.as_chunks().0.to_vec() }
}

/// The surface on which a field, which is negative inside, is zero.
pub fn isosurface(bounds: &Bounds, cell: f64, field: impl Fn(&Point3<f64>) -> f64) -> Mesh {
    let grid = Grid::new(bounds, cell);
    grid.surface(&(0..grid.shape.size()).map(|index| field(&grid.point(index)) as f32).collect::<Vec<_>>())
}

/// Wraps the points in balls, and draws that skin tight.
pub fn surface_of_cloud(points: &[Point3<f64>]) -> Result<Mesh, String> {
    let points = without_strays(points);
    let bounds = Bounds::around(points.iter().copied());
    let finest = bounds.size().max() / MAX_CELLS;
    let points = thinned(&points, finest / 2.0);
    if points.len() < MIN_POINTS {
        return Err(format!("it has {} distinct points, and a surface takes {MIN_POINTS}", points.len()));
    }
    let nearest = Nearest::new(points.iter().copied());
    let mut gaps: Vec<_> =
        points.iter().step_by(points.len() / MIN_POINTS).map(|at| nearest.several(at, 7)[6].1).collect();
    gaps.sort_by(f64::total_cmp);
    let grid = Grid::new(&bounds, gaps[gaps.len() / 2].max(finest));
    let mut skin = grid.surface(&solid_field(&grid, &points));
    // Smoothed, or the normals would be those of the balls.
    let mut normals = vec![Vector3::zeros(); skin.vertices.len()];
    for round in 0..4 {
        let mut sums = vec![Vector3::zeros(); normals.len()];
        for (triangle, corners) in skin.triangles.iter().zip(skin.corners()) {
            let around = || triangle.iter().map(|&at| normals[at as usize]).sum();
            let normal = if round == 0 { Mesh::area_vector(corners) } else { around() };
            triangle.iter().for_each(|&at| sums[at as usize] += normal);
        }
        normals = sums.iter().map(|sum| sum.try_normalize(0.0).unwrap_or_default()).collect();
    }
    for (vertex, normal) in skin.vertices.iter_mut().zip(normals) {
        let near = nearest.several(vertex, 4);
        let height: f64 = near.iter().map(|&(index, _)| normal.dot(&(*vertex - points[index]))).sum();
        *vertex -= normal * (height / near.len() as f64 - SHEET / 2.0 * grid.cell);
    }
    let least = skin.triangles.len() / 100;
    Ok(skin.components().into_iter().filter(|piece| piece.triangles.len() > least).collect())
}

/// A few far readings would make the grid coarse.
fn without_strays(points: &[Point3<f64>]) -> Vec<Point3<f64>> {
    let mut kept = points.to_vec();
    for axis in (0..3).filter(|_| points.len() >= MIN_POINTS) {
        let mut all: Vec<_> = points.iter().map(|point| point[axis]).collect();
        let ranks = [points.len() / 100, points.len() - 1 - points.len() / 100];
        let [low, high] = ranks.map(|rank| *all.select_nth_unstable_by(rank, f64::total_cmp).1);
        kept.retain(|point| (2.0 * low - high..=2.0 * high - low).contains(&point[axis]));
    }
    kept
}

/// The mean of those in each cell.
fn thinned(points: &[Point3<f64>], cell: f64) -> Vec<Point3<f64>> {
    let mut cells = FxHashMap::<_, nalgebra::Vector4<f64>>::default();
    points.iter().for_each(|point| {
        *cells.entry(point.map(|x| (x / cell).floor() as i64)).or_default() += point.to_homogeneous()
    });
    cells.into_values().filter_map(Point3::from_homogeneous).collect()
}

/// In cells, and negative in the balls and in all that they shut in.
fn solid_field(grid: &Grid, points: &[Point3<f64>]) -> Vec<f32> {
    let mut field = vec![1.0f32; grid.shape.usize()];
    for point in points {
        let place = (point - grid.origin) / grid.cell;
        let first = place.map(|x| x as u32 - 2);
        for step in 0..216 {
            let node = first + Vector3::new(step % 6, step / 6 % 6, step / 36);
            let value = &mut field[grid.shape.linearize(node.into()) as usize];
            *value = value.min(((node.cast() - place).norm() - RADIUS) as f32);
        }
    }
    let [columns, rows, _] = grid.shape.as_array().map(|side| side as isize);
    let (mut is_outside, mut waiting) = (vec![false; field.len()], std::collections::VecDeque::from([0usize]));
    while let Some(node) = waiting.pop_front() {
        // A step over the grid's end comes in at its other end, which is outside too.
        for next in [1, columns, columns * rows].into_iter().flat_map(|step| [step, -step]) {
            let next = node.wrapping_add_signed(next);
            if field.get(next).is_some_and(|&value| value >= 0.0) && !std::mem::replace(&mut is_outside[next], true) {
                waiting.push_back(next);
            }
        }
    }
    field
        .iter()
        .zip(is_outside)
        .map(|(&value, is_outside)| if is_outside { value } else { -value.abs() - 1e-6 })
        .collect()
}
