//! How a row of cells lies in memory, so that neighbours need no shifting.
//!
//! A row has n vectors, and column c is place c / n of vector c % n. The cells to the west and east
//! of a whole vector are then simply the vectors before and after it. Only the first and the last
//! need help, which they get from a ghost vector on either side.

use fearless_simd::{Simd, SimdBase};

use crate::kernel::{LANES, Vector};
use crate::pattern::set_bits;

/// A vector in memory. Place p is bit p / 8 of word p % 8.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(super) struct Stored(pub(super) [u32; LANES]);

impl Stored {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, vector: Vector<S>) {
        vector.store_slice(&mut self.0);
    }
}

/// Where a column lies within its row.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    vector: usize,
    word: usize,
    bit: u32,
}

impl Spot {
    #[inline(always)]
    pub(super) fn get(self, row: &[Stored]) -> u32 {
        row[self.vector].0[self.word % LANES] >> self.bit & 1
    }

    pub(super) fn set(self, row: &mut [Stored]) {
        row[self.vector].0[self.word % LANES] |= 1 << self.bit;
    }
}

pub(super) struct Layout {
    pub(super) width: usize,
    /// For each vector of a row, the places that are on the board.
    pub(super) on_board: Vec<Stored>,
    last: Spot,
    /// The place of the last column alone.
    last_place: Stored,
}

impl Layout {
    pub(super) fn new(width: usize) -> Self {
        let vectors = Self::vectors_for(width);
        let first_places = |count: usize| {
            Stored(std::array::from_fn(|word| {
                ((1_u64 << count.saturating_sub(word).div_ceil(LANES)) - 1) as u32
            }))
        };
        let on_board =
            (0..vectors).map(|vector| first_places(width.saturating_sub(vector).div_ceil(vectors)));
        let (last, mut last_place) = (spot(width - 1, vectors), [Stored::default()]);
        Spot { vector: 0, ..last }.set(&mut last_place);
        Self { width, on_board: on_board.collect(), last, last_place: last_place[0] }
    }

    /// The kernel takes four vectors at a time.
    pub(super) fn vectors_for(width: usize) -> usize {
        width.div_ceil(32 * LANES).next_multiple_of(4)
    }

    pub(super) fn vectors(&self) -> usize {
        self.on_board.len()
    }

    pub(super) fn spot(&self, column: usize) -> Spot {
        spot(column, self.vectors())
    }

    /// The columns that are alive in `row`, in no order.
    pub(super) fn live_columns(&self, row: &[Stored], mut visit: impl FnMut(usize)) {
        for (vector, Stored(words)) in row.iter().enumerate() {
            for (word, &bits) in words.iter().enumerate() {
                set_bits(bits.into())
                    .for_each(|bit| visit((bit as usize * LANES + word) * row.len() + vector));
            }
        }
    }

    /// The cells in the last and the first column, which a torus shows to the west and the east.
    #[inline(always)]
    pub(super) fn far_ends(&self, row: &[Stored]) -> [u32; 2] {
        [self.last.get(row), row[0].0[0] & 1]
    }

    /// Fills in the first and last vector of `line`, which has a row between them, given the cells
    /// just beyond the row's two ends.
    #[inline(always)]
    pub(super) fn add_ghosts<S: Simd>(&self, simd: S, line: &mut [Stored], [west, east]: [u32; 2]) {
        let [west_ghost, first, .., last, east_ghost] = line else { return };
        let (first, last) = (first.load(simd), last.load(simd));
        west_ghost.store((last << 1 | west).slide::<7>(last));
        east_ghost.store(first.slide::<1>(first >> 1));
        let beyond = &mut line[self.last.vector + 2];
        beyond.store(beyond.load(simd) | self.last_place.load(simd) & east.wrapping_neg());
    }
}

fn spot(column: usize, vectors: usize) -> Spot {
    let (place, vector) = (column as u32 / vectors as u32, column as u32 % vectors as u32);
    Spot { vector: vector as usize, word: place as usize % LANES, bit: place / LANES as u32 }
}
