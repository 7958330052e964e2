//! A rectangle of the board, scaled down to a grid of dots.

use super::palette::Palette;
use super::sampler::{Raster, scale_to_fit};
use super::theme::{DEAD, Shade, shade_of_density};
use super::viewport::Viewport;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;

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
    raster: Raster,
    /// In reading order.
    dots: Vec<f32>,
    /// Empty if no cell has a state above 1.
    states: Vec<u8>,
}

impl Density {
    /// Covers `area`, from its top left corner, with the smallest square dots of which at most
    /// `columns` by `rows` are needed. More than 2^26 dots is an error.
    ///
    /// Up to 16 cells a dot the densities are exact. Beyond that, cells may be counted in a dot
    /// next to their own.
    pub fn new(pattern: &Pattern, area: &Rect, columns: u32, rows: u32) -> Result<Self> {
        let raster = Self::raster(area, columns, rows, false)?;
        let Pattern { cells, rule, .. } = pattern;
        let states = if cells.has_states() { states_on(&raster, cells, rule) } else { Vec::new() };
        Ok(Self { dots: raster.shares(cells), raster, states })
    }

    /// As [`Self::new`], with dots whose side is a power of two, and which `draw` fills.
    pub(crate) fn drawn(
        (area, columns, rows): (&Rect, u32, u32),
        rule: &Rule,
        draw: impl FnOnce(&mut Viewport),
    ) -> Result<Self> {
        let raster = Self::raster(area, columns, rows, true)?;
        let Raster { x, y, scale, columns, rows } = raster.clone();
        let (level, dots) = (scale.bits() as u32 - 1, columns * rows);
        let states = vec![0; if rule.state_count() > 2 { dots } else { 0 }];
        let mut view =
            Viewport { corner: [x, y], level, columns, rows, shares: vec![0.0; dots], states };
        draw(&mut view);
        let last = (rule.state_count() - 1) as u8;
        view.states.iter_mut().for_each(|state| *state = last.min(*state));
        Ok(Self { raster, dots: view.shares, states: view.states })
    }

    fn raster(area: &Rect, columns: u32, rows: u32, is_power_of_two: bool) -> Result<Raster> {
        if columns == 0 || rows == 0 {
            return Err(Error::invalid("a grid needs at least one column and one row"));
        }
        let mut scale = scale_to_fit(area, columns, rows);
        if is_power_of_two {
            scale = Int::pow2((scale - 1).bits() as u32);
        }
        let raster = Raster::covering(area, scale);
        if raster.columns as u64 * raster.rows as u64 > Self::MOST_DOTS {
            return Err(Error::too_large("a grid has at most 2^26 dots: ask for fewer"));
        }
        Ok(raster)
    }

    pub(super) const MOST_DOTS: u64 = 1 << 26;

    /// The shade of each dot, in reading order: that of its state, or else of its density.
    pub(crate) fn shades(&self, palette: &Palette) -> Vec<Shade> {
        /// Dots are looked at in groups, of which most are empty.
        const GROUP: usize = 16;
        // Shares are never negative, so their bits are in the same order, and quicker to compare.
        let peak = f32::from_bits(self.dots.iter().fold(0, |most, it| it.to_bits().max(most)));
        let by_density: [Shade; 256] =
            std::array::from_fn(|at| shade_of_density(at as f32 / 255.0));
        let mut shades = vec![DEAD; self.dots.len()];
        let groups = shades.chunks_mut(GROUP).zip(self.dots.chunks(GROUP));
        for (shades, shares) in
            groups.filter(|(_, shares)| shares.iter().fold(0, |any, it| any | it.to_bits()) != 0)
        {
            for (shade, &share) in shades.iter_mut().zip(shares) {
                *shade =
                    by_density[usize::from((share / peak * 255.0) as u8)] * u8::from(share > 0.0);
            }
        }
        if palette.has_states() {
            for (at, shade) in shades.iter_mut().enumerate().filter(|(_, shade)| **shade != DEAD) {
                *shade = palette.of_state(self.states.get(at).map_or(1, |&state| state.max(1)));
            }
        }
        shades
    }

    /// The number of dots across.
    pub fn columns(&self) -> u32 {
        self.raster.columns as u32
    }

    /// The number of dots down.
    pub fn rows(&self) -> u32 {
        self.raster.rows as u32
    }

    /// The side of the square of cells that a dot stands for.
    pub fn cells_per_dot(&self) -> &Int {
        &self.raster.scale
    }

    /// The share of a dot's cells that are alive, from 0 to 1. One live cell makes it more than 0,
    /// however large the dot. It is 0 outside the grid.
    #[inline]
    pub fn get(&self, column: u32, row: u32) -> f32 {
        if column >= self.columns() || row >= self.rows() {
            return 0.0;
        }
        self.dots[row as usize * self.raster.columns + column as usize].min(1.0)
    }

    /// The state in which to draw a dot: 0 if it is empty, and else the state of its live cells if
    /// more than half of them share one. Where they do not, it may be any of the rule's but 0.
    #[inline]
    pub fn state(&self, column: u32, row: u32) -> u8 {
        if self.get(column, row) == 0.0 {
            return 0;
        }
        let dot = row as usize * self.raster.columns + column as usize;
        self.states.get(dot).copied().unwrap_or(1)
    }
}

/// The state of each dot. Each bit of it is that of most of the dot's live cells, so the time
/// follows the number of bit-planes, and not that of states.
pub(super) fn states_on(raster: &Raster, cells: &Cells, rule: &Rule) -> Vec<u8> {
    let mut states = vec![0_u8; raster.columns * raster.rows];
    if raster.scale == 1 {
        for (bit, plane) in cells.planes().iter().enumerate() {
            raster.sample(plane, |dot, _| states[dot] |= 1 << bit);
        }
        raster.sample(cells, |dot, _| states[dot] += 1);
        return states;
    }
    // On one grid, the cells of every plane are counted in the same dots.
    let cells = cells.aligned();
    let all = raster.shares(&cells);
    for (bit, plane) in cells.planes().iter().enumerate() {
        for ((state, share), all) in states.iter_mut().zip(raster.shares(plane)).zip(&all) {
            *state |= u8::from(2.0 * share > *all) << bit;
        }
    }
    let last = (rule.state_count() - 1) as u8;
    for (state, &all) in states.iter_mut().zip(&all) {
        *state = if all > 0.0 { state.saturating_add(1).min(last) } else { 0 };
    }
    states
}
