//! Steps an area of one tile, 64 cells at a time, and only where there is a cell in sight.
//!
//! The area is cut into *bands* of 64 rows. Within one, each run of busy vectors, one below another,
//! goes through a few short loops, in which the processor overlaps the rows.

use fearless_simd::{Level, Simd, dispatch, u8x64, u16x32, u32x16};

use super::area::Area;
use super::counts::{Count, add_taps, among, running_sum};
use super::taps::Taps;
use super::tile::{LANES, Tile, bits_from};
use super::window::{BAND, Source, Window};
use crate::error::Result;
use crate::limits::Poller;
use crate::rule::{Counts, RangeRule};

/// A rule, made ready for one instruction set and one width of tile.
pub(super) struct RangeKernel {
    pub(super) taps: Taps,
    /// Of one count: 1, 2 or 4.
    pub(super) bytes: usize,
    birth: Vec<[u32; 2]>,
    survival: Vec<[u32; 2]>,
    /// The age of the last state, after which a cell is dead.
    oldest: u64,
    level: Level,
}

/// The work on one tile.
pub(super) struct Step<'a> {
    /// The cells to compute, and a copy of their tile, in which they are changed.
    pub(super) area: Area,
    pub(super) tile: &'a mut Tile,
    /// All that are not 0 and are seen from the area lie in `seen`, and in one of the `sources`.
    pub(super) seen: Area,
    pub(super) sources: &'a [Source<'a>],
}

/// A thread's room to work in.
#[derive(Default)]
pub(super) struct Scratch {
    window: Window,
    /// As bytes: the taps' totals in the last two rows of each vector, and the counts of a run.
    totals: Vec<[u8; LANES]>,
    counts: Vec<[u8; LANES]>,
}

/// The cells of the area that have changed, and those that are now not 0.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) changed: Area,
    pub(super) occupied: Area,
    /// How many vectors were summed.
    pub(super) vectors: usize,
}

impl RangeKernel {
    pub(super) fn new(rule: &RangeRule, level: Level, tile_width: i64) -> Self {
        let limits = rule.weights.limits();
        let bytes = match limits.end() - limits.start() {
            ..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        };
        let intervals = |counts: &Counts| {
            let all = counts.intervals().iter();
            all.map(|all| [*all.start(), all.end() - all.start()].map(i32::cast_unsigned)).collect()
        };
        // The sums may start two ranges before the tile, and the taps reach a range beyond both ends.
        let range = rule.range() as usize;
        let stride = (2 * range).next_multiple_of(LANES) + tile_width as usize + 2 * range + 1;
        Self {
            taps: Taps::cheapest(&rule.weights, bytes, stride),
            bytes,
            birth: intervals(&rule.birth),
            survival: intervals(&rule.survival),
            oldest: rule.states as u64 - 2,
            level,
        }
    }

    /// The time for a vector, in that of one tap.
    pub(super) fn cost(&self) -> usize {
        /// For the sums, the rule and the search for changes.
        const TAPS_FOR_THE_REST: usize = 12;
        self.taps.all.len()
            + self.birth.len()
            + self.survival.len()
            + TAPS_FOR_THE_REST * self.bytes
    }

    /// After an error the area is partly written.
    pub(super) fn step(
        &self,
        step: Step,
        scratch: &mut Scratch,
        poller: &mut Poller,
    ) -> Result<Outcome> {
        dispatch!(self.level, simd => match self.bytes {
            1 => self.step_with::<_, u8x64<_>, 1>(simd, step, scratch, poller),
            2 => self.step_with::<_, u16x32<_>, 2>(simd, step, scratch, poller),
            _ => self.step_with::<_, u32x16<_>, 4>(simd, step, scratch, poller),
        })
    }

