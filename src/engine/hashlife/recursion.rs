//! The memoised recursion: the centre of a square, some generations later.
//!
//! It never allocates or collects. When the tables are nearly full, or the watch is due, it unwinds
//! instead, and leaves a list of the squares that it was working on. Every result found so far is
//! remembered, so starting again from the root is back at the same place in moments.

use fearless_simd::Simd;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::node::{self, Bitmap, Branch, Id, LEAF, REUSED, UNKNOWN};
use super::table::{Record, View};
use crate::engine::stepper::Watch;
use crate::int::Int;
use crate::kernel::{Circuit, DiagramLogic, Life};
use crate::pattern::LEAF_LEVEL;

/// The level whose children are leaves.
pub(super) const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// The most records of either kind that one square adds, apart from those of the squares below it.
pub(super) const RECORDS_PER_SQUARE: usize = 16;
/// Squares between two looks at the clock: a fraction of a millisecond.
const SQUARES_PER_LOOK: usize = 1024;

/// A number of generations, and the results that hold only for it.
///
/// A square of level L advances by at most 2^(L-2), in two halves. To advance by n, the first half
/// runs if bit L-3 of n - 1 is set, and the second is left the rest. So any count takes one descent.
/// Squares whose share is all that they can do use the results in the branches, which outlast any
/// one count.
#[derive(Default)]
pub(super) struct Leap {
    less_one: Int,
    /// Whether the first generation is odd, which matters for B0. Then the count must be one.
    odd: bool,
    /// Squares up to this level advance by all that they can.
    full_level: u32,
    pub(super) results: HashMap<Id, Id, FxBuildHasher>,
}

impl Leap {
    pub(super) fn aim(&mut self, generations: &Int, odd: bool) {
        let less_one = generations - 1;
        if (&less_one, odd) != (&self.less_one, self.odd) {
            let full_level = generations.trailing_zeros().unwrap_or(0) as u32 + 2;
            *self = Self { less_one, odd, full_level, results: HashMap::default() };
        }
    }
}

pub(super) struct Recursion<'a, S: Simd> {
    pub(super) simd: S,
    pub(super) circuit: &'a Circuit,
    pub(super) branches: View<'a, Branch>,
    pub(super) leaves: View<'a, Bitmap>,
    pub(super) leap: &'a mut Leap,
    pub(super) watch: &'a Watch,
    /// The room in each table that the squares in progress may still need.
    pub(super) headroom: usize,
    pub(super) most_leap_results: usize,
    /// Squares that may be started before the next look at the clock and the tables.
    pub(super) credit: usize,
    /// Squares started, counting the credit.
    pub(super) work: usize,
    /// After unwinding, the squares whose results the unfinished ones need.
    pub(super) in_progress: Vec<Id>,
}

