//! Finds the table, floor and walls. It works on cells of the grid, which average the noise away and are few.

use akb_geometry::{Camera, Plane, Random, seeded};
use nalgebra::{Point3, UnitVector3, Vector3};
use petgraph::unionfind::UnionFind;
use rand::seq::IndexedRandom;

use super::grid::Grid;
use super::relief::Relief;
use super::tolerance;

/// Grid points along a cell's side.
pub const CELL: usize = 6;
/// One bit of a `SurfaceSet` each.
const MAX_PLANES: usize = 8;
const MIN_CELLS: usize = 20;
/// Each is a surface, or the face of an object.
const MAX_TRIES: usize = 12;
const HYPOTHESES: usize = 24;
const SCORED_CELLS: usize = 300;
/// cos 28°
const MIN_NORMAL_AGREEMENT: f32 = 0.88;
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
/// How many cells past its own a surface still claims points, which covers the noisy strip around an object.
const REACH: usize = 4;

/// Bit n stands for `Surfaces::all[n]`.
pub type SurfaceSet = u8;

#[derive(Clone, Copy)]
pub struct Cell {
    pub index: usize,
    pub center: Point3<f32>,
    normal: UnitVector3<f32>,
}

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
            match surfaces.has_wide_region(&cells, MIN_SURFACE_SIZES) {
                true => surfaces.add(plane, cells, grid),
                false => faces.push((plane, cells)),
            }
        }
        surfaces.faces = faces.iter().map(|(plane, _)| *plane).collect();
        // The surfaces that are known must be walls beside it, or the floor far below it.
        let could_be_table = |plane: &Plane<Camera>| {
            let suits = |Surface { plane: other, .. }: &Surface| match other.normal.dot(&plane.normal) {
                alignment if alignment > 0.98 => other.offset - plane.offset > MIN_TABLE_HEIGHT,
                alignment => alignment.abs() < 0.2 && upwardness(plane) > upwardness(other),
            };
            upwardness(plane) > 0.6 && surfaces.all.iter().all(suits)
        };
        let sizes = if surfaces.all.is_empty() { MIN_TABLE_SIZES } else { MIN_SHELF_SIZES };
        faces.retain(|(plane, cells)| could_be_table(plane) && surfaces.has_wide_region(cells, sizes));
        // Of parallel faces, the lowest is the furthest from the camera.
        let lowness = |plane: &Plane<Camera>| plane.offset + 3.0 * upwardness(plane);
        if let Some((plane, cells)) = faces.into_iter().max_by(|a, b| lowness(&a.0).total_cmp(&lowness(&b.0))) {
            surfaces.add(plane, cells, grid);
        }
        surfaces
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

/// Without gravity, up is a guess: towards the top of the image, or towards a camera that looks down.
pub fn upwardness(plane: &Plane<Camera>) -> f32 {
    -plane.normal.y - 0.7 * plane.normal.z
}

impl Cell {
    fn lies_on(&self, plane: &Plane<Camera>) -> bool {
        plane.height(&self.center).abs() < tolerance(self.center.z)
            && plane.normal.dot(&self.normal) > MIN_NORMAL_AGREEMENT
    }
}

/// The plane through cells, of which the near ones count most.
pub fn fit_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Option<Plane<Camera>> {
    Plane::fit(cells.map(|cell| (cell.center, tolerance(cell.center.z).powi(-2))))
}

/// The mean of each cell that has readings in at least half of its points.
fn cell_centers(grid: &Grid, columns: usize, rows: usize) -> Vec<Option<Point3<f32>>> {
    let mut sums = vec![(Vector3::zeros(), 0); columns * rows];
    for (y, row) in grid.points.chunks(grid.width).enumerate() {
        for (points, (sum, count)) in row.chunks(CELL).zip(&mut sums[y / CELL * columns..]) {
            for point in points {
                *sum += point.coords;
                *count += usize::from(point.z > 0.0);
            }
        }
    }
    sums.into_iter().map(|(sum, count)| (2 * count >= CELL * CELL).then(|| (sum / count as f32).into())).collect()
}

fn oriented_cells(centers: &[Option<Point3<f32>>], columns: usize) -> Vec<Cell> {
    let cell = |index: usize| {
        let center = centers[index]?;
        let at = |neighbor: Option<usize>| neighbor.and_then(|neighbor| *centers.get(neighbor)?).unwrap_or(center);
        let column = index % columns;
        let across = at((column + 1 < columns).then_some(index + 1)) - at((column > 0).then(|| index - 1));
        let down = at(Some(index + columns)) - at(index.checked_sub(columns));
        Some(Cell { index, center, normal: UnitVector3::try_new(down.cross(&across), 1e-12)? })
    };
    (0..centers.len()).filter_map(cell).collect()
}

/// RANSAC in which one cell is a whole hypothesis, since it has a normal. Each is polished before it is scored.
fn largest_plane(cells: &[Cell], random: &mut Random) -> Option<Plane<Camera>> {
    let refit = |plane: Plane<Camera>, cells: &[Cell]| fit_cells(cells.iter().filter(|cell| cell.lies_on(&plane)));
    let scored: Vec<_> = cells.sample(random, SCORED_CELLS).copied().collect();
    let hypotheses =
        scored.iter().take(HYPOTHESES).filter_map(|cell| refit(Plane::new(cell.normal, cell.center), &scored));
    let best = hypotheses.max_by_key(|plane| scored.iter().filter(|cell| cell.lies_on(plane)).count())?;
    (0..3).try_fold(best, |plane, _| refit(plane, cells))
}
