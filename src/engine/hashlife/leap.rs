//! Advancing by any number of generations in one descent.
//!
//! A square of level L advances by at most 2^(L-2), in two halves. To advance by n, the first half
//! runs if bit L-3 of n - 1 is set, and the second is left the rest. Squares whose share is all that
//! they can do go to the solver, whose results outlast any one count.

use fearless_simd::Simd;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::descent::{BASE_LEVEL, ninths, quarters};
use super::node::{self, Id};
use super::solver::Solver;
use crate::int::Int;

/// A number of generations, and the results that hold only for it.
#[derive(Default)]
pub(super) struct Leap {
    less_one: Int,
    /// Whether the first generation is odd, which matters for B0. Then the count must be one.
    odd: bool,
    /// Squares up to this level advance by all that they can.
    full_level: u32,
    pub(super) results: HashMap<Id, Id, FxBuildHasher>,
    pub(super) most_results: usize,
}

impl Leap {
    pub(super) fn aim(&mut self, generations: &Int, odd: bool) {
        let less_one = generations - 1;
        if (&less_one, odd) != (&self.less_one, self.odd) {
            let full_level = generations.trailing_zeros().unwrap_or(0) as u32 + 2;
            *self = Self { less_one, odd, full_level, ..Self::default() };
        }
    }

    /// The same count, for a helping thread.
    pub(super) fn without_results(&self) -> Self {
        Self { less_one: self.less_one.clone(), results: HashMap::default(), ..*self }
    }

    pub(super) fn is_full(&self) -> bool {
        self.results.len() >= self.most_results
    }

    /// The centre of `square`, which is above the full level, after its share of the generations.
    /// `None` if the descent must unwind.
    pub(super) fn advance<S: Simd>(
        &mut self,
        solver: &mut Solver<S>,
        square: Id,
        level: u32,
    ) -> Option<Id> {
        if square == 0 {
            return Some(0);
        }
        if let Some(&known) = self.results.get(&square) {
            return Some(known);
        }
        solver.descent.may_go_on().filter(|()| !self.is_full())?;
        let children = solver.descent.children(square);
        let result = if level == BASE_LEVEL {
            let share = (0..3).map(|bit| u32::from(self.less_one.bit(bit)) << bit).sum::<u32>() + 1;
            leaf(solver, children, share, self.odd)
        } else {
            let mut needed = [0; 13];
            let result = self.two_halves(solver, children, level - 1, &mut needed);
            if result.is_none() {
                solver.descent.in_progress.extend(needed);
            }
            result?
        };
        solver.descent.work += 1;
        self.results.insert(square, result);
        Some(result)
    }

    /// Advances the square with these children of `level`, noting the squares that it needs.
    fn two_halves<S: Simd>(
        &mut self,
        solver: &mut Solver<S>,
        children: [Id; 4],
        level: u32,
        needed: &mut [Id; 13],
    ) -> Option<Id> {
        let straddling = solver.descent.straddling(children);
        let halfway = if self.less_one.bit(level - 2) {
            let nine = ninths(children, join(solver, straddling));
            needed[..9].copy_from_slice(&nine);
            solver.solve(&nine, level)?;
            nine.map(|square| solver.result(square))
        } else {
            let corners = children.map(|child| solver.descent.children(child));
            centres(solver, ninths(corners, straddling), level)
        };
        solver.descent.may_go_on()?;
        let mut four = join(solver, quarters(halfway));
        needed[9..].copy_from_slice(&four);
        if level <= self.full_level {
            solver.solve(&four, level)?;
            four = four.map(|square| solver.result(square));
        } else {
            // These results are each thread's own, so threads part ways by starting at other corners.
            const CORNERS: [usize; 4] = [0, 3, 1, 2];
            for at in CORNERS.map(|corner| corner ^ CORNERS[solver.descent.thread % 4]) {
                four[at] = self.advance(solver, four[at], level)?;
            }
        }
        solver.descent.may_go_on()?;
        Some(join(solver, [four])[0])
    }
}

/// The centres, as they are now, of the squares of `level` that have these children.
fn centres<S: Simd>(solver: &mut Solver<S>, nine: [[Id; 4]; 9], level: u32) -> [Id; 9] {
    if level == BASE_LEVEL {
        return nine
            .map(|leaves| if leaves == [0; 4] { 0 } else { leaf(solver, leaves, 0, false) });
    }
    let inner =
        |children: [Id; 4]| std::array::from_fn(|at| solver.descent.children(children[at])[3 - at]);
    let inner = nine.map(inner);
    join(solver, inner)
}

fn join<S: Simd, const N: usize>(solver: &mut Solver<S>, quads: [[Id; 4]; N]) -> [Id; N] {
    let (descent, mut squares) = (&mut solver.descent, [0; N]);
    descent.simd.vectorize(
        #[inline(always)]
        || descent.branches.intern_all(descent.simd, &quads, &mut squares),
    );
    squares
}

fn leaf<S: Simd>(solver: &mut Solver<S>, leaves: [Id; 4], generations: u32, odd: bool) -> Id {
    let descent = &mut solver.descent;
    let bits = descent.step_leaves(leaves, generations, odd);
    node::leaf_id(descent.simd.vectorize(
        #[inline(always)]
        || descent.leaves.intern(descent.simd, bits),
    ))
}