    #[inline(always)]
    fn step_with<S: Simd, V: Count<S, N>, const N: usize>(
        &self,
        simd: S,
        Step { area, tile, seen, sources }: Step,
        Scratch { window, totals, counts }: &mut Scratch,
        poller: &mut Poller,
    ) -> Result<Outcome> {
        let Taps { range, lag, has_running_sum, stride, batch, .. } = self.taps;
        // Sums along a row or down a column must start where the counts are still 0.
        let left = if has_running_sum { area.left.min(seen.left - range) } else { area.left };
        let above = if lag == 0 { 0 } else { (area.top - seen.top + range).max(0) as usize };
        let top = area.top - above.next_multiple_of(BAND) as i64;
        let summed = Area { left: left & -(LANES as i64), top, ..area };
        window.fill(simd, &self.taps, sources, [summed, seen]);
        let vectors = summed.width().div_ceil(LANES);
        totals.clear();
        totals.resize(2 * vectors * N, [0; LANES]);
        counts.resize(BAND * N, [0; LANES]);
        let (totals, counts) = (totals.as_chunks_mut::<N>().0, counts.as_chunks_mut::<N>().0);

        let mut outcome = Outcome { changed: Area::EMPTY, occupied: Area::EMPTY, vectors: 0 };
        for band in 0..summed.height().div_ceil(BAND) {
            // For each row, the count just left of the vector.
            let mut carries = [0; BAND];
            for (vector, totals) in totals.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let (x, mut busy) =
                    (summed.left + (vector * LANES) as i64, window.busy[band * vectors + vector]);
                while busy != 0 {
                    let first = busy.trailing_zeros() as usize;
                    let rows = (busy >> first).trailing_ones() as usize;
                    busy &= bits_from((first + rows) as i64);
                    let (y, counts) = (top + (band * BAND + first) as i64, &mut counts[..rows]);

                    let taps = self.taps.in_rows(seen.top - y - rows as i64 + 1..seen.bottom - y);
                    let mut own =
                        (y - seen.top) as isize * stride as isize + ((vector + 1) * LANES) as isize;
                    let (mut last, mut older) =
                        (V::load(simd, &totals[0]), V::load(simd, &totals[1]));
                    for counts in &mut *counts {
                        match lag {
                            0 => last = [V::wrapped(simd, 0); N],
                            1 => {}
                            // `mem::swap` would take the vectors apart into words.
                            _ => (last, older) = (older, last),
                        }
                        let mut rest = taps;
                        while rest.len() > batch {
                            poller.after(batch)?;
                            add_taps(simd, &mut last, &window.cells, own, &rest[..batch]);
                            rest = &rest[batch..];
                        }
                        add_taps(simd, &mut last, &window.cells, own, rest);
                        V::store(last, counts);
                        own += stride as isize;
                    }
                    V::store(last, &mut totals[0]);
                    V::store(older, &mut totals[1]);
                    poller.after(
                        rows * (batch.min(taps.len()) + self.birth.len() + self.survival.len()),
                    )?;
                    outcome.vectors += rows;
                    if y < area.top {
                        continue;
                    }
                    if has_running_sum {
                        for (counts, carry) in counts.iter_mut().zip(&mut carries[first..]) {
                            V::store(running_sum(simd, V::load(simd, counts), carry), counts);
                        }
                    }
                    let inside = bits_from(area.left - x) & !bits_from(area.right - x);
                    if inside != 0 {
                        let (mut born, mut survives) = ([0; BAND], [0; BAND]);
                        among::<S, V, N>(simd, counts, &self.birth, &mut born);
                        among::<S, V, N>(simd, counts, &self.survival, &mut survives);
                        let [changed, occupied] =
                            self.apply(tile, [x, y], [&born[..rows], &survives[..rows]], inside);
                        outcome.changed = outcome.changed.hull(changed);
                        outcome.occupied = outcome.occupied.hull(occupied);
                    }
                }
            }
        }
        Ok(outcome)
    }

    /// Gives the cells that are `inside` their next states, in the words from the `first` down. It is told
    /// where the count is one to be `born` with, and to survive with. It returns the boxes of those that
    /// have changed, and of those that are not 0.
    #[inline(always)]
    fn apply(
        &self,
        tile: &mut Tile,
        first: [i64; 2],
        [born, survives]: [&[u64]; 2],
        inside: u64,
    ) -> [Area; 2] {
        let (at, plane_len, rows) = (tile.index(first), tile.plane_len(), born.len());
        let (occupied, ages) = tile.words[at..].split_at_mut(rows);
        // Bit 0 of a row's age lies a plane after the row itself.
        let age = |bit: usize| (bit + 1) * plane_len - rows..(bit + 1) * plane_len;
        let (mut ageing, mut stays) = ([0; BAND], [0; BAND]);
        let (ageing, stays, survives) =
            (&mut ageing[..rows], &mut stays[..rows], &survives[..rows]);
        for bit in 0..tile.planes - 1 {
            for (row, digits) in ages[age(bit)].iter().enumerate().take(rows) {
                ageing[row] |= digits;
                stays[row] |= digits ^ (self.oldest >> bit & 1).wrapping_neg();
            }
        }
        let mut found = [Extent::default(); 2];
        for row in 0..rows {
            let born = born[row] & !occupied[row] & inside;
            ageing[row] = (ageing[row] | !survives[row]) & occupied[row] & inside;
            occupied[row] = (occupied[row] | born) & (stays[row] | !ageing[row]);
            found[0].include(row, born | ageing[row]);
            found[1].include(row, occupied[row] & inside);
        }
        // The ages are a binary counter, and what is still ageing is its carry.
        for bit in 0..tile.planes - 1 {
            for (row, digits) in ages[age(bit)].iter_mut().enumerate().take(rows) {
                (*digits, ageing[row]) =
                    ((*digits ^ ageing[row]) & occupied[row], *digits & ageing[row]);
            }
        }
        [found[0].area(first), found[1].area(first)]
    }
}

/// A bit for each column and for each row of a run that has one of some cells.
#[derive(Clone, Copy, Default)]
struct Extent {
    columns: u64,
    rows: u64,
}

impl Extent {
    #[inline(always)]
    fn include(&mut self, row: usize, cells: u64) {
        self.columns |= cells;
        self.rows |= u64::from(cells != 0) << row;
    }

    /// Their box, if the run starts at this cell.
    #[inline(always)]
    fn area(self, [x, y]: [i64; 2]) -> Area {
        let Some(last) = self.rows.checked_ilog2() else { return Area::EMPTY };
        let top = y + i64::from(self.rows.trailing_zeros());
        Area { bottom: y + i64::from(last) + 1, ..Area::of_bits([x, top], self.columns) }
    }
}
