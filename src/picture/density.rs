//! A rectangle of the board, scaled down to a grid of dots.

use super::sampler::{Lattice, scale_to_fit};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::{Cells, Pattern};

/// How full each part of a rectangle is, for drawing a pattern by your own means.
///
/// Each dot stands for a square of cells. The time taken follows the number of dots and the
/// pattern's memory, never its population or its extent.
///
/// ```
/// use sparselife::{Density, Pattern, Rect};
///
/// let pattern = Pattern::from_cells([(0, 0), (1, 0), (7, 3)]);
/// let density = Density::new(&pattern, &Rect::new(0, 0, 8, 4), 4, 4)?;
/// assert_eq!((density.columns(), density.rows()), (4, 2));
/// assert_eq!(*density.cells_per_dot(), 2);
/// assert_eq!([density.get(0, 0), density.get(1, 0), density.get(3, 1)], [0.5, 0.0, 0.25]);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Density {
    lattice: Lattice,
    /// In reading order.
    dots: Vec<f32>,
}

impl Density {
    /// Covers `area`, from its top left corner, with the smallest square dots of which at most
    /// `columns` by `rows` are needed. More than 2^26 dots is an error.
    ///
    /// Up to 16 cells a dot the densities are exact. Beyond that, cells may be counted in a dot
    /// next to their own.
    pub fn new(pattern: &Pattern, area: &Rect, columns: u32, rows: u32) -> Result<Self> {
        if columns == 0 || rows == 0 {
            return Err(Error::invalid("a grid needs at least one column and one row"));
        }
        let lattice = Lattice::covering(area, scale_to_fit(area, columns, rows));
        if lattice.columns as u64 * lattice.rows as u64 > Self::MOST_DOTS {
            return Err(Error::too_large("a grid has at most 2^26 dots: ask for fewer"));
        }
        Ok(Self::on(lattice, &pattern.cells))
    }

    pub(super) const MOST_DOTS: u64 = 1 << 26;

    pub(super) fn on(lattice: Lattice, cells: &Cells) -> Self {
        let mut dots = vec![0.0; lattice.columns * lattice.rows];
        lattice.sample(cells, |dot, share| dots[dot] += share);
        Self { lattice, dots }
    }

    pub(super) fn dots(&self) -> &[f32] {
        &self.dots
    }

    /// The number of dots across.
    pub fn columns(&self) -> u32 {
        self.lattice.columns as u32
    }

    /// The number of dots down.
    pub fn rows(&self) -> u32 {
        self.lattice.rows as u32
    }

    /// The side of the square of cells that a dot stands for.
    pub fn cells_per_dot(&self) -> &Int {
        &self.lattice.scale
    }

    /// The share of a dot's cells that are alive, from 0 to 1. One live cell makes it more than 0,
    /// however large the dot. It is 0 outside the grid.
    pub fn get(&self, column: u32, row: u32) -> f32 {
        if column >= self.columns() || row >= self.rows() {
            return 0.0;
        }
        self.dots[row as usize * self.lattice.columns + column as usize].min(1.0)
    }
}
