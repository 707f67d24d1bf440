//! How a surface's readings really lie about its plane. A camera bends a flat table by more than scissors are high,
//! but only slowly, so what is thin still stands out from its surroundings.

use akb_geometry::{Camera, Plane};

use super::cells::{CELL, Cell};
use super::grid::Grid;
use super::tolerance;

/// The bend is the mean over this many cells to each side, of those that are not raised above a wider mean.
const REACH: usize = 6;
const WIDE_REACH: usize = 16;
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
        let heights = || cells.iter().map(|cell| (cell, plane.height(&cell.center)));
        let wide = local_means(heights().map(|(cell, height)| (cell.index, height)), [columns, rows], WIDE_REACH);
        // A far book is within the plane's tolerance, and wider than the mean.
        let is_raised = |cell: &Cell, height: f32| height - wide[cell.index] > tolerance(cell.center.z) / 3.0;
        let level = heights()
            .map(|(cell, height)| (cell.index, if is_raised(cell, height) { wide[cell.index] } else { height }));
        let bend = local_means(level, [columns, rows], REACH);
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

/// For each cell of a grid, the mean of the values within `reach` of it; zero if there are none.
fn local_means(values: impl Iterator<Item = (usize, f32)>, [columns, rows]: [usize; 2], reach: usize) -> Vec<f32> {
    // Values and counts, each summed over all cells above and to the left.
    let mut sums = vec![nalgebra::Vector2::<f32>::zeros(); (columns + 1) * (rows + 1)];
    let corner = |column: usize, row: usize| row.min(rows) * (columns + 1) + column.min(columns);
    values.for_each(|(index, value)| sums[corner(index % columns + 1, index / columns + 1)] = [value, 1.0].into());
    let places = || (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
    for [column, row] in places() {
        let before = sums[corner(column, row + 1)] + sums[corner(column + 1, row)] - sums[corner(column, row)];
        sums[corner(column + 1, row + 1)] += before;
    }
    let mean_around = |place: [usize; 2]| {
        let [[left, right], [top, bottom]] = place.map(|at| [at.saturating_sub(reach), at + reach + 1]);
        let sum = sums[corner(right, bottom)] - sums[corner(left, bottom)] - sums[corner(right, top)]
            + sums[corner(left, top)];
        sum.x / sum.y.max(1.0)
    };
    places().map(mean_around).collect()
}