impl<S: Simd> Recursion<'_, S> {
    /// The centre of `square` after its share of the leap. `None` if the recursion must unwind.
    pub(super) fn leap(&mut self, square: Id, level: u32) -> Option<Id> {
        if level <= self.leap.full_level || square == 0 {
            return self.full(square, level);
        }
        if let Some(&known) = self.leap.results.get(&square) {
            return Some(known);
        }
        let result = self.simd.vectorize(
            #[inline(always)]
            || self.compute_leap(square, level),
        )?;
        self.leap.results.insert(square, result);
        Some(result)
    }

    #[inline(always)]
    fn compute_leap(&mut self, square: Id, level: u32) -> Option<Id> {
        self.spend()?;
        let children = self.children(square);
        if level == BASE_LEVEL {
            let share =
                (0..3).map(|bit| u32::from(self.leap.less_one.bit(bit)) << bit).sum::<u32>() + 1;
            return Some(self.base(children, share, self.leap.odd));
        }
        let halfway = if self.leap.less_one.bit(level - 3) {
            let ninths = self.ninths(children);
            self.each::<9, true>(ninths, level - 1)?
        } else {
            let [nw, ne, sw, se] = children.map(|child| self.children(child));
            let [north, west, middle, east, south] = straddling([nw, ne, sw, se]);
            let mut centres = [0; 9];
            for (centre, ninth) in
                centres.iter_mut().zip([nw, north, ne, west, middle, east, sw, south, se])
            {
                *centre = self.centre(ninth, level - 1);
            }
            centres
        };
        let quarters = self.join_all(overlapping_quarters(halfway));
        let results = self.each::<4, false>(quarters, level - 1)?;
        Some(self.join_all([results])[0])
    }

    /// The centre of `square` after 2^(`level` - 2) generations.
    #[inline(always)]
    fn full(&mut self, square: Id, level: u32) -> Option<Id> {
        let result = &mut self.branches.records[square as usize].result;
        if *result == UNKNOWN {
            return self.compute_full(square, level);
        }
        *result |= REUSED;
        Some(*result & !REUSED)
    }

    #[inline(never)]
    fn compute_full(&mut self, square: Id, level: u32) -> Option<Id> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.spend()?;
                let children = self.children(square);
                let result = if level == BASE_LEVEL {
                    self.base(children, 8, false)
                } else {
                    let ninths = self.ninths(children);
                    let halfway = self.each::<9, true>(ninths, level - 1)?;
                    let quarters = self.join_all(overlapping_quarters(halfway));
                    let results = self.each::<4, true>(quarters, level - 1)?;
                    self.join_all([results])[0]
                };
                self.branches.records[square as usize].result = result;
                Some(result)
            },
        )
    }

    /// The results of several squares: at `FULL` speed, or else for their share of the leap.
    #[inline(always)]
    fn each<const N: usize, const FULL: bool>(
        &mut self,
        squares: [Id; N],
        level: u32,
    ) -> Option<[Id; N]> {
        let mut results = [0; N];
        for (result, square) in results.iter_mut().zip(squares) {
            let found = if FULL { self.full(square, level) } else { self.leap(square, level) };
            let Some(found) = found else {
                self.in_progress.extend(squares);
                return None;
            };
            *result = found;
        }
        Some(results)
    }

    /// The nine overlapping squares of half the side, in reading order.
    #[inline(always)]
    fn ninths(&mut self, [nw, ne, sw, se]: [Id; 4]) -> [Id; 9] {
        let grandchildren =
            [self.children(nw), self.children(ne), self.children(sw), self.children(se)];
        let [north, west, middle, east, south] = self.join_all(straddling(grandchildren));
        [nw, north, ne, west, middle, east, sw, south, se]
    }

    /// The centre, as it is now, of the square of `level` that has these children.
    #[inline(always)]
    fn centre(&mut self, children: [Id; 4], level: u32) -> Id {
        if children == [0; 4] {
            return 0;
        }
        if level == BASE_LEVEL {
            return self.base(children, 0, false);
        }
        let [nw, ne, sw, se] = children;
        let inner = [
            self.children(nw)[3],
            self.children(ne)[2],
            self.children(sw)[1],
            self.children(se)[0],
        ];
        self.join_all([inner])[0]
    }

    #[inline(always)]
    fn children(&self, square: Id) -> [Id; 4] {
        self.branches.records[square as usize].children
    }

    /// The branches with these children. All the buckets are fetched before any is searched.
    #[inline(always)]
    fn join_all<const N: usize>(&mut self, quads: [[Id; 4]; N]) -> [Id; N] {
        let (mut hashes, mut squares) = ([0; N], [0; N]);
        for at in 0..N {
            hashes[at] = Branch::new(quads[at]).hash();
            self.branches.prefetch(hashes[at]);
        }
        for at in 0..N {
            squares[at] = self.branches.intern(self.simd, Branch::new(quads[at]), hashes[at]);
        }
        squares
    }

    #[inline(never)]
    fn base(&mut self, leaves: [Id; 4], generations: u32, odd: bool) -> Id {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let leaf = |at: usize| &self.leaves.records[(leaves[at] & !LEAF) as usize];
                let leaves = [leaf(0), leaf(1), leaf(2), leaf(3)];
                let result = match self.circuit {
                    Circuit::Life => node::step_leaves(simd, &mut Life, leaves, generations, odd),
                    Circuit::Totalistic(counts) => {
                        node::step_leaves(simd, &mut &**counts, leaves, generations, odd)
                    }
                    Circuit::Diagrams(diagrams) => {
                        let logic = &mut DiagramLogic::new(simd, diagrams);
                        node::step_leaves(simd, logic, leaves, generations, odd)
                    }
                };
                node::leaf_id(self.leaves.intern(simd, result, result.hash()))
            },
        )
    }

    /// Accounts for one more square, unless it is time to unwind.
    #[inline(always)]
    fn spend(&mut self) -> Option<()> {
        if self.credit == 0 {
            self.renew_credit()?;
        }
        self.credit -= 1;
        Some(())
    }

    #[cold]
    fn renew_credit(&mut self) -> Option<()> {
        let room = self.branches.room().min(self.leaves.room()).saturating_sub(self.headroom);
        let credit = (room / RECORDS_PER_SQUARE).min(SQUARES_PER_LOOK);
        let is_due = self.work > 0 && self.watch.is_due();
        if credit == 0 || is_due || self.leap.results.len() > self.most_leap_results {
            return None;
        }
        self.credit = credit;
        self.work += credit;
        Some(())
    }
}

/// From the children of four squares in reading order, the children of the five squares of the
/// same size that straddle their seams: north, west, middle, east and south.
#[inline(always)]
fn straddling([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

/// The four 2x2 blocks of a 3x3 block.
#[inline(always)]
fn overlapping_quarters([a, b, c, d, e, f, g, h, i]: [Id; 9]) -> [[Id; 4]; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}
