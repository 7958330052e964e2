//! The cells of one tile, in bit-planes as [`Cells`](crate::pattern::Cells) has them: the first holds
//! those that are not 0, and the others the bits of each one's *age*, which is its state less one.
//!
//! A word holds 64 cells of a row, and the next word those below them:
//!
//! ```text
//! | plane 0                                                   | plane 1 ...
//! | columns 0 to 63            | columns 64 to 127            | ...
//! | row 0 | row 1 | row 2 | ...| row 0 | row 1 | row 2 | ...
//! ```

use super::area::Area;

/// The cells in a word, and in a vector of counts.
pub(super) const LANES: usize = 64;

pub(super) struct Tile {
    pub(super) frame: Area,
    pub(super) planes: usize,
    pub(super) words: Vec<u64>,
    /// The place for the next generation, unless it is empty.
    pub(super) spare: Vec<u64>,
    /// All the cells outside this are 0.
    pub(super) occupied: Area,
    pub(super) has_changed: bool,
}

/// A bit for each of 64 places from the `first` on.
#[inline(always)]
pub(super) fn bits_from(first: i64) -> u64 {
    u64::MAX.unbounded_shl(first.clamp(0, 64) as u32)
}

impl Tile {
    pub(super) fn new(frame: Area, planes: usize) -> Self {
        let words = vec![0; frame.width() / LANES * frame.height() * planes];
        Self { frame, planes, words, spare: Vec::new(), occupied: Area::EMPTY, has_changed: true }
    }

    /// The words in a plane.
    #[inline(always)]
    pub(super) fn plane_len(&self) -> usize {
        self.frame.width() / LANES * self.frame.height()
    }

    /// Of the word of the first plane that holds a cell.
    #[inline(always)]
    pub(super) fn index(&self, [x, y]: [i64; 2]) -> usize {
        (x - self.frame.left) as usize / LANES * self.frame.height() + (y - self.frame.top) as usize
    }

    /// So many `rows` of words of a plane, from the one that holds a cell down.
    #[inline(always)]
    pub(super) fn column(&self, plane: usize, first: [i64; 2], rows: usize) -> &[u64] {
        &self.words[self.index(first) + plane * self.plane_len()..][..rows]
    }

    /// Sets some bits of a plane, in the word that starts at a cell.
    pub(super) fn set(&mut self, plane: usize, first: [i64; 2], bits: u64) {
        let at = self.index(first) + plane * self.plane_len();
        self.words[at] |= bits;
        self.occupied = self.occupied.hull(Area::of_bits(first, bits));
    }

    pub(super) fn state(&self, cell: [i64; 2]) -> u8 {
        let bit = |plane| (self.column(plane, cell, 1)[0] >> (cell[0] & 63) & 1) as u8;
        (1..self.planes).map(|plane| bit(plane) << (plane - 1)).sum::<u8>() + bit(0)
    }

    /// The words of a plane that are not empty, each with its first cell.
    pub(super) fn rows(&self, plane: usize) -> impl Iterator<Item = ([i64; 2], u64)> {
        let (top, height) = (self.occupied.top, self.occupied.height());
        let column = move |x| {
            (top..).map(move |y| [x, y]).zip(self.column(plane, [x, top], height).iter().copied())
        };
        self.occupied.words().flat_map(column).filter(|row| row.1 != 0)
    }

    /// The bounding box, which may be smaller than `occupied`.
    pub(super) fn bounds(&self) -> Area {
        self.rows(0).fold(Area::EMPTY, |all, (first, bits)| all.hull(Area::of_bits(first, bits)))
    }
}
