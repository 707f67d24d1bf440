//! Finds the table, floor and walls.

use std::ops::Range;

use akb_geometry::{Bounds, Camera, Plane, seeded};
use nalgebra::Point3;
use petgraph::unionfind::UnionFind;

use super::cells::{CELL, Cell, cell_centers, largest_plane, oriented_cells};
use super::grid::Grid;
use super::relief::Relief;
use super::tolerance;

/// One bit of a `SurfaceSet` each.
const MAX_PLANES: usize = 8;
const MIN_CELLS: usize = 20;
/// Each is a surface, or the face of an object.
const MAX_TRIES: usize = 12;
/// The sine of the flattest angle at which a surface is seen. Cells that straddle an edge form planes through the camera.
const LEAST_SLANT: f32 = 0.15;
/// A flat region with a longer diagonal, in metres, is not the face of an object on a table: for one that is wholly in
/// view, and for one that runs out of the image on one side, or on more.
const MIN_SURFACE_SIZES: [f32; 3] = [0.7, 0.55, 0.4];
/// Some surface must be there, so less is asked of the lowest level one if there is no other.
const MIN_TABLE_SIZES: [f32; 3] = [0.5, 0.3, 0.0];
/// Before a wall, a level face of this size is a shelf or a small table.
const MIN_SHELF_SIZES: [f32; 3] = [0.28, 0.2, 0.0];
/// A table's edge reaches this far below its top, in metres.
const EDGE_DEPTH: f32 = 0.045;
/// A level face this far above the floor is a table.
const MIN_TABLE_HEIGHT: f32 = 0.4;
/// So is a lower or smaller one, if it carries things and has next to nothing beneath it.
const MIN_CARRIER_HEIGHT: f32 = 0.28;
const MIN_CARRIER_SIZE: f32 = 0.25;
/// How many cells past its own a surface still claims points, which covers the noisy strip around an object.
const REACH: usize = 4;

/// Bit n stands for `Surfaces::all[n]`.
pub type SurfaceSet = u8;

type Face = (Plane<Camera>, Vec<Cell>);

pub struct Surface {
    pub plane: Plane<Camera>,
    pub cells: Vec<Cell>,
    pub relief: Relief,
}

pub struct Surfaces {
    pub all: Vec<Surface>,
    columns: usize,
    rows: usize,
    nearby: Vec<SurfaceSet>,
    /// Flat regions that are too small to be a surface: the faces of objects.
    pub faces: Vec<Plane<Camera>>,
}

impl Surfaces {
    pub fn find(grid: &Grid) -> Self {
        let (columns, rows) = (grid.width.div_ceil(CELL), grid.height.div_ceil(CELL));
        let mut surfaces = Self { all: Vec::new(), columns, rows, nearby: vec![0; columns * rows], faces: Vec::new() };
        let mut free = oriented_cells(&cell_centers(grid, columns, rows), columns);
        // A fixed seed: the same frame always gives the same objects.
        let mut random = seeded(0, 0);
        let mut faces = Vec::new();
        for _ in 0..MAX_TRIES {
            let Some(plane) = largest_plane(&free, &mut random) else { break };
            let cells: Vec<_> = free.extract_if(.., |cell| cell.lies_on(&plane)).collect();
            if cells.len() < MIN_CELLS || surfaces.all.len() + 1 == MAX_PLANES {
                break;
            }
            let is_grazed = |cell: &&Cell| plane.offset < LEAST_SLANT * cell.center.coords.norm();
            if 2 * cells.iter().filter(is_grazed).count() > cells.len() {
                continue;
            }
            match surfaces.has_wide_region(&cells, MIN_SURFACE_SIZES) {
                true => surfaces.add(plane, cells, grid),
                false => faces.push((plane, cells)),
            }
        }
        surfaces.faces = faces.iter().map(|(plane, _)| *plane).collect();
        if let Some((plane, cells)) = surfaces.small_table(faces, &free) {
            surfaces.add(plane, cells, grid);
        }
        surfaces
    }

    /// The face that things stand on, although it is too small to be a surface by itself.
    fn small_table(&self, mut faces: Vec<Face>, free: &[Cell]) -> Option<Face> {
        // The surfaces that are known must be walls beside it, or the floor far below it.
        let is_level_above = |plane: &Plane<Camera>, height: f32| {
            let suits = |Surface { plane: other, .. }: &Surface| match other.normal.dot(&plane.normal) {
                alignment if alignment > 0.98 => other.offset - plane.offset > height,
                alignment => alignment.abs() < 0.2 && upwardness(plane) > upwardness(other),
            };
            upwardness(plane) > 0.6 && self.all.iter().all(suits)
        };
        let is_clear = |at: &Point3<f32>| self.all.iter().all(|other| other.plane.height(at) > 3.0 * tolerance(at.z));
        let things: Vec<_> =
            faces.iter().flat_map(|(_, cells)| cells).chain(free).map(|cell| cell.center).filter(is_clear).collect();
        let sizes = if self.all.is_empty() { MIN_TABLE_SIZES } else { MIN_SHELF_SIZES };
        faces.retain(|face @ (plane, cells)| {
            is_level_above(plane, MIN_TABLE_HEIGHT) && self.has_wide_region(cells, sizes)
                || is_level_above(plane, MIN_CARRIER_HEIGHT) && carries(face, &things)
        });
        // Of parallel faces, the lowest is the furthest from the camera.
        let lowness = |plane: &Plane<Camera>| plane.offset + 3.0 * upwardness(plane);
        faces.into_iter().max_by(|a, b| lowness(&a.0).total_cmp(&lowness(&b.0)))
    }

