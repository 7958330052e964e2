//! How a row of cells lies in memory, so that neighbours need no shifting.
//!
//! A row has n words, and column c is bit c / n of word c % n. The cells to the west and east of a
//! whole word are then simply the words before and after it. Only the first and the last word need
//! help, which they get from a ghost word on either side.

use crate::kernel::LANES;

#[derive(Clone)]
pub(super) struct Layout {
    pub(super) width: usize,
    /// The words that hold cells: a whole number of vectors.
    pub(super) words: usize,
    /// For each of them, the bits that are on the board.
    pub(super) on_board: Vec<u32>,
    /// The places of the last column and of the one beyond it, whose bit may be 32.
    last: (usize, u32),
    beyond: (usize, u32),
}

/// The words of a row start here. Of those before, the last is this row's west ghost, and the
/// first is the east ghost of the row above.
pub(super) const START: usize = LANES;

impl Layout {
    pub(super) fn new(width: usize) -> Self {
        let words = Self::stride_for(width) - START;
        let columns = |word: usize| width.saturating_sub(word).div_ceil(words);
        let on_board = (0..words).map(|word| ((1_u64 << columns(word)) - 1) as u32).collect();
        let place = |column: usize| (column % words, (column / words) as u32);
        Self { width, words, on_board, last: place(width - 1), beyond: place(width) }
    }

    pub(super) fn stride_for(width: usize) -> usize {
        START + width.div_ceil(32 * LANES) * LANES
    }

    /// The words from one row to the next.
    pub(super) fn stride(&self) -> usize {
        START + self.words
    }

    /// The word, counted from the row's [`START`], and the bit of a column.
    pub(super) fn place(&self, column: usize) -> (usize, u32) {
        let (column, words) = (column as u32, self.words as u32);
        ((column % words) as usize, column / words)
    }

    pub(super) fn column(&self, word: usize, bit: u32) -> usize {
        bit as usize * self.words + word
    }

    /// The cells in the last and the first column, which a torus shows to the west and the east.
    #[inline(always)]
    pub(super) fn far_ends(&self, row: &[u32]) -> [u32; 2] {
        [row[START + self.last.0] >> self.last.1 & 1, row[START] & 1]
    }

    /// Fills in a row's ghost words, given the cells just beyond its two ends.
    #[inline(always)]
    pub(super) fn add_ghosts(&self, row: &mut [u32], [west, east]: [u32; 2]) {
        let east = u64::from(east) << self.beyond.1;
        row[START + self.beyond.0] |= east as u32;
        row[START - 1] = row[START + self.words - 1] << 1 | west;
        row[START + self.words] = row[START] >> 1 | ((east >> 32) as u32) << 31;
    }
}
