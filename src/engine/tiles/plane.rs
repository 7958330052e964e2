//! The cells of a chunk of 8x8 tiles at one generation, and the pass that computes the next.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, mask32x8, u16x32};

use crate::kernel::window::{self, Window};
use crate::kernel::{Kernel, LANES, Logic, Vector, with_kernel};
use crate::pattern::set_bits;

/// The most generations in a pass: the width of the ring that a window loses.
pub(super) const PASS: u32 = 4;
/// The side of a tile, in cells.
pub(super) const TILE: i64 = window::SIDE as i64 - 2 * PASS as i64;
/// The side of a chunk, in cells.
pub(super) const CHUNK: i64 = 8 * TILE;

/// A bit for each tile of a chunk: bit 8y + x.
pub(super) type TileSet = u64;

const WORDS: usize = 4 * LANES;
/// The loads that line up two tiles reach a few words beyond them.
const MARGIN: usize = 2 * LANES;
const ROW: u32 = ((1 << TILE) - 1) << PASS;
const CORE: [u32; LANES] = [0, ROW, ROW, ROW, ROW, ROW, ROW, 0];

/// Each tile is stored as the window that it came out of, with the spoilt ring cleared.
#[repr(align(64))]
pub(super) struct Plane([u32; 64 * WORDS + 2 * MARGIN]);

/// The tiles that differ from what the plane held before: anywhere, and in the strips and the
/// corner that the next pass hands to other tiles.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) anywhere: TileSet,
    pub(super) in_columns: TileSet,
    pub(super) in_rows: TileSet,
    pub(super) in_corner: TileSet,
}

impl Changes {
    pub(super) fn throughout(tiles: TileSet) -> Self {
        Self { anywhere: tiles, in_columns: tiles, in_rows: tiles, in_corner: tiles }
    }
}

/// What a pass does to a window. Two passes that are equal turn equal windows into equal tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pass {
    pub(super) generations: u32,
    pub(super) odd: bool,
    /// Whether it leads from phase 1 back to phase 0.
    pub(super) back: bool,
}

impl Plane {
    pub(super) fn empty() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    fn words(&self, tile: u32) -> &[u32] {
        &self.0[MARGIN + tile as usize % 64 * WORDS..][..WORDS]
    }

    fn row_index(tile: u32, y: i64) -> usize {
        let y = y as usize + PASS as usize;
        MARGIN + tile as usize * WORDS + y % 4 * LANES + y / 4
    }

    /// Row `y` of a tile, with its leftmost cell in the lowest bit.
    pub(super) fn row(&self, tile: u32, y: i64) -> u32 {
        self.0[Self::row_index(tile, y)] >> PASS
    }

    /// Flips the cells of row `y` that are set in the low 24 of `bits`.
    pub(super) fn flip(&mut self, tile: u32, y: i64, bits: u32) {
        self.0[Self::row_index(tile, y)] ^= bits << PASS & ROW;
    }

    pub(super) fn is_empty(&self, tile: u32) -> bool {
        self.words(tile).iter().fold(0, |any, word| any | word) == 0
    }

    pub(super) fn population(&self, tile: u32) -> u32 {
        self.words(tile).iter().map(|word| word.count_ones()).sum()
    }

    /// Computes the `stale` tiles from the other phase of this chunk and of the three beside it,
    /// which `sources` gives in reading order.
    pub(super) fn compute(
        &mut self,
        kernel: &Kernel,
        pass: Pass,
        stale: TileSet,
        sources: [&Self; 4],
    ) -> Changes {
        if pass.back {
            with_kernel!(kernel, simd, logic => self.step::<_, true>(simd, logic, pass, stale, sources))
        } else {
            with_kernel!(kernel, simd, logic => self.step::<_, false>(simd, logic, pass, stale, sources))
        }
    }

