//! A torus as the plane in which points that differ by a whole way round are the same cell.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::board::{Axis, Board, Topology};
use crate::sort::sort_by_key;

/// A cell as (x, y), or the way from one cell to another.
pub(crate) type Point = (i64, i64);

/// The ways round a torus, a shifted torus or a tube.
///
/// The cell (x, y) is also at (x + `width`, y) and at (x - `skew`, y + `height`).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// Zero along an axis that is not joined.
    width: i64,
    height: i64,
    skew: i64,
    /// Whether x and y are exchanged in these fields, so that the skew is always along x.
    is_transposed: bool,
}

impl Lattice {
    /// That of a torus without a shift. A side is zero if it has no end.
    pub(crate) fn new(width: i64, height: i64) -> Self {
        Self { width, height, skew: 0, is_transposed: false }
    }

    /// `None` unless `board` is a torus, with or without a shift.
    pub(crate) fn of(board: Board) -> Option<Self> {
        let [width, height] = [board.width(), board.height()].map(|size| size.unwrap_or(0).into());
        match board.topology() {
            Topology::Torus => Some(Self::new(width, height)),
            Topology::ShiftedTorus { along, shift } => {
                let is_transposed = along == Axis::Y;
                let (width, height) = if is_transposed { (height, width) } else { (width, height) };
                let skew = i64::from(shift).rem_euclid(width);
                Some(Self { width, height, skew, is_transposed })
            }
            _ => None,
        }
    }

    fn oriented(self, (x, y): Point) -> Point {
        if self.is_transposed { (y, x) } else { (x, y) }
    }

    /// The ways round, each with the axis along which it crosses an edge. The first may also move
    /// along the axis of the second, but not the reverse.
    pub(crate) fn ways_round(self) -> impl Iterator<Item = (Axis, Point)> {
        let (across, down) =
            if self.is_transposed { (Axis::Y, Axis::X) } else { (Axis::X, Axis::Y) };
        [(down, (-self.skew, self.height)), (across, (self.width, 0))]
            .into_iter()
            .filter(|&(_, way)| way != (0, 0))
            .map(move |(axis, way)| (axis, self.oriented(way)))
    }

    /// The same cell, with coordinates from zero up to the size of each joined axis.
    pub(crate) fn reduced(self, point: Point) -> Point {
        let (x, y) = self.oriented(point);
        let (turns, y) = if self.height == 0 { (0, y) } else { y.div_mod_floor(&self.height) };
        if self.width == 0 {
            return self.oriented((x, y));
        }
        let x = i128::from(x) + i128::from(turns) * i128::from(self.skew);
        self.oriented((x.rem_euclid(self.width.into()) as i64, y))
    }

    /// The same cell as it is on the board, which is centred on the origin. As a shift, it goes at
    /// most half way round.
    pub(crate) fn centred(self, (x, y): Point) -> Point {
        let half = self.oriented((self.width / 2, self.height / 2));
        let (x, y) = self.reduced((x + half.0, y + half.1));
        (x - half.0, y - half.1)
    }

    /// A shift that turns one set of cells, with their states, into the other. Without a skew it is the shortest, and
    /// the least of those that are equally short. The cells are within 2^61 of the origin.
    ///
    /// Each shift that takes the first cell to a live one is tried. In an agar with a flaw, many
    /// would fail only after a long comparison, so the places where any has failed are tried first.
    pub(crate) fn shift_between(self, from: &[(Point, u8)], to: &[(Point, u8)]) -> Option<Point> {
        let &(first, state) = from.first().filter(|_| from.len() == to.len())?;
        if from == to {
            return Some((0, 0));
        }
        let alike = to.iter().filter(|cell| cell.1 == state);
        let mut shifts: Vec<_> =
            alike.map(|&((x, y), _)| self.centred((x - first.0, y - first.1))).collect();
        sort_by_key(&mut shifts, |&(x, y)| (i128::from(x).pow(2) + i128::from(y).pow(2), x, y));
        let [before, after] = [from, to].map(|cells| {
            FxHashSet::from_iter(cells.iter().map(|&(at, state)| (self.reduced(at), state)))
        });
        // Each is a cell of `from`, and where it fell on none like it.
        let mut failures = Vec::new();
        shifts.into_iter().find(|&(dx, dy)| {
            let moved = |((x, y), state): (Point, u8), way: i64| {
                (self.reduced((x + way * dx, y + way * dy)), state)
            };
            let fails_again = |&(cell, fallen): &(_, _)| {
                !after.contains(&moved(cell, 1)) || before.contains(&moved(fallen, -1))
            };
            if failures.iter().rev().any(fails_again) {
                return false;
            }
            let failure =
                from.iter().map(|&cell| (cell, moved(cell, 1))).find(|(_, at)| !after.contains(at));
            failures.extend(failure);
            failure.is_none()
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        /// The cells are a few repeated along one direction, so that many sets have symmetries.
        #[test]
        fn the_shift_is_the_shortest_of_all_that_work(
            (width, height, skew, is_transposed) in (0..13_i64, 0..13_i64, prop_oneof![Just(0), 0..12_i64], any::<bool>()),
            seeds in prop::collection::vec((-6..6_i64, -6..6_i64), 1..5),
            (repeat, copies) in ((-4..5_i64, -4..5_i64), prop_oneof![Just(1_i64), Just(2), Just(12)]),
            (shift, extra) in ((-7..8_i64, -7..8_i64), prop::option::weighted(0.3, (0..9_i64, 0..9_i64))),
        ) {
            let skew = if width * height == 0 { 0 } else { skew % width };
            let lattice = Lattice { width, height, skew, is_transposed: is_transposed && skew != 0 };
            let moved = |cells: &[Point], (dx, dy): Point| -> Vec<Point> {
                let set: BTreeSet<_> = cells.iter().map(|(x, y)| lattice.reduced((x + dx, y + dy))).collect();
                set.into_iter().collect()
            };
            let all: Vec<_> = (0..copies).flat_map(|k| moved(&seeds, (k * repeat.0, k * repeat.1))).collect();
            let from = moved(&all, (0, 0));
            let to = moved(&from.iter().copied().chain(extra).collect::<Vec<_>>(), shift);

            let shifts = to.iter().flat_map(|cell| {
                let (dx, dy) = (cell.0 - from[0].0, cell.1 - from[0].1);
                [(dx, dy), (dx - width, dy), (dx + width, dy)]
            });
            let shifts = shifts.flat_map(|(dx, dy)| [(dx, dy), (dx, dy - height), (dx, dy + height)]);
            let expected = shifts.filter(|&shift| moved(&from, shift) == to).min_by_key(|&(x, y)| (x * x + y * y, x, y));
            let alive = |cells: &[Point]| Vec::from_iter(cells.iter().map(|&at| (at, 1)));
            let found = lattice.shift_between(&alive(&from), &alive(&to));
            if skew == 0 {
                prop_assert_eq!(found, expected);
            } else {
                prop_assert_eq!(found.map(|shift| moved(&from, shift)), expected.map(|_| to));
            }
        }
    }
}
