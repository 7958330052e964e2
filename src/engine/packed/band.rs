//! One thread's share of a pass: a band of rows, taken through several generations in place.
//!
//! The generations form a pipeline that moves down the band. Each keeps its last three rows, and
//! makes from them a row for the next. The last writes to the board, well behind the row that the
//! first is reading. So a row is fetched from memory once a pass, and all the rest is in the cache.

use fearless_simd::Simd;

use super::layout::{Layout, Stored};
use crate::kernel::{Kernel, Logic, Summary, with_kernel};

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
    /// For the rule with x and y exchanged, since the kernel's rows are our columns.
    pub(super) kernel: &'a Kernel,
    pub(super) layout: &'a Layout,
    pub(super) edges: &'a Edges,
    pub(super) height: usize,
    pub(super) generations: usize,
    pub(super) odd: bool,
}

/// A band's own memory.
pub(super) struct Scratch {
    /// The rows above and below the band as the pass finds them: one for each generation.
    pub(super) above: Vec<Stored>,
    pub(super) below: Vec<Stored>,
    /// Three rows with their ghosts, for each generation.
    lines: Vec<Stored>,
}

impl Scratch {
    pub(super) const ROWS_PER_GENERATION: usize = 5;

    pub(super) fn new(vectors: usize, generations: usize) -> Self {
        let margin = vec![Stored::default(); generations * vectors];
        Self {
            above: margin.clone(),
            below: margin,
            lines: vec![Stored::default(); 3 * generations * (vectors + 2)],
        }
    }

    /// Steps `band`, whose first row is row `top` of the board.
    pub(super) fn step_band(&mut self, pass: &Pass, band: &mut [Stored], top: usize) {
        with_kernel!(pass.kernel, simd, logic => self.run_pipeline(simd, logic, pass, band, top));
    }

    #[inline(always)]
    fn run_pipeline<S: Simd>(
        &mut self,
        simd: S,
        logic: &impl Logic<S>,
        pass: &Pass,
        band: &mut [Stored],
        top: usize,
    ) {
        let (vectors, generations) = (pass.layout.vectors(), pass.generations);
        let (line, rows) = (vectors + 2, band.len() / vectors);
        let first_y = top as isize - generations as isize;
        // Rows are counted from the first of `above`. At each tick, generation g makes row
        // tick - 2g, in the place of its oldest. The later generations go first.
        let mut ages = [0, line, 2 * line];
        for tick in 0..rows + 3 * generations {
            let [oldest, middle, newest] = ages;
            let earliest = (tick + 1).saturating_sub(rows + 2 * generations).max(1);
            for made in (earliest..=generations.min(tick / 3)).rev() {
                let (from, to) = self.lines[3 * line * (made - 1)..].split_at_mut(3 * line);
                let from =
                    [&from[oldest..][..line], &from[middle..][..line], &from[newest..][..line]];
                let (row, odd) = (tick - 2 * made, pass.odd != (made % 2 == 0));
                let is_last = made == generations;
                let into = match is_last {
                    true => &mut band[(row - generations) * vectors..][..vectors],
                    false => &mut to[oldest + 1..][..vectors],
                };
                step_row(simd, logic, from, &pass.layout.on_board, into, odd);
                if !is_last {
                    pass.surround(simd, &mut to[oldest..][..line], first_y + row as isize);
                }
            }
            if tick < rows + 2 * generations {
                let row = match tick.checked_sub(generations) {
                    None => &self.above[tick * vectors..],
                    Some(row) if row < rows => &band[row * vectors..],
                    Some(row) => &self.below[(row - rows) * vectors..],
                };
                self.lines[oldest + 1..][..vectors].copy_from_slice(&row[..vectors]);
                pass.surround(simd, &mut self.lines[oldest..][..line], first_y + tick as isize);
            }
            ages = [middle, newest, oldest];
        }
    }
}

impl Pass<'_> {
    /// Gives row `y`, which `line` holds, what lies beyond the board.
    #[inline(always)]
    fn surround<S: Simd>(&self, simd: S, line: &mut [Stored], y: isize) {
        let beyond = match self.edges {
            Edges::Dead if !(0..self.height as isize).contains(&y) => {
                return line.fill(Stored::default());
            }
            Edges::Dead => [0; 2],
            Edges::Wrapped => self.layout.far_ends(&line[1..]),
            Edges::Listed(ends) => ends[(y + 1) as usize].map(u32::from),
        };
        self.layout.add_ghosts(simd, line, beyond);
    }
}

/// The next generation of the middle one of three rows with ghosts.
#[inline(always)]
fn step_row<S: Simd, L: Logic<S>>(
    simd: S,
    logic: &L,
    [north, centre, south]: [&[Stored]; 3],
    on_board: &[Stored],
    into: &mut [Stored],
    odd: bool,
) {
    let mut west = summary::<S, L>(simd, [north, centre, south], 0);
    let mut here = summary::<S, L>(simd, [north, centre, south], 1);
    let [north, centre, south] = [north, centre, south].map(|line| line[2..].as_chunks::<4>().0);
    let outputs = into.as_chunks_mut::<4>().0.iter_mut().zip(on_board.as_chunks::<4>().0);
    for ((into, on_board), ((north, centre), south)) in
        outputs.zip(north.iter().zip(centre).zip(south))
    {
        let lines: [&[Stored]; 3] = [north, centre, south];
        let (a, b) = (summary::<S, L>(simd, lines, 0), summary::<S, L>(simd, lines, 1));
        let (c, d) = (summary::<S, L>(simd, lines, 2), summary::<S, L>(simd, lines, 3));
        let next = logic.step([west, here, a, b, c, d], odd);
        for at in 0..4 {
            into[at].store(next[at] & on_board[at].load(simd));
        }
        (west, here) = (c, d);
    }
}

#[inline(always)]
fn summary<S: Simd, L: Logic<S>>(
    simd: S,
    [north, centre, south]: [&[Stored]; 3],
    at: usize,
) -> Summary<S> {
    L::summarise(north[at].load(simd), centre[at].load(simd), south[at].load(simd))
}
