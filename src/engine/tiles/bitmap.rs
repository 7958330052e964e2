//! One plane of a chunk of 8x8 tiles: cutting windows out of it, and storing them once they are stepped.

use fearless_simd::{Simd, SimdBase, SimdMask};

use crate::kernel::strip::Strip;
use crate::kernel::window::{self, Window};
use crate::kernel::{InstructionSet, Life, PART_LANES as LANES, Part, Vector, with_vector};
use crate::pattern::set_bits;

/// The most generations in a pass: the width of the ring that a window loses.
pub(super) const PASS: u32 = 4;
/// The side of a tile, in cells.
pub(super) const TILE: i64 = window::SIDE as i64 - 2 * PASS as i64;
/// The side of a chunk, in cells.
pub(super) const CHUNK: i64 = 8 * TILE;

/// The rows of a tile, each with its leftmost cell in the lowest bit.
pub(super) type TileRows = [u32; TILE as usize];

/// A bit for each tile of a chunk: bit 8y + x.
pub(super) type TileSet = u64;

pub(super) const FIRST_COLUMN: TileSet = 0x0101_0101_0101_0101;
pub(super) const LAST_COLUMN: TileSet = FIRST_COLUMN << 7;

/// As [`set_bits`], which the compiler turns into slow vector code when it is asked for two at a time.
#[inline(always)]
fn members(mut tiles: TileSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (tiles != 0).then_some(tiles.trailing_zeros() as usize);
        tiles &= tiles.wrapping_sub(1);
        first
    })
}

/// The top left cell of the chunk in this column and row.
pub(super) fn chunk_corner([x, y]: [i64; 2], phase: usize) -> [i64; 2] {
    [x * CHUNK + phase_offset(phase), y * CHUNK + phase_offset(phase)]
}

/// The top left cell of a tile, given its chunk's.
pub(super) fn tile_corner([x, y]: [i64; 2], tile: u32) -> [i64; 2] {
    [x + i64::from(tile % 8) * TILE, y + i64::from(tile / 8) * TILE]
}

/// How far a phase's tiles lie to the right of, and below, those of phase 0.
pub(super) fn phase_offset(phase: usize) -> i64 {
    phase as i64 * i64::from(PASS)
}

/// These tiles, and those of the same chunk that touch them.
pub(super) fn with_neighbours(tiles: TileSet) -> TileSet {
    let wide = tiles | (tiles & !LAST_COLUMN) << 1 | (tiles & !FIRST_COLUMN) >> 1;
    wide | wide << 8 | wide >> 8
}

const WORDS: usize = 4 * LANES;
/// The loads that line up two tiles reach a few words beyond them.
const MARGIN: usize = 2 * LANES;
const ROW: u32 = ((1 << TILE) - 1) << PASS;
const CORE: [u32; LANES] = [0, ROW, ROW, ROW, ROW, ROW, ROW, 0];

/// Each tile is stored as the window that it came out of, with the spoilt ring cleared.
#[repr(align(64))]
pub(super) struct ChunkBitmap([u32; 64 * WORDS + 2 * MARGIN]);

