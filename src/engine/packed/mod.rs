//! `packed`: the in-place kernel of `dense` at a bit a cell, for finite boards.
//!
//! There is one copy of the board. Each thread takes a band of it, and carries a block of rows
//! through several generations while they are in its cache. Boards with a twist or a shift join
//! rows that lie far apart, so they take one generation to a pass.

mod band;
mod layout;

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use self::band::{Aligned, Edges, Pass, Scratch};
use self::layout::{Layout, START};
use super::kind::Engine;
use super::stepper::{Setup, Stepper, Watch};
use super::workers::Workers;
use crate::error::Result;
use crate::geometry::Rect;
use crate::int::Int;
use crate::kernel::Kernel;
use crate::pattern::{
    Cells, EMPTY, LEAF_LEVEL, LEAF_SIDE, TreeBuilder, assemble, leaf_cells, set_bits,
};
use crate::rule::{Board, Topology};

/// The words in a block, so that its two buffers fit in a second-level cache.
const BLOCK_WORDS: usize = 40 << 10;
/// The words in a pass of Life from which a second thread gains more than waking it costs.
const WORDS_WORTH_SHARING: usize = 100_000;
/// The words between two looks at the clock: about a tenth of a millisecond.
const WORDS_PER_LOOK: usize = 300_000;
/// The quadtree of a busy board, while it is being built, takes this many times the board's bytes.
const ROOM_FOR_CELLS: u64 = 4;

pub(super) struct Packed {
    rows: Rows,
    plan: Plan,
    edges: Edges,
    bands: Vec<Scratch>,
    kernel: Kernel,
    workers: Workers,
    generation: Int,
}

/// The board's cells.
struct Rows {
    board: Board,
    layout: Layout,
    height: usize,
    words: Vec<Aligned>,
}

/// How a board is cut up.
struct Plan {
    band_rows: usize,
    block_rows: usize,
    generations: usize,
}

impl Plan {
    fn new(board: Board, threads: usize, cost: usize) -> Self {
        let (width, height) = size(board);
        let stride = Layout::stride_for(width);
        let most_rows = (BLOCK_WORDS / stride).clamp(4, 256);
        // The margins cost about generations / rows of the work, and the copying 1 / (2 * generations).
        let generations = match board.topology() {
            Topology::Plane | Topology::Torus => (most_rows.min(height) / 2).isqrt().clamp(1, 8),
            _ => 1,
        };
        let work = height.saturating_mul(stride).saturating_mul(generations * cost);
        let bands =
            (2 * work.min(usize::MAX / 2) / WORDS_WORTH_SHARING).min(height / 16).clamp(1, threads);
        let band_rows = height.div_ceil(bands);
        Self {
            band_rows,
            block_rows: band_rows.div_ceil(band_rows.div_ceil(most_rows)),
            generations,
        }
    }
}

fn size(board: Board) -> (usize, usize) {
    (board.width().unwrap_or(1) as usize, board.height().unwrap_or(1) as usize)
}

impl Rows {
    fn row(&self, y: usize) -> &[u32] {
        let stride = self.layout.stride();
        &bytemuck::cast_slice(&self.words)[y * stride..][..stride]
    }

    /// The absolute position of the top left cell.
    fn corner(&self) -> (i64, i64) {
        (-(self.layout.width as i64 / 2), -(self.height as i64 / 2))
    }

    /// The cell that is seen in this column and row, which may be one beyond the board.
    fn seen_at(&self, column: i64, row: i64) -> u32 {
        let (left, top) = self.corner();
        self.board.seen_at(left + column, top + row).map_or(0, |(x, y)| {
            let (word, bit) = self.layout.place((x - left) as usize);
            self.row((y - top) as usize)[START + word] >> bit & 1
        })
    }

