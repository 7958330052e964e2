//! The circuit for B3/S23.
//!
//! A cell lives when its 3x3 block holds three live cells, or four with itself among them. The
//! block is three rows of three, and two neighbouring rows share two of those, so what depends on
//! the shared pair alone is computed once for both.

use fearless_simd::Simd;

use super::{Logic, Summary, Vector};

/// The birth and survival masks of Life.
pub(super) const COUNTS: (u16, u16) = (0b1000, 0b1100);

pub(crate) struct Life;

impl<S: Simd> Logic<S> for Life {
    #[inline(always)]
    fn step(&self, rows: [Summary<S>; 6], _odd: bool) -> [Vector<S>; 4] {
        let [first, second] = step_pair(rows[0], rows[1], rows[2], rows[3]);
        let [third, fourth] = step_pair(rows[2], rows[3], rows[4], rows[5]);
        [first, second, third, fourth]
    }
}

#[inline(always)]
fn step_pair<S: Simd>(
    above: Summary<S>,
    upper: Summary<S>,
    lower: Summary<S>,
    below: Summary<S>,
) -> [Vector<S>; 2] {
    let (carry, twos_differ) = (upper[0] & lower[0], upper[1] ^ lower[1]);
    let pair = Pair {
        ones: upper[0] ^ lower[0],
        odd_twos: twos_differ ^ carry,
        one_or_two_twos: twos_differ | (lower[1] ^ carry),
    };
    [pair.with(above, upper[2]), pair.with(below, lower[2])]
}

/// The live cells in two rows of three: a one or none, and up to three twos.
struct Pair<S: Simd> {
    ones: Vector<S>,
    odd_twos: Vector<S>,
    one_or_two_twos: Vector<S>,
}

impl<S: Simd> Pair<S> {
    /// The next state of `cell`, given the third row of its block.
    ///
    /// Rounded up to twos, three and four cells are both exactly two twos. Those come from the
    /// pair's twos, the third row's two, and one more if there are any ones.
    #[inline(always)]
    fn with(&self, [one, two, _]: Summary<S>, cell: Vector<S>) -> Vector<S> {
        let odd_twos = self.odd_twos ^ two ^ (self.ones | one);
        let two_twos_if_even = self.one_or_two_twos ^ (two & !self.odd_twos);
        let odd_or_alive = (self.ones ^ one) | cell;
        two_twos_if_even & !odd_twos & odd_or_alive
    }
}