/// The tiles that differ from what the bitmap held before: anywhere, and in the columns, rows and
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

    pub(super) fn include(&mut self, other: Self) {
        self.anywhere |= other.anywhere;
        self.in_columns |= other.in_columns;
        self.in_rows |= other.in_rows;
        self.in_corner |= other.in_corner;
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

impl ChunkBitmap {
    pub(super) fn empty() -> Self {
        Self([0; _])
    }

    #[inline(always)]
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

    #[inline(always)]
    pub(super) fn population(&self, tile: u32) -> u32 {
        self.words(tile).iter().map(|word| word.count_ones()).sum()
    }

    /// Computes the `stale` tiles under Life, each in its own window, from the other phase of this
    /// chunk and of the three beside it, which `sources` gives in reading order.
    pub(super) fn compute_life(
        &mut self,
        simd: InstructionSet,
        pass: Pass,
        stale: TileSet,
        sources: &[&Self; 4],
    ) -> Changes {
        if pass.back {
            with_vector!(simd, zero => self.step::<_, _, true>(zero, pass, stale, sources))
        } else {
            with_vector!(simd, zero => self.step::<_, _, false>(zero, pass, stale, sources))
        }
    }

    #[inline(always)]
    fn step<S: Simd, V: Vector<S>, const BACK: bool>(
        &mut self,
        zero: V,
        pass: Pass,
        stale: TileSet,
        sources: &[&Self; 4],
    ) -> Changes {
        let (simd, mut changes) = (zero.simd(), Changes::default());
        let mut stale = members(stale);
        while let Some(first) = stale.next() {
            // A wide vector takes two tiles at once.
            let second = if V::IS_WIDE { stale.next() } else { None };
            let window = gather::<S, BACK>(simd, sources, first);
            let mut both = window::join(zero, window, window);
            if let Some(second) = second {
                both = window::join(zero, window, gather::<S, BACK>(simd, sources, second));
            }
            let after = window::advance_by(&Life, both, pass.generations, false);
            self.store::<S, BACK>(first, window::part(after, 0), &mut changes);
            if let Some(second) = second {
                self.store::<S, BACK>(second, window::part(after, 1), &mut changes);
            }
        }
        changes
    }

    /// Keeps the unspoilt middle of `window` as `tile`, and notes where that has changed.
    #[inline(always)]
    fn store<S: Simd, const BACK: bool>(
        &mut self,
        tile: usize,
        window: Window<Part<S>>,
        changes: &mut Changes,
    ) {
        let simd = window[0].simd;
        let (core, mut changed) = (Part::from_slice(simd, &CORE), Part::splat(simd, 0));
        let words = &mut self.0[MARGIN + tile % 64 * WORDS..][..WORDS];
        for (vector, words) in window.into_iter().zip(words.as_chunks_mut::<LANES>().0) {
            changed |= (vector & core) ^ Part::from_slice(simd, words);
            (vector & core).store_slice(words);
        }
        // The eight columns and eight rows (two lanes) that the next pass reads from other tiles.
        let (columns, rows) = if BACK { (0xff << PASS, 0b110) } else { (0xff << 20, 0b110_0000) };
        let lanes = changed.simd_eq(0).to_bitmask() ^ 0xff;
        let lanes_in_columns = (changed & columns).simd_eq(0).to_bitmask() ^ 0xff;
        changes.anywhere |= u64::from(lanes != 0) << tile;
        changes.in_rows |= u64::from(lanes & rows != 0) << tile;
        changes.in_columns |= u64::from(lanes_in_columns != 0) << tile;
        changes.in_corner |= u64::from(lanes_in_columns & rows != 0) << tile;
    }
}

/// Where the windows of a chunk's stale tiles lie in a [`Strip`]: column after column of them.
pub(super) struct Stacking {
    simd: InstructionSet,
    back: bool,
    stale: TileSet,
    first_lanes: [u16; 64],
    pub(super) lanes: usize,
}

impl Stacking {
    pub(super) fn new(simd: InstructionSet, Pass { back, .. }: Pass, stale: TileSet) -> Self {
        /// A window overlaps that of the tile above it by eight rows.
        const SHARED_LANES: usize = 2;
        let (mut first_lanes, mut lanes) = ([0; 64], 0);
        for x in 0..8 {
            for tile in set_bits(stale & FIRST_COLUMN << x) {
                lanes -= SHARED_LANES * (stale << 8 >> tile & 1) as usize;
                first_lanes[tile as usize] = lanes as u16;
                lanes += LANES;
            }
        }
        Self { simd, back, stale, first_lanes, lanes }
    }

    #[inline(always)]
    pub(super) fn first_lane(&self, tile: u32) -> usize {
        self.first_lanes[tile as usize % 64].into()
    }

    /// Cuts the windows out of `sources`, as [`ChunkBitmap::compute_life`] does.
    pub(super) fn gather(&self, sources: &[&ChunkBitmap; 4], strip: &mut Strip) {
        with_vector!(self.simd, zero => for tile in set_bits(self.stale) {
            strip.put(self.first_lane(tile), match self.back {
                true => gather::<_, true>(zero.simd(), sources, tile as usize),
                false => gather::<_, false>(zero.simd(), sources, tile as usize),
            });
        });
    }

    pub(super) fn store(&self, strip: &Strip, target: &mut ChunkBitmap) -> Changes {
        with_vector!(self.simd, zero => {
            let mut changes = Changes::default();
            for tile in set_bits(self.stale) {
                let window = strip.get(zero.parts()[0], self.first_lane(tile));
                match self.back {
                    true => target.store::<_, true>(tile as usize, window, &mut changes),
                    false => target.store::<_, false>(tile as usize, window, &mut changes),
                }
            }
            changes
        })
    }
}

/// The window around a tile. Going forward it is the tile's own other phase with eight cells more
/// on the right and below; going back, with eight more on the left and above.
#[inline(always)]
fn gather<S: Simd, const BACK: bool>(
    simd: S,
    sources: &[&ChunkBitmap; 4],
    tile: usize,
) -> Window<Part<S>> {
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
    // Unlike a `select`, this is folded away where a whole register comes from one tile.
    let is_upper =
        Part::load_array(simd, std::array::from_fn(|lane| (upper_lanes >> lane & 1) * u32::MAX));
    let mut window = [Part::splat(simd, 0); 4];
    for (vector, at) in window.iter_mut().zip([0, LANES, 2 * LANES, 3 * LANES]) {
        let lanes = at..at + LANES;
        let west = Part::from_slice(simd, &nw[lanes.clone()]) & is_upper
            | Part::from_slice(simd, &sw[lanes.clone()]) & !is_upper;
        let east = Part::from_slice(simd, &ne[lanes.clone()]) & is_upper
            | Part::from_slice(simd, &se[lanes]) & !is_upper;
        *vector = west >> left_shift | east << right_shift;
    }
    window
}
