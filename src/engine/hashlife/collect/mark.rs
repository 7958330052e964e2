//! Choosing the squares to keep.
//!
//! The roots must stay. Beyond those, what is worth keeping is what will be asked for again. So
//! results that have been reused come first, and then the rest, each newest first.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::engine::hashlife::node::{Branch, MOST_RECORDS, NodeId};
use crate::engine::hashlife::partial::is_proxy;
use crate::engine::hashlife::store::{PerTable, Store};
use crate::engine::hashlife::table::{Record, StoreError, check, in_parts};
use crate::limits::StopCondition;

/// The share of the budget, in percent, that the roots may fill. Beyond it, collections would come
/// so often as to take all the time.
const ROOTS_PERCENT: usize = 40;
/// The share that the roots and the useful results together may fill.
const USEFUL_PERCENT: usize = 45;

/// A bit for each record of a table, and how many are set. Whoever sets a bit goes on to the record's
/// children, and the threads are joined before anything else is read, so `Relaxed` is enough.
pub(super) struct BitSet(pub(super) Vec<AtomicU64>, pub(super) AtomicUsize);

impl BitSet {
    /// With only record 0, the empty square, which always stays.
    fn new(len: usize) -> Self {
        Self((0..len.div_ceil(64)).map(|at| u64::from(at == 0).into()).collect(), 1.into())
    }

    /// Returns whether the bit was clear. The caller counts it.
    fn insert(&self, number: usize) -> bool {
        let (word, bit) = (&self.0[number / 64], 1 << (number % 64));
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }
}

/// The records that stay.
pub(super) struct Marks<'a, L> {
    pub(super) branches: BitSet,
    pub(super) leaves: BitSet,
    store: &'a Store<L>,
    /// The free records that each table must have afterwards.
    wanted: usize,
    stop: &'a StopCondition,
}

/// One thread's squares that are yet to be marked, and those that it has marked and not yet counted.
#[derive(Default)]
struct Marker {
    pending: Vec<NodeId>,
    uncounted: [usize; 2],
}

impl<'a, L: Record> Marks<'a, L> {
    pub(super) fn new(store: &'a Store<L>, wanted: usize, stop: &'a StopCondition) -> Self {
        let PerTable { branches, leaves } = store.lens();
        Self { branches: BitSet::new(branches), leaves: BitSet::new(leaves), store, wanted, stop }
    }

    pub(super) fn counts(&self) -> PerTable {
        PerTable { branches: self.branches.1.load(Relaxed), leaves: self.leaves.1.load(Relaxed) }
    }

    /// Returns whether they fit in their share of the budget.
    pub(super) fn keep_roots(
        &self,
        mut roots: impl Iterator<Item = NodeId>,
    ) -> Result<bool, StoreError> {
        let mut marker = Marker::default();
        roots.try_for_each(|root| self.keep_with_result(root, &mut marker))?;
        Ok(!self.exceeds(ROOTS_PERCENT, &mut marker))
    }

    pub(super) fn keep_useful_results(&self) -> Result<(), StoreError> {
        let branches = self.store.branches.records();
        // The threads would fight over the counts, so each adds to them only after a small share of all.
        let most_uncounted = branches.len() / 256 / self.store.workers.count();
        for reused_only in [true, false] {
            in_parts(branches.len(), &self.store.workers, self.stop, &|part| {
                let mut marker = Marker::default();
                let mut is_full = self.exceeds(USEFUL_PERCENT, &mut marker);
                for number in part.map(|age| branches.len() - 1 - age) {
                    check(self.stop, number)?;
                    let branch = &branches[number];
                    if is_full {
                        break;
                    } else if has_result(branch) && (branch.was_reused() || !reused_only) {
                        self.keep_with_result(NodeId::branch(number as u32), &mut marker)?;
                        is_full = marker.uncounted[0] + marker.uncounted[1] > most_uncounted
                            && self.exceeds(USEFUL_PERCENT, &mut marker);
                    }
                }
                self.count(&mut marker);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn count(&self, marker: &mut Marker) {
        let [branches, leaves] = std::mem::take(&mut marker.uncounted);
        self.branches.1.fetch_add(branches, Relaxed);
        self.leaves.1.fetch_add(leaves, Relaxed);
    }

    fn exceeds(&self, percent: usize, marker: &mut Marker) -> bool {
        self.count(marker);
        let counts = self.counts();
        Store::<L>::bytes_for(counts.plus(self.wanted)) > self.store.budget / 100 * percent
            || counts.branches.max(counts.leaves) > MOST_RECORDS / 100 * percent
    }

    /// Keeps a square, its result, and all that the two are made of.
    fn keep_with_result(&self, square: NodeId, marker: &mut Marker) -> Result<(), StoreError> {
        let (branches, Marker { pending, uncounted }) = (self.store.branches.records(), marker);
        pending.push(square);
        if !square.is_leaf() {
            pending.extend(branches[square.number()].result());
        }
        while let Some(id) = pending.pop() {
            if id.is_leaf() {
                uncounted[1] += usize::from(self.leaves.insert(id.number()));
            } else if self.branches.insert(id.number()) {
                uncounted[0] += 1;
                check(self.stop, uncounted[0])?;
                pending.extend(branches[id.number()].key());
            }
        }
        Ok(())
    }
}

/// Whether it has one that holds for any step. A record that a thread claimed and did not use is all
/// zeros, which reads as the result `EMPTY`.
pub(super) fn has_result(branch: &Branch) -> bool {
    branch.result().is_some() && branch.key() != [NodeId::EMPTY; 4] && !is_proxy(branch.key())
}