    /// Copies `count` rows from `first` on, as they are seen from the board.
    fn copy_seen(&self, first: i64, count: usize, into: &mut [u32]) {
        let height = self.height as i64;
        for (row, y) in into.chunks_mut(self.layout.stride()).take(count).zip(first..) {
            if (0..height).contains(&y) || self.board.topology() == Topology::Torus {
                row.copy_from_slice(self.row(y.rem_euclid(height) as usize));
                continue;
            }
            row.fill(0);
            if self.board.topology() != Topology::Plane {
                for column in 0..self.layout.width {
                    let (word, bit) = self.layout.place(column);
                    row[START + word] |= self.seen_at(column as i64, y) << bit;
                }
            }
        }
    }

    fn cell_words(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.height).map(|y| &self.row(y)[START..])
    }
}

impl Packed {
    /// The memory that a board takes.
    pub(super) fn bytes_for(board: Board, threads: usize) -> u64 {
        let ((width, height), plan) = (size(board), Plan::new(board, threads, 1));
        let scratch =
            Scratch::rows_for(plan.block_rows, plan.generations) * height.div_ceil(plan.band_rows);
        let rows = height as u64 * (1 + ROOM_FOR_CELLS) + scratch as u64;
        rows.saturating_mul(4 * Layout::stride_for(width) as u64)
    }

    pub(super) fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        let board = setup.rule.board();
        setup.afford(Engine::Packed, Self::bytes_for(board, setup.threads))?;
        let (width, height) = size(board);
        let layout = Layout::new(width);
        let stride = layout.stride();
        let words = bytemuck::try_zeroed_vec(height * stride / START)
            .map_err(|()| setup.out_of_memory(Engine::Packed))?;
        let mut rows = Rows { board, layout, height, words };
        let (left, top) = rows.corner();
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut rows.words);
        for (x, y, leaf) in cells.leaves() {
            let [x, y] = [x - left, y - top].map(|at| at.to_i64().unwrap_or(0));
            for (dx, dy) in leaf_cells(leaf) {
                let (word, bit) = rows.layout.place((x + dx) as usize);
                words[(y + dy) as usize * stride + START + word] |= 1 << bit;
            }
        }
        let kernel = Kernel::new(&setup.rule, setup.simd);
        let plan = Plan::new(board, setup.threads, kernel.cost());
        let scratch = |_| Scratch::new(stride, plan.block_rows, plan.generations);
        Ok(Self {
            rows,
            edges: match board.topology() {
                Topology::Plane => Edges::Dead,
                Topology::Torus => Edges::Wrapped,
                _ => Edges::Listed(vec![[0; 2]; height + 2]),
            },
            bands: (0..height.div_ceil(plan.band_rows)).map(scratch).collect(),
            plan,
            kernel,
            workers: Workers::new(setup.threads),
            generation: generation.clone(),
        })
    }

    fn run(&mut self, generations: u64, watch: &Watch, in_parallel: bool) {
        let (mut done, mut unwatched) = (0, 0);
        while done < generations {
            let count = (generations - done).min(self.plan.generations as u64);
            self.pass(count as usize, self.generation.is_odd() != (done % 2 == 1), in_parallel);
            done += count;
            unwatched += self.rows.words.len() * START * count as usize * self.kernel.cost();
            if unwatched >= WORDS_PER_LOOK {
                if watch.is_due() {
                    break;
                }
                unwatched = 0;
            }
        }
        self.generation += done;
    }

    fn pass(&mut self, generations: usize, odd: bool, in_parallel: bool) {
        let Self { rows, plan, edges, bands, kernel, .. } = self;
        if let Edges::Listed(ends) = edges {
            for (ends, y) in ends.iter_mut().zip(-1..) {
                *ends = [-1, rows.layout.width as i64].map(|x| rows.seen_at(x, y) as u8);
            }
        }
        for (scratch, top) in bands.iter_mut().zip((0..).step_by(plan.band_rows)) {
            let bottom = rows.height.min(top + plan.band_rows);
            rows.copy_seen(top as i64 - generations as i64, generations, &mut scratch.above);
            rows.copy_seen(bottom as i64, generations, &mut scratch.below);
        }
        let (layout, height, block_rows) = (&rows.layout, rows.height, plan.block_rows);
        let pass = Pass { kernel, layout, edges, height, block_rows, generations, odd };
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut rows.words);
        let band_words = plan.band_rows * layout.stride();
        let step = |(number, (band, scratch)): (usize, (&mut [u32], &mut Scratch))| {
            scratch.step_band(&pass, band, number * plan.band_rows);
        };
        if in_parallel {
            words.par_chunks_mut(band_words).zip(bands).enumerate().for_each(step);
        } else {
            words.chunks_mut(band_words).zip(bands).enumerate().for_each(step);
        }
    }
}

