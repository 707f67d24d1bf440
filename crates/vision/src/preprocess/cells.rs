//! Planes are fitted to cells of the grid, which average the noise away and are few.

use akb_geometry::{Camera, Plane, Random};
use nalgebra::{Point3, UnitVector3, Vector3};
use rand::seq::IndexedRandom;

use super::grid::Grid;
use super::tolerance;

/// Grid points along a cell's side.
pub const CELL: usize = 6;
const HYPOTHESES: usize = 24;
const SCORED_CELLS: usize = 300;
/// cos 28°
const MIN_NORMAL_AGREEMENT: f32 = 0.88;

#[derive(Clone, Copy)]
pub struct Cell {
    pub index: usize,
    pub center: Point3<f32>,
    normal: UnitVector3<f32>,
}

impl Cell {
    pub fn lies_on(&self, plane: &Plane<Camera>) -> bool {
        plane.height(&self.center).abs() < tolerance(self.center.z)
            && plane.normal.dot(&self.normal) > MIN_NORMAL_AGREEMENT
    }
}

/// The plane through cells, of which the near ones count most.
pub fn fit_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Option<Plane<Camera>> {
    Plane::fit(cells.map(|cell| (cell.center, tolerance(cell.center.z).powi(-2))))
}

/// The mean of each cell that has readings in at least half of its points.
pub fn cell_centers(grid: &Grid, columns: usize, rows: usize) -> Vec<Option<Point3<f32>>> {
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

pub fn oriented_cells(centers: &[Option<Point3<f32>>], columns: usize) -> Vec<Cell> {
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
pub fn largest_plane(cells: &[Cell], random: &mut Random) -> Option<Plane<Camera>> {
    let refit = |plane: Plane<Camera>, cells: &[Cell]| fit_cells(cells.iter().filter(|cell| cell.lies_on(&plane)));
    let scored: Vec<_> = cells.sample(random, SCORED_CELLS).copied().collect();
    let hypotheses =
        scored.iter().take(HYPOTHESES).filter_map(|cell| refit(Plane::new(cell.normal, cell.center), &scored));
    let best = hypotheses.max_by_key(|plane| scored.iter().filter(|cell| cell.lies_on(plane)).count())?;
    (0..3).try_fold(best, |plane, _| refit(plane, cells))
}
