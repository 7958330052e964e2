//! A pattern as it appears in a picture: the shade of each dot, and the pixels that they make.

use std::ops::Range;

use super::density::states_on;
use super::layout::Layout;
use super::palette::Palette;
use super::sampler::Raster;
use super::theme::{ALIVE, DEAD, GRID, HALO, OUTSIDE, SPARSEST, Shade, shade_of_density};
use crate::geometry::Rect;
use crate::pattern::{Cells, Pattern};

/// From this many cells a pixel, a whole object may be one pixel: a speck, which gets a halo.
const SPECKS_FROM: i64 = 4;

pub(super) struct Scene {
    pub(super) layout: Layout,
    /// The pixels along x and y that are on the board and inside the crop.
    pub(super) visible: [Range<usize>; 2],
    columns: usize,
    /// In reading order.
    dots: Vec<Shade>,
}

/// Dots of one shade, side by side.
pub(super) struct DotRun {
    pub(super) row: usize,
    pub(super) columns: Range<usize>,
    pub(super) shade: Shade,
}

impl Scene {
    pub(super) fn new(
        pattern: &Pattern,
        layout: Layout,
        crop: Option<&Rect>,
        palette: &Palette,
    ) -> Self {
        let cells = crop.map_or_else(|| pattern.cells.clone(), |crop| pattern.cells.cropped(crop));
        let raster = layout.raster();
        let (columns, visible) = (raster.columns, layout.visible(pattern.rule.board()));
        let mut dots = shade_dots(&raster, &cells);
        if palette.has_states() {
            let states = states_on(&raster, &cells, &pattern.rule);
            for (shade, state) in dots.iter_mut().zip(states).filter(|&(_, state)| state != 0) {
                *shade = palette.of_state(state);
            }
        }
        Self { layout, visible, columns, dots }
    }

    /// All that is not dead, in reading order.
    pub(super) fn runs(&self) -> impl Iterator<Item = DotRun> {
        self.dots.chunks(self.columns).enumerate().flat_map(|(row, dots)| {
            let mut end = 0;
            std::iter::from_fn(move || {
                let start = end + dots[end..].iter().position(|&shade| shade != DEAD)?;
                let shade = dots[start];
                end = start + dots[start..].iter().take_while(|&&next| next == shade).count();
                Some(DotRun { row, columns: start..end, shade })
            })
        })
    }

    /// The pixels along x and y that grid lines pass through.
    pub(super) fn grid_lines(&self) -> [Vec<usize>; 2] {
        let (layout, overhang) = (&self.layout, self.layout.overhang());
        [0, 1].map(|axis| {
            let pixels = if layout.grid { self.visible[axis].clone() } else { 0..0 };
            pixels.filter(|pixel| (pixel + overhang[axis]) % layout.dot == 0).collect()
        })
    }

    /// Every pixel, in reading order.
    pub(super) fn pixels(&self) -> Vec<Shade> {
        let Layout { size: [width, height], dot, .. } = self.layout;
        let mut pixels = vec![OUTSIDE; width * height];
        let mut empty_row = vec![OUTSIDE; width];
        empty_row[self.visible[0].clone()].fill(DEAD);
        for y in self.visible[1].clone() {
            pixels[y * width..][..width].copy_from_slice(&empty_row);
        }
        let overhang = self.layout.overhang();
        let span = |axis: usize, dots: Range<usize>| {
            let Range { start, end } = self.visible[axis];
            let pixel = |at: usize| (at * dot).saturating_sub(overhang[axis]).clamp(start, end);
            pixel(dots.start)..pixel(dots.end)
        };
        for run in self.runs() {
            let xs = span(0, run.columns);
            for y in span(1, run.row..run.row + 1) {
                pixels[y * width..][xs.clone()].fill(run.shade);
            }
        }
        let [verticals, horizontals] = self.grid_lines();
        for y in self.visible[1].clone() {
            verticals.iter().for_each(|x| pixels[y * width + x] = GRID);
        }
        for y in horizontals {
            pixels[y * width..][self.visible[0].clone()].fill(GRID);
        }
        pixels
    }
}

fn shade_dots(raster: &Raster, cells: &Cells) -> Vec<Shade> {
    let mut dots = vec![DEAD; raster.columns * raster.rows];
    if raster.scale == 1 {
        raster.sample(cells, |dot, _| dots[dot] = ALIVE);
        return dots;
    }
    let shares = raster.shares(cells);
    let peak = shares.iter().copied().fold(0.0, f32::max);
    for (shade, &share) in dots.iter_mut().zip(&shares).filter(|(_, share)| **share > 0.0) {
        *shade = shade_of_density(share / peak);
    }
    if raster.scale >= SPECKS_FROM {
        highlight_specks(&mut dots, raster.columns);
    }
    dots
}

/// Makes each dot that is nearly alone bright, with a halo: one faint pixel is not seen.
fn highlight_specks(dots: &mut [Shade], columns: usize) {
    /// An object smaller than a dot still straddles this many at worst.
    const LARGEST_SPECK: usize = 4;
    const CLEARANCE: usize = 6;
    let rows = dots.len() / columns;
    let around = |at: usize, reach: usize| {
        let span = |at: usize, end: usize| at.saturating_sub(reach)..(at + reach + 1).min(end);
        let xs = span(at % columns, columns);
        span(at / columns, rows).flat_map(move |y| xs.clone().map(move |x| y * columns + x))
    };
    for at in 0..dots.len() {
        let crowded = |reach| {
            around(at, reach).filter(|&near| dots[near] >= SPARSEST).nth(LARGEST_SPECK).is_some()
        };
        if dots[at] >= SPARSEST && !crowded(1) && !crowded(CLEARANCE) {
            around(at, 1).for_each(|near| dots[near] = dots[near].max(HALO));
            dots[at] = ALIVE;
        }
    }
}