impl Stepper for Packed {
    fn engine(&self) -> Engine {
        Engine::Packed
    }

    fn generation(&self) -> &Int {
        &self.generation
    }

    fn advance_to(&mut self, target: &Int, watch: &Watch) -> Result<()> {
        let generations = (target - &self.generation).saturating_u64();
        let work =
            generations.saturating_mul((self.rows.words.len() * START * self.kernel.cost()) as u64);
        // Waking the threads from their sleep costs more than keeping them busy.
        if self.bands.len() > 1 && work >= 8 * WORDS_WORTH_SHARING as u64 {
            self.workers.clone().enter(|started| self.run(generations, watch, started));
        } else {
            self.run(generations, watch, false);
        }
        Ok(())
    }

    fn cells(&self) -> Cells {
        let (rows, mut builder, mut placed) = (&self.rows, TreeBuilder::default(), Vec::new());
        let mut leaves = vec![[0; LEAF_SIDE]; rows.layout.width.div_ceil(LEAF_SIDE)];
        for (y, words) in rows.cell_words().enumerate() {
            for (word, &bits) in words.iter().enumerate() {
                for x in set_bits(bits.into()).map(|bit| rows.layout.column(word, bit)) {
                    leaves[x / LEAF_SIDE][y % LEAF_SIDE] |= 1 << (x % LEAF_SIDE);
                }
            }
            if y % LEAF_SIDE == LEAF_SIDE - 1 || y == rows.height - 1 {
                let band =
                    leaves.iter_mut().map(|leaf| builder.leaf(std::mem::take(leaf))).zip(0..);
                let row = (y / LEAF_SIDE) as i64;
                placed.extend(
                    band.filter(|&(leaf, _)| leaf != EMPTY).map(|(leaf, x)| (x, row, leaf)),
                );
            }
        }
        let (left, top) = rows.corner();
        assemble(builder, LEAF_LEVEL, placed).translated(&left.into(), &top.into())
    }

    fn population(&self) -> Int {
        let count =
            |words: &[u32]| words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        self.rows.cell_words().map(count).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Rect> {
        let (rows, layout) = (&self.rows, &self.rows.layout);
        let (mut any, mut occupied) = (vec![0; layout.words], None);
        for (words, y) in rows.cell_words().zip(0..) {
            any.iter_mut().zip(words).for_each(|(any, word)| *any |= word);
            if words.iter().any(|&word| word != 0) {
                occupied = Some((occupied.map_or(y, |(first, _)| first), y));
            }
        }
        let columns = any.iter().enumerate().flat_map(|(word, &bits)| {
            set_bits(bits.into()).map(move |bit| layout.column(word, bit) as i64)
        });
        let (first, last) = columns.map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let ((top, bottom), (x, y)): ((i64, i64), _) = (occupied?, rows.corner());
        Some(Rect::new(x + first, y + top, last - first + 1, bottom - top + 1))
    }

    fn fingerprint(&self) -> u64 {
        self.rows.cell_words().fold(0, |hash, words| FxBuildHasher.hash_one((hash, words)))
    }
}