    /// The surfaces that are seen close to a point of the grid; `None` if the point belongs to one of them.
    #[inline]
    pub fn near(&self, x: usize, y: usize, point: &Point3<f32>) -> Option<SurfaceSet> {
        let cell = y / CELL * self.columns + x / CELL;
        let holds = |surface: &Surface| {
            let height = surface.plane.height(point);
            height.abs() < tolerance(point.z) && height < surface.relief.ceiling(cell, point.z)
        };
        Some(self.nearby[cell]).filter(|&near| !self.members(near).any(holds))
    }

    /// Whether a point lies just below one of the surfaces `near` it, as a table's edge does.
    pub fn is_just_below(&self, near: SurfaceSet, point: &Point3<f32>) -> bool {
        self.members(near).any(|surface| (-EDGE_DEPTH..0.0).contains(&surface.plane.height(point)))
    }

    #[inline]
    pub fn members(&self, set: SurfaceSet) -> impl Iterator<Item = &Surface> {
        self.all.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, surface)| surface)
    }

    fn add(&mut self, plane: Plane<Camera>, cells: Vec<Cell>, grid: &Grid) {
        let surface = Surface { relief: Relief::new(&plane, &cells, grid), plane, cells };
        for cell in &surface.cells {
            let (column, row) = (cell.index % self.columns, cell.index / self.columns);
            for line in self.nearby.chunks_mut(self.columns).take(row + REACH + 1).skip(row.saturating_sub(REACH)) {
                for set in line.iter_mut().take(column + REACH + 1).skip(column.saturating_sub(REACH)) {
                    *set |= 1 << self.all.len();
                }
            }
        }
        self.all.push(surface);
    }

    /// Whether some connected region exceeds its size. Those that run out of the image may be joined outside it.
    fn has_wide_region(&self, cells: &[Cell], sizes: [f32; 3]) -> bool {
        let mut member = vec![false; self.nearby.len()];
        let (outside, mut regions) = (member.len(), UnionFind::<usize>::new(member.len() + 1));
        let mut borders = [false; 4];
        for &Cell { index, .. } in cells {
            member[index] = true;
            let (column, row) = (index % self.columns, index / self.columns);
            let (left, above) = ((column > 0).then(|| index - 1), index.checked_sub(self.columns));
            for neighbor in [left, above].into_iter().flatten().filter(|&neighbor| member[neighbor]) {
                regions.union(index, neighbor);
            }
            for (touched, gap) in borders.iter_mut().zip([column, row, self.columns - 1 - column, self.rows - 1 - row])
            {
                *touched |= gap <= 1;
                (gap <= 1).then(|| regions.union(index, outside));
            }
        }
        let (outside, sides) = (regions.find_mut(outside), borders.iter().filter(|&&touched| touched).count());
        let mut extents = vec![None; member.len() + 1];
        cells.iter().any(|cell| {
            let region = regions.find_mut(cell.index);
            let (low, high, count) = extents[region].get_or_insert((cell.center, cell.center, 0));
            (*low, *high, *count) = (low.inf(&cell.center), high.sup(&cell.center), *count + 1);
            *count >= MIN_CELLS && (*high - *low).norm() > sizes[if region == outside { sides.min(2) } else { 0 }]
        })
    }
}

/// Beneath an object's top there would be its sides.
fn carries((plane, cells): &Face, things: &[Point3<f32>]) -> bool {
    let extent = Bounds::around(cells.iter().map(|cell| cell.center.cast()));
    let (middle, size) = (extent.center().cast::<f32>(), extent.size().norm() as f32);
    let over = things.iter().filter(|at| (plane.project(at) - middle).norm() < size / 2.0);
    let count = |heights: Range<f32>| over.clone().filter(|at| heights.contains(&plane.height(at))).count();
    size > MIN_CARRIER_SIZE && count(0.01..1.0) > 4 * count(-0.15..-EDGE_DEPTH)
}

/// Without gravity, up is a guess: towards the top of the image, or towards a camera that looks down.
pub fn upwardness(plane: &Plane<Camera>) -> f32 {
    -plane.normal.y - 0.7 * plane.normal.z
}
