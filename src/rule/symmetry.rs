//! The eight rotations and reflections of the square grid.

use std::ops::Neg;

/// A rotation or a reflection about the cell (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The identity comes first.
    pub(crate) const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Exchanges x and y.
    pub(super) const TRANSPOSITION: Self = Self(4);

    /// Where the cell (`x`, `y`) goes.
    pub(crate) fn apply<T: Neg<Output = T>>(self, x: T, y: T) -> (T, T) {
        let (x, y) = if self.0 & 4 == 0 { (x, y) } else { (y, x) };
        (if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y })
    }

    /// The image of a 3x3 block, indexed as in [`Transitions`](super::Transitions).
    pub(super) fn of_block(self, block: usize) -> usize {
        let live = (0..9).filter(|bit| block >> bit & 1 == 1);
        live.map(|bit| self.apply(1 - bit % 3, 1 - bit / 3)).map(|(x, y)| block_bit(x, y)).sum()
    }
}

/// The bit of a block's index that holds the cell at (`dx`, `dy`) from its centre.
pub(crate) const fn block_bit(dx: i64, dy: i64) -> usize {
    1 << (4 - 3 * dy - dx)
}
