//! One thread's descent from the root: what it works with, and when it must give up.
//!
//! A descent never grows or collects the tables. When they are nearly full, or it is time to stop, it
//! unwinds instead, and leaves a list of the squares that it was working on. Every result found so
//! far is remembered, so starting again from the root is back at the same place in moments.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::base::{BaseCase, LeafKey};
use super::node::{Branch, NodeId};
use super::partial::PartialStep;
use super::store::Store;
use super::table::{BLOCK, Record, View};
use crate::host::prefetch;
use crate::limits::StopCondition;

/// The most squares that are computed together.
pub(super) const BATCH: usize = 32;
/// The most look-ups in a stage: nine for each square of a batch.
pub(super) const MOST_LOOKUPS: usize = 9 * BATCH;
/// The most records that a thread claims in one go.
pub(super) const HEADROOM: usize = MOST_LOOKUPS + BLOCK;
/// Squares between two polls of the stop condition: a fraction of a millisecond.
const SQUARES_BETWEEN_POLLS: usize = 512;

/// What the threads of a descent have in common. Its atomics are only advice, and so `Relaxed`.
pub(super) struct Shared<'a, B: BaseCase> {
    store: &'a Store<B::Leaf>,
    base: &'a B,
    pub(super) step: &'a PartialStep,
    /// The leaf in the step's proxies.
    pub(super) label: NodeId,
    stop: &'a StopCondition,
    pub(super) threads: usize,
    /// Set by the first thread when it has finished or unwound.
    pub(super) is_over: AtomicBool,
    /// How many threads have found no squares of their own.
    pub(super) idle: AtomicUsize,
}

impl<'a, B: BaseCase> Shared<'a, B> {
    /// There must be room for a leaf.
    pub(super) fn new(
        store: &'a Store<B::Leaf>,
        base: &'a B,
        step: &'a PartialStep,
        stop: &'a StopCondition,
        threads: usize,
    ) -> Self {
        let label = NodeId::leaf(store.leaves.view(false).intern_one(step.label::<B::Leaf>()));
        Self { store, base, step, label, stop, threads, is_over: false.into(), idle: 0.into() }
    }
}

pub(super) struct Descent<'a, B: BaseCase> {
    pub(super) shared: &'a Shared<'a, B>,
    pub(super) thread: usize,
    pub(super) branches: View<'a, Branch>,
    leaves: View<'a, B::Leaf>,
    /// The look-ups of one stage.
    leaf_keys: Box<[LeafKey<B>; MOST_LOOKUPS]>,
    /// Squares completed.
    pub(super) work: usize,
    next_poll: usize,
    /// After unwinding, the squares whose results the unfinished ones need.
    pub(super) in_progress: Vec<NodeId>,
}

impl<'a, B: BaseCase> Descent<'a, B> {
    pub(super) fn new(shared: &'a Shared<'a, B>, thread: usize) -> Self {
        Self {
            shared,
            thread,
            branches: shared.store.branches.view(shared.threads > 1),
            leaves: shared.store.leaves.view(shared.threads > 1),
            leaf_keys: bytemuck::zeroed_box(),
            work: 0,
            next_poll: SQUARES_BETWEEN_POLLS,
            in_progress: Vec::new(),
        }
    }

    /// Whether up to [`HEADROOM`] records of each kind may be added. `None` if it is time to unwind.
    #[inline(always)]
    pub(super) fn may_go_on(&mut self) -> Option<()> {
        if self.work >= self.next_poll {
            let is_due = match self.thread {
                0 => self.shared.stop.is_due(),
                _ => self.shared.is_over.load(Ordering::Relaxed),
            };
            if is_due {
                return None;
            }
            self.next_poll = self.work + SQUARES_BETWEEN_POLLS;
        }
        (self.branches.room().min(self.leaves.room()) >= self.shared.threads * HEADROOM)
            .then_some(())
    }

    #[inline(always)]
    pub(super) fn branch(&self, square: NodeId) -> &'a Branch {
        &self.branches.records[square.number()]
    }

    #[inline(always)]
    pub(super) fn children(&self, square: NodeId) -> [NodeId; 4] {
        self.branch(square).key()
    }

    /// The children of the five squares that straddle the seams between these four, and are of
    /// their size: north, west, middle, east and south.
    #[inline(always)]
    pub(super) fn straddling(&self, [nw, ne, sw, se]: [NodeId; 4]) -> [[NodeId; 4]; 5] {
        let (nw, ne, sw, se) =
            (self.children(nw), self.children(ne), self.children(sw), self.children(se));
        [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ]
    }

    /// Finds or makes the branches with these children.
    #[inline(always)]
    pub(super) fn join(&mut self, quads: &[[NodeId; 4]], squares: &mut [NodeId]) {
        self.branches.intern_all(quads, bytemuck::must_cast_slice_mut(squares));
    }

    /// Finds or makes the centre of each four leaves after `generations`.
    pub(super) fn step_leaves(
        &mut self,
        quads: &[[NodeId; 4]],
        generations: u32,
        odd: bool,
        centres: &mut [NodeId],
    ) {
        for leaf in quads.as_flattened() {
            prefetch(self.leaves.records, leaf.number());
        }
        let keys = &mut self.leaf_keys[..quads.len()];
        self.shared.base.step(self.leaves.records, quads, generations, odd, keys);
        self.leaves.intern_all(keys, bytemuck::must_cast_slice_mut(centres));
        centres[..quads.len()].iter_mut().for_each(|centre| *centre = NodeId::leaf(centre.0));
    }
}

/// The nine overlapping squares of half the side, in reading order.
#[inline(always)]
pub(super) fn ninths<T>(
    [nw, ne, sw, se]: [T; 4],
    [north, west, middle, east, south]: [T; 5],
) -> [T; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The children of the four overlapping squares that nine make.
#[inline(always)]
pub(super) fn quarters([a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> [[NodeId; 4]; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}