    #[inline(always)]
    fn step<S: Simd, const BACK: bool>(
        &mut self,
        simd: S,
        logic: &impl Logic<S>,
        pass: Pass,
        stale: TileSet,
        sources: [&Self; 4],
    ) -> Changes {
        let (core, nothing) = (Vector::from_slice(simd, &CORE), Vector::splat(simd, 0));
        // The eight columns and eight rows (two lanes) that the next pass reads from other tiles.
        let (columns, rows) = if BACK { (0xff << PASS, 0b110) } else { (0xff << 20, 0b110_0000) };
        // For each tile, the lanes that changed, and above them the lanes that did in the columns.
        let mut lanes = [0_u16; 64];
        for tile in set_bits(stale) {
            let before = gather::<S, BACK>(simd, sources, tile as usize);
            let after = window::advance(logic, before, pass.generations, pass.odd);
            let words = &mut self.0[MARGIN + tile as usize % 64 * WORDS..][..WORDS];
            let mut changed = nothing;
            for (vector, words) in after.into_iter().zip(words.as_chunks_mut::<LANES>().0) {
                changed |= (vector & core) ^ Vector::from_slice(simd, words);
                (vector & core).store_slice(words);
            }
            let same = changed.simd_eq(nothing).to_bitmask();
            let same_in_columns = (changed & columns).simd_eq(nothing).to_bitmask();
            lanes[tile as usize % 64] = !(same | same_in_columns << 8) as u16;
        }
        Changes {
            anywhere: having(simd, &lanes, 0xff),
            in_rows: having(simd, &lanes, rows),
            in_columns: having(simd, &lanes, 0xff00),
            in_corner: having(simd, &lanes, rows << 8),
        }
    }
}

/// The tiles whose flags have any of these `bits`.
#[inline(always)]
fn having<S: Simd>(simd: S, flags: &[u16; 64], bits: u16) -> TileSet {
    let first = (u16x32::from_slice(simd, &flags[..32]) & bits).simd_eq(0).to_bitmask();
    let second = (u16x32::from_slice(simd, &flags[32..]) & bits).simd_eq(0).to_bitmask();
    !(first | second << 32)
}

/// The window around a tile. Going forward it is the tile's own other phase with eight cells more
/// on the right and below; going back, with eight more on the left and above.
#[inline(always)]
fn gather<S: Simd, const BACK: bool>(simd: S, sources: [&Plane; 4], tile: usize) -> Window<S> {
    // Coordinates among the 16x16 tiles of the four sources.
    let (x, y) = (tile % 8 + 7 * usize::from(BACK), tile / 8 % 8 + 7 * usize::from(BACK));
    // The lanes that come from the upper tiles, and how far the loads move the two tiles' lanes.
    let (upper_lanes, upper, lower) =
        if BACK { (0b11, MARGIN + 5, MARGIN - 1) } else { (0b11_1111, MARGIN + 1, MARGIN - 5) };
    let (left_shift, right_shift) = if BACK { (20, 4) } else { (4, 20) };
    let words = |x: usize, y: usize, offset: usize| {
        &sources[y / 8 * 2 + x / 8].0[(y % 8 * 8 + x % 8) * WORDS + offset..][..WORDS]
    };
    let (nw, ne) = (words(x, y, upper), words(x + 1, y, upper));
    let (sw, se) = (words(x, y + 1, lower), words(x + 1, y + 1, lower));
    let is_upper = mask32x8::from_bitmask(simd, upper_lanes);
    let mut window = [Vector::splat(simd, 0); 4];
    for (vector, at) in window.iter_mut().zip([0, LANES, 2 * LANES, 3 * LANES]) {
        let lanes = at..at + LANES;
        let west = is_upper.select(
            Vector::from_slice(simd, &nw[lanes.clone()]),
            Vector::from_slice(simd, &sw[lanes.clone()]),
        );
        let east = is_upper.select(
            Vector::from_slice(simd, &ne[lanes.clone()]),
            Vector::from_slice(simd, &se[lanes]),
        );
        *vector = west >> left_shift | east << right_shift;
    }
    window
}
