//! How a surface's readings really lie about its plane. A camera bends a flat table by more than scissors are high,
//! but only slowly, so what is thin still stands out from its surroundings.

use akb_geometry::{Camera, Plane};

use super::grid::Grid;
use super::surfaces::{CELL, Cell};

/// The bend is the mean over this many cells to each side.
const REACH: usize = 6;
/// A reading stands out from this height on, in metres, plus so many standard deviations of the noise.
const LEAST_HEIGHT: f32 = 0.0015;
const DEVIATIONS: f32 = 3.0;

pub struct Relief {
    /// The mean height around each cell.
    bend: Vec<f32>,
    /// The standard deviation at a depth of 1 m of what the bend leaves.
    noise: f32,
}

impl Relief {
    pub fn new(plane: &Plane<Camera>, cells: &[Cell], grid: &Grid) -> Self {
        let (columns, rows) = (grid.width.div_ceil(CELL), grid.height.div_ceil(CELL));
        // Heights and counts, each summed over all cells above and to the left.
        let mut sums = vec![nalgebra::Vector2::<f32>::zeros(); (columns + 1) * (rows + 1)];
        let corner = |column: usize, row: usize| row.min(rows) * (columns + 1) + column.min(columns);
        for cell in cells {
            sums[corner(cell.index % columns + 1, cell.index / columns + 1)] = [plane.height(&cell.center), 1.0].into();
        }
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let before = sums[corner(column, row + 1)] + sums[corner(column + 1, row)] - sums[corner(column, row)];
            sums[corner(column + 1, row + 1)] += before;
        }
        let mean_around = |index: usize| {
            let [[left, right], [top, bottom]] =
                [index % columns, index / columns].map(|at| [at.saturating_sub(REACH), at + REACH + 1]);
            let sum = sums[corner(right, bottom)] - sums[corner(left, bottom)] - sums[corner(right, top)]
                + sums[corner(left, top)];
            sum.x / sum.y.max(1.0)
        };
        let bend: Vec<_> = (0..columns * rows).map(mean_around).collect();
        let mut misses: Vec<_> = (cells.iter())
            .map(|cell| {
                (grid.points[cell.index / columns * CELL * grid.width + cell.index % columns * CELL], bend[cell.index])
            })
            .filter(|(point, _)| point.z > 0.0)
            .map(|(point, bend)| (plane.height(&point) - bend).abs() / (point.z * point.z))
            .collect();
        let middle = misses.len() / 2;
        let median =
            if misses.is_empty() { f32::INFINITY } else { *misses.select_nth_unstable_by(middle, f32::total_cmp).1 };
        Self { bend, noise: 1.48 * median }
    }

    /// The height up to which a reading in this cell is the surface.
    #[inline]
    pub fn ceiling(&self, cell: usize, depth: f32) -> f32 {
        self.bend[cell] + LEAST_HEIGHT + DEVIATIONS * self.noise * depth * depth
    }
}
