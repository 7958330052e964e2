//! One thread's share of a pass: a band of rows, stepped in place a block at a time.
//!
//! A block is copied out with a margin of one row for each generation above and below, stepped
//! back and forth between two buffers that stay in the cache, and written back. The margin shrinks
//! by a row each generation, and the old rows that the next block needs for its own are kept aside.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::layout::{Layout, START};
use crate::kernel::{Kernel, LANES, Logic, Summary, Vector, with_kernel};

/// Words, aligned so that no vector of them straddles two cache lines.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(super) struct Aligned([u32; LANES]);

pub(super) fn zeroed(words: usize) -> Vec<Aligned> {
    vec![Aligned([0; LANES]); words.div_ceil(LANES)]
}

/// What lies beyond the board.
pub(super) enum Edges {
    Dead,
    /// The opposite edge, unshifted.
    Wrapped,
    /// Any other joining, for one generation: the cells beyond the west and the east end of each
    /// row, from the row above the board to the row below.
    Listed(Vec<[u8; 2]>),
}

/// What all the bands of a pass share.
pub(super) struct Pass<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) layout: &'a Layout,
    pub(super) edges: &'a Edges,
    pub(super) height: usize,
    pub(super) block_rows: usize,
    pub(super) generations: usize,
    pub(super) odd: bool,
}

/// A band's own memory.
pub(super) struct Scratch {
    /// The old rows just above the block in hand, and just below the band.
    pub(super) above: Vec<u32>,
    pub(super) below: Vec<u32>,
    buffers: [Vec<Aligned>; 2],
}

impl Scratch {
    pub(super) fn rows_for(block_rows: usize, generations: usize) -> usize {
        2 * generations + 2 * Self::buffer_rows(block_rows, generations)
    }

    /// The kernel works on four rows at a time, and reads a ghost word from the row after the last.
    fn buffer_rows(block_rows: usize, generations: usize) -> usize {
        block_rows + 2 * generations + 4
    }

    pub(super) fn new(stride: usize, block_rows: usize, generations: usize) -> Self {
        let buffer = zeroed(Self::buffer_rows(block_rows, generations) * stride);
        let margin = vec![0; generations * stride];
        Self { above: margin.clone(), below: margin, buffers: [buffer.clone(), buffer] }
    }

    /// Steps `band`, whose first row is row `top` of the board.
    pub(super) fn step_band(&mut self, pass: &Pass, band: &mut [u32], top: usize) {
        let stride = pass.layout.stride();
        let margin = pass.generations * stride;
        let [mut from, mut to]: [&mut [u32]; 2] =
            self.buffers.each_mut().map(|buffer| bytemuck::cast_slice_mut(buffer));
        for start in (0..band.len()).step_by(pass.block_rows * stride) {
            let block = (pass.block_rows * stride).min(band.len() - start);
            let own = (block + margin).min(band.len() - start);
            from[..margin].copy_from_slice(&self.above[..margin]);
            from[margin..][..own].copy_from_slice(&band[start..][..own]);
            from[margin + own..block + 2 * margin]
                .copy_from_slice(&self.below[..block + margin - own]);
            self.above[..margin].copy_from_slice(&from[block..][..margin]);

            let first_row = (top + start / stride) as isize - pass.generations as isize;
            let rows = block / stride + 2 * pass.generations;
            for done in 0..pass.generations {
                pass.add_ghosts(from, done..rows - done, first_row);
                let (odd, inner) = (pass.odd != (done % 2 == 1), done + 1..rows - done - 1);
                with_kernel!(pass.kernel, simd, logic => step_rows(simd, logic, pass.layout, from, to, inner, odd));
                std::mem::swap(&mut from, &mut to);
            }
            band[start..][..block].copy_from_slice(&from[margin..][..block]);
        }
    }
}

impl Pass<'_> {
    /// Surrounds some rows of a buffer with what lies beyond the board. The buffer's row 0 is
    /// `first_row` of the board.
    fn add_ghosts(&self, buffer: &mut [u32], rows: Range<usize>, first_row: isize) {
        let (layout, stride) = (self.layout, self.layout.stride());
        for at in rows {
            let (row, y) = (&mut buffer[at * stride..][..=stride], first_row + at as isize);
            let beyond = match self.edges {
                Edges::Dead if !(0..self.height as isize).contains(&y) => {
                    row[START..stride].fill(0);
                    [0; 2]
                }
                Edges::Dead => [0; 2],
                Edges::Wrapped => layout.far_ends(row),
                Edges::Listed(ends) => ends[(y + 1) as usize].map(u32::from),
            };
            layout.add_ghosts(row, beyond);
        }
    }
}

/// Computes `rows` of `to`, and up to three more, from the same rows of `from` and their neighbours.
#[inline(always)]
fn step_rows<S: Simd, L: Logic<S>>(
    simd: S,
    logic: &mut L,
    layout: &Layout,
    from: &[u32],
    to: &mut [u32],
    rows: Range<usize>,
    odd: bool,
) {
    /// The rows of a column of vectors that are done before the next column, while they are still
    /// in the nearest cache.
    const STRETCH: usize = 32;
    let stride = layout.stride();
    for first in rows.clone().step_by(STRETCH) {
        let groups = (rows.end - first).min(STRETCH).div_ceil(4);
        for (column, on_board) in layout.on_board.as_chunks::<LANES>().0.iter().enumerate() {
            let on_board = Vector::from_slice(simd, on_board);
            let at = first * stride + START + column * LANES;
            let mut upper = summary::<S, L>(simd, &from[at - stride - 1..]);
            let mut lower = summary::<S, L>(simd, &from[at - 1..]);
            let span = 3 * stride + LANES;
            for at in (0..groups).map(|group| at + 4 * group * stride) {
                let (from, to) = (&from[at + stride - 1..][..span + 2], &mut to[at..][..span]);
                let a = summary::<S, L>(simd, from);
                let b = summary::<S, L>(simd, &from[stride..]);
                let c = summary::<S, L>(simd, &from[2 * stride..]);
                let d = summary::<S, L>(simd, &from[3 * stride..]);
                for (row, next) in
                    logic.step([upper, lower, a, b, c, d], odd).into_iter().enumerate()
                {
                    (next & on_board).store_slice(&mut to[row * stride..][..LANES]);
                }
                (upper, lower) = (c, d);
            }
        }
    }
}

/// The summary of the vector that starts at `words[1]`.
#[inline(always)]
fn summary<S: Simd, L: Logic<S>>(simd: S, words: &[u32]) -> Summary<S> {
    let words = &words[..LANES + 2];
    L::summarise(
        Vector::from_slice(simd, &words[..LANES]),
        Vector::from_slice(simd, &words[1..=LANES]),
        Vector::from_slice(simd, &words[2..]),
    )
}
