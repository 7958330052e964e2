//! Larger than Life: a cell counts the live cells of a neighbourhood that may reach far.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use super::block::{CENTRE, block_bit};
use super::{Board, Point, Topology, Transitions};
use crate::error::{Error, Result, quoted};
use crate::geometry::Transform;
use crate::sort::sort_by_key;

/// The longest range, which is also Golly's.
pub(super) const MAX_RANGE: i64 = 500;

/// Each cell in state 1 adds the weight of its place to the *count* of the cells that see it. Later
/// states age as under a Generations rule.
pub(crate) struct RangeRule {
    /// In canonical form, which tells all the rest.
    pub(super) name: String,
    pub(crate) weights: Weights,
    pub(crate) states: usize,
    /// Never 0, so empty space stays empty.
    pub(crate) birth: Counts,
    /// These include the cell's own weight.
    pub(crate) survival: Counts,
}

/// The weight of each place in the square around a cell, in reading order.
pub(crate) struct Weights {
    range: i64,
    values: Vec<i8>,
}

/// A set of counts, as sorted intervals with gaps between them.
#[derive(Clone)]
pub(crate) struct Counts(Vec<RangeInclusive<i32>>);

impl Weights {
    /// `weight` is asked about each place in reading order.
    pub(super) fn from_fn(range: i64, mut weight: impl FnMut(i64, i64) -> i8) -> Self {
        let mut values = Vec::new();
        for dy in -range..=range {
            values.extend((-range..range + 1).map(|dx| weight(dx, dy)));
        }
        Self { range, values }
    }

    pub(crate) fn range(&self) -> i64 {
        self.range
    }

    /// Those of the row `dy` below the centre, from the left. `dy` is within the range.
    pub(crate) fn row(&self, dy: i64) -> &[i8] {
        let side = 2 * self.range as usize + 1;
        &self.values[(dy + self.range) as usize * side..][..side]
    }

    /// That of the place (`dx`, `dy`) from the centre, which is 0 beyond the range.
    pub(crate) fn at(&self, dx: i64, dy: i64) -> i32 {
        let is_inside = dx.abs().max(dy.abs()) <= self.range;
        if is_inside { self.row(dy)[(dx + self.range) as usize].into() } else { 0 }
    }

    /// Every place with its weight.
    pub(crate) fn places(&self) -> impl Iterator<Item = (i64, i64, i32)> {
        let along = -self.range..=self.range;
        along.flat_map(move |dy| {
            (-self.range..).zip(self.row(dy)).map(move |(dx, &weight)| (dx, dy, weight.into()))
        })
    }

    /// The least and the greatest count that a cell can have.
    pub(crate) fn limits(&self) -> RangeInclusive<i32> {
        let weights = self.values.iter().map(|&weight| i32::from(weight));
        weights.clone().map(|weight| weight.min(0)).sum()..=weights.map(|w| w.max(0)).sum()
    }

    pub(super) fn have_symmetry(&self, symmetry: Transform) -> bool {
        self.places().all(|(dx, dy, weight)| {
            let (x, y) = symmetry.apply(dx, dy);
            self.at(x, y) == weight
        })
    }
}

impl Counts {
    pub(crate) fn new(intervals: impl IntoIterator<Item = RangeInclusive<i32>>) -> Self {
        let mut intervals: Vec<_> = intervals.into_iter().collect();
        sort_by_key(&mut intervals, |interval| *interval.start());
        intervals.dedup_by(|next, kept| {
            let touches = next.start() - 1 <= *kept.end();
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(intervals)
    }

    pub(crate) fn intervals(&self) -> &[RangeInclusive<i32>] {
        &self.0
    }

    pub(crate) fn contains(&self, count: i32) -> bool {
        let first = self.0.partition_point(|interval| *interval.end() < count);
        self.0.get(first).is_some_and(|interval| interval.contains(&count))
    }
}

impl RangeRule {
    pub(crate) fn range(&self) -> i64 {
        self.weights.range
    }

    /// The next state of a cell that has this state and this count.
    pub(crate) fn next_state(&self, state: u8, count: i32) -> u8 {
        match state {
            0 => self.birth.contains(count).into(),
            1 if self.survival.contains(count) => 1,
            _ => ((usize::from(state) + 1) % self.states) as u8,
        }
    }

    /// The least count that gives birth, or more than any count if there is none.
    pub(crate) fn least_birth(&self) -> i32 {
        self.birth.0.first().map_or(i32::MAX, |counts| *counts.start())
    }

    /// If x dx + y dy is at most 0 for every live cell, the most that it can be for a new one. That
    /// is how far from them enough of a neighbourhood still lies among them.
    pub(crate) fn greatest_gain(&self, (dx, dy): Point) -> i64 {
        let (range, deepest) = (self.range(), self.range() * (dx.abs() + dy.abs()));
        // The weights that can help, by how far behind the cell they lie, the furthest first.
        let mut behind = vec![0; 2 * deepest as usize + 1];
        for y in -range..=range {
            for (x, &weight) in (-range..).zip(self.weights.row(y)) {
                behind[(deepest + x * dx + y * dy) as usize] += i32::from(weight.max(0));
            }
        }
        let mut count = 0;
        let is_enough = |weight: &i32| {
            count += weight;
            count >= self.least_birth()
        };
        behind.iter().position(is_enough).map_or(0, |at| (deepest - at as i64).max(0))
    }

    /// At range 1, the same rule as a table of 3x3 blocks. At any other it is not the rule, and is empty.
    pub(super) fn transitions(&self) -> Transitions {
        Transitions::from_fn(|block| {
            let live = self.weights.places().filter(|&(dx, dy, _)| block & block_bit(dx, dy) != 0);
            let state = u8::from(block & CENTRE != 0);
            self.range() == 1 && self.next_state(state, live.map(|place| place.2).sum()) == 1
        })
    }

    /// An error unless the rule can run on `board`.
    pub(super) fn require_board(&self, board: Board) -> Result<()> {
        let (name, least) = (quoted(&self.name), 2 * self.range());
        if !matches!(board.topology(), Topology::Plane | Topology::Torus) {
            return Err(Error::unsupported(format!(
                "{name} is a Larger than Life rule, for which the board :{board} is out of scope: \
                 use a plane (:P), a torus without a shift (:T) or the infinite board"
            )));
        }
        // Golly enlarges a smaller board, so no file means the same to both of us.
        if board.width().into_iter().chain(board.height()).any(|side| i64::from(side) < least) {
            return Err(Error::invalid(format!(
                "the board :{board} is too small for {name}: give it sides of at least {least} \
                 cells, which is twice the range"
            )));
        }
        Ok(())
    }
}

impl PartialEq for RangeRule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for RangeRule {}

impl Hash for RangeRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
