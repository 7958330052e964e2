//! The cheapest way to add up a neighbourhood.
//!
//! A count is a sum of *taps*: places around the cell, each with a weight. Nearly all of it is also
//! in the count of the cell above, so it is cheaper to add the difference to that. The differences
//! along a row can be spared likewise, by a running sum:
//!
//! ```text
//!                          - - -                            + . . -
//! + + +   less the count   . . .    less the difference     . . . .
//! + + +   above:           . . .    to its left:            . . . .
//! + + +                    + + +                            - . . +
//! ```
//!
//! So Moore has four taps at any range, and no other named shape has more than some times the range.
//! A checkerboard differs least from the count two rows above.

use std::ops::Range;

use crate::rule::Weights;

/// A running sum along the row costs as much as this many taps, for each byte of a count.
const TAPS_PER_RUNNING_SUM: usize = 8;

pub(super) struct Taps {
    pub(super) range: i64,
    /// The taps are added to those of the cell so many rows above: 1 or 2, or else 0 for none.
    pub(super) lag: i64,
    /// Whether a count is the sum of all those totals to its left, and its own.
    pub(super) has_running_sum: bool,
    /// The length of a row of the window that they are taken from.
    pub(super) stride: usize,
    /// In reading order, each with its weight. A tap is an offset in the window, from the place that
    /// is in the cell's row and one more than the range to its left.
    pub(super) all: Vec<(i32, i8)>,
    /// For each dy from the least, the index of its first tap. One more ends the last.
    row_starts: Vec<usize>,
    /// The sum of this many taps fits in an `i8`.
    pub(super) batch: usize,
}

impl Taps {
    /// For counts of so many `bytes`.
    pub(super) fn cheapest(weights: &Weights, bytes: usize, stride: usize) -> Self {
        let cost = |&(lag, has_running_sum): &(i64, bool)| {
            let mut taps = usize::from(has_running_sum) * TAPS_PER_RUNNING_SUM * bytes;
            each_row(weights, lag, has_running_sum, |_, row| {
                taps += usize::from(row.iter().map(|&weight| u16::from(weight != 0)).sum::<u16>());
            });
            taps
        };
        let ways = [0, 1, 2].into_iter().flat_map(|lag| [(lag, false), (lag, true)]);
        let (lag, has_running_sum) = ways.min_by_key(cost).unwrap_or_default();

        let (range, mut all, mut row_starts) = (weights.range(), Vec::new(), vec![0]);
        each_row(weights, lag, has_running_sum, |dy, row| {
            for (offset, mut weight) in (dy as i32 * stride as i32..).zip(row.iter().copied()) {
                while weight != 0 {
                    let part = weight.clamp(-127, 127);
                    all.push((offset, part as i8));
                    weight -= part;
                }
            }
            row_starts.push(all.len());
        });
        let heaviest = all.iter().map(|tap| tap.1.unsigned_abs()).max().unwrap_or(1);
        let batch = 127 / usize::from(heaviest);
        Self { range, lag, has_running_sum, stride, all, row_starts, batch }
    }

    /// The taps whose dy is among `rows`.
    #[inline(always)]
    pub(super) fn in_rows(&self, rows: Range<i64>) -> &[(i32, i8)] {
        if rows.start <= -self.range - self.lag && rows.end > self.range {
            return &self.all;
        }
        let last = self.row_starts.len() as i64 - 1;
        // `clamp` is not inlined here.
        let start =
            |dy: i64| self.row_starts[(dy + self.range + self.lag).min(last).max(0) as usize];
        &self.all[start(rows.start)..start(rows.end)]
    }
}

/// Visits the weights of the taps for each dy. They start one place to the left of the neighbourhood.
fn each_row(
    weights: &Weights,
    lag: i64,
    has_running_sum: bool,
    mut visit: impl FnMut(i64, &[i16]),
) {
    let range = weights.range();
    let mut row = vec![0_i16; 2 * range as usize + 3];
    for dy in -range - lag..=range {
        row.fill(0);
        for (dy, sign) in [(dy, 1), (dy + lag, -lag.signum() as i16)] {
            if dy.abs() <= range {
                let places = row[1..].iter_mut().zip(weights.row(dy));
                places.for_each(|(sum, &weight)| *sum += sign * i16::from(weight));
            }
        }
        if has_running_sum {
            (1..row.len()).for_each(|at| row[at - 1] -= row[at]);
        }
        visit(dy, &row);
    }
}
