//! Garbage collection, for when the tables are full and may not grow.
//!
//! Any square but the caller's roots can be forgotten, at the price of computing it again.
//!
//! 1. [`mark`] chooses what stays: the roots, and then the results most likely to be asked for.
//! 2. [`resize`] divides the memory between the two new tables.
//! 3. [`compact`] copies the squares there, in order and without gaps, so their numbers change.
//! 4. The tables are indexed afresh.
//!
//! All the threads take part in each of those but the second, and the marking of the roots.
//!
//! The old records are not touched until the copy is complete. So a collection can be stopped at any
//! point, and at worst leaves the tables without an index, which the next growth builds.

mod compact;
mod mark;
mod resize;

use self::compact::Renaming;
use self::mark::Marks;
use super::node::NodeId;
use super::store::Store;
use super::table::{BLOCK, Record, StoreError};
use crate::limits::StopCondition;

/// Frees all that is not needed or useful, and leaves room for `wanted` more records in each table. The
/// `pattern` and the squares `in_progress` are the *roots*, each of which keeps its result too.
/// [`StoreError::NoRoom`] if the roots alone leave too little of the budget to work in.
pub(super) fn collect<L: Record>(
    store: &mut Store<L>,
    pattern: &mut NodeId,
    in_progress: &[NodeId],
    wanted: usize,
    stop: &StopCondition,
) -> Result<(), StoreError> {
    let wanted = wanted + BLOCK;
    // Free the indexes, so that the copy fits in the budget.
    store.branches.drop_index()?;
    store.leaves.drop_index()?;

    let marks = Marks::new(store, wanted, stop);
    let roots_fit = marks.keep_roots(in_progress.iter().copied().chain([*pattern]))?;
    marks.keep_useful_results()?;

    let capacities = resize::capacities(store, marks.counts().plus(wanted));
    let renaming = Renaming::new(marks.branches, marks.leaves);
    compact::compact(store, &renaming, capacities, stop)?;
    *pattern = renaming.of_kept(*pattern);

    store.reindex(capacities, stop)?;
    roots_fit.then_some(()).ok_or(StoreError::NoRoom)
}

/// Whether the store is large, and mostly of squares that have no result. Many short steps leave
/// it so, with the tops of old trees, and growing it would only make room for more of them.
pub(super) fn is_mostly_garbage<L: Record>(store: &Store<L>) -> bool {
    /// A smaller store, of some 13 MB, is not worth collecting for this reason.
    const LARGE: usize = 1 << 19;
    /// One branch in so many is looked at. A prime, so as not to fall in step with the recursion.
    const SAMPLED: usize = 101;
    let branches = store.branches.records();
    let with_results =
        || branches.iter().step_by(SAMPLED).filter(|branch| mark::has_result(branch));
    branches.len() >= LARGE && with_results().count() * SAMPLED < branches.len() / 4
}
