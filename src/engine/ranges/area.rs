//! Rectangles in machine integers, and the tiles that they overlap.

use crate::rule::Board;

/// Beyond every cell, with room to add two such numbers.
const FAR: i64 = (1 << 62) - (1 << 32);

/// The cells from (`left`, `top`) up to, but without, `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) right: i64,
    pub(super) bottom: i64,
}

impl Area {
    /// It adds nothing to a [hull](Self::hull), and stays empty when it is grown.
    pub(super) const EMPTY: Self = Self { left: FAR, top: FAR, right: -FAR, bottom: -FAR };

    pub(super) fn new([left, top]: [i64; 2], [width, height]: [i64; 2]) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The box of the cells that are set in a row of `bits`, of which there is one at least.
    pub(super) fn of_bits([x, y]: [i64; 2], bits: u64) -> Self {
        let [left, right] = [bits.trailing_zeros(), bits.ilog2() + 1].map(|at| x + i64::from(at));
        Self { left, top: y, right, bottom: y + 1 }
    }

    /// The first column of each word of 64 cells that it meets.
    #[inline(always)]
    pub(super) fn words(self) -> impl Iterator<Item = i64> {
        (self.left >> 6..(self.right + 63) >> 6).map(|word| word << 6)
    }

    pub(super) fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub(super) fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    pub(super) fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    pub(super) fn grown(self, by: i64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub(super) fn moved(self, (dx, dy): (i64, i64)) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }

    /// The least area that holds both.
    pub(super) fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The cells that are in both.
    pub(super) fn within(self, other: Self) -> Self {
        let both = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if both.is_empty() { Self::EMPTY } else { both }
    }
}

/// A tile's column and row.
pub(super) type Position = [i64; 2];

/// How a board is cut into tiles. A finite axis starts at 0, and its last tile may stick out.
pub(super) struct Layout {
    /// The logarithms of a tile's width and height.
    bits: [u32; 2],
    board: Area,
    /// The shifts to the board itself, and to the copies that lie around a torus.
    copies: Vec<(i64, i64)>,
}

impl Layout {
    /// The counts along a row start a vector early, and those down a column some rows early. Smaller
    /// tiles would make that a large share of the work, and larger ones would sleep less.
    const LEAST_SIZE: [i64; 2] = [256, 64];

    pub(super) fn new(board: Board, range: i64) -> Self {
        let ends = |size: Option<u32>| size.map_or([-FAR, FAR], |size| [0, size.into()]);
        let ([left, right], [top, bottom]) = (ends(board.width()), ends(board.height()));
        // At twice the range, a tile sees at most four times its own cells, whatever the range is.
        let bits = Self::LEAST_SIZE.map(|least| (least.max(2 * range) - 1).ilog2() + 1);
        Self { bits, board: Area { left, top, right, bottom }, copies: board.copies().collect() }
    }

    pub(super) fn tile_size(&self) -> [i64; 2] {
        self.bits.map(|bits| 1 << bits)
    }

    pub(super) fn position_of(&self, [x, y]: [i64; 2]) -> Position {
        [x >> self.bits[0], y >> self.bits[1]]
    }

    pub(super) fn frame(&self, [column, row]: Position) -> Area {
        Area::new([column << self.bits[0], row << self.bits[1]], self.tile_size())
    }

    /// Visits each tile that is seen in `area`, with the cells of it that are, and the shift that
    /// takes those from their own place to where they are seen.
    pub(super) fn each_tile(&self, area: Area, mut visit: impl FnMut(Position, Area, (i64, i64))) {
        let is_inside = area.within(self.board) == area;
        for &(dx, dy) in if is_inside { &[(0, 0)] } else { &self.copies[..] } {
            let part = area.moved((-dx, -dy)).within(self.board);
            let first = self.position_of([part.left, part.top]);
            let last = self.position_of([part.right - 1, part.bottom - 1]);
            for row in first[1]..last[1] + 1 {
                for column in first[0]..last[0] + 1 {
                    visit([column, row], part.within(self.frame([column, row])), (dx, dy));
                }
            }
        }
    }
}
