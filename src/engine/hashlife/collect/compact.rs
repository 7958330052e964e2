//! Copying the marked squares together. A square's new number is the count of those kept before it.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use super::mark::BitSet;
use crate::engine::hashlife::node::{Branch, NodeId};
use crate::engine::hashlife::store::{PerTable, Store};
use crate::engine::hashlife::table::{Record, StoreError, allocate, check, in_parts};
use crate::limits::StopCondition;
use crate::pattern::set_bits;

/// The new id of each square that stays.
pub(super) struct Renaming {
    branches: Ranks,
    leaves: Ranks,
}

/// For each 64 records: which of them stay, and how many stay before them.
struct Ranks(Vec<(u64, u32)>);

impl Ranks {
    fn new(BitSet(words, _): BitSet) -> Self {
        let mut count = 0;
        let with_count = |word: AtomicU64| {
            let word = word.into_inner();
            count += word.count_ones();
            (word, count - word.count_ones())
        };
        Self(words.into_iter().map(with_count).collect())
    }

    fn rank(&self, number: usize) -> Option<u32> {
        let ((word, before), bit) = (self.0[number / 64], 1 << (number % 64));
        (word & bit != 0).then(|| before + (word & (bit - 1)).count_ones())
    }

    fn len(&self) -> usize {
        self.0.last().map_or(0, |&(word, before)| (before + word.count_ones()) as usize)
    }

    /// The new and the old number of each record that stays, in a part that starts on a whole word.
    fn kept_in(&self, part: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let words = self.0[part.start / 64..].iter().zip(part.step_by(64));
        words.flat_map(|(&(word, before), first)| {
            (before as usize..).zip(set_bits(word).map(move |bit| first + bit as usize))
        })
    }
}

impl Renaming {
    pub(super) fn new(branches: BitSet, leaves: BitSet) -> Self {
        Self { branches: Ranks::new(branches), leaves: Ranks::new(leaves) }
    }

    /// `None` if the square has been freed.
    fn get(&self, old: NodeId) -> Option<NodeId> {
        match old.is_leaf() {
            true => self.leaves.rank(old.number()).map(NodeId::leaf),
            false => self.branches.rank(old.number()).map(NodeId::branch),
        }
    }

    /// For a root, or a child of a square that stays.
    pub(super) fn of_kept(&self, old: NodeId) -> NodeId {
        self.get(old).expect("the square was marked")
    }
}

/// Replaces the records of both tables by those that stay, with room for `capacities`. After an
/// error nothing has changed.
pub(super) fn compact<L: Record>(
    store: &mut Store<L>,
    renaming: &Renaming,
    capacities: PerTable,
    stop: &StopCondition,
) -> Result<(), StoreError> {
    check(stop, 0)?;
    let branches =
        allocate::<Branch>(capacities.branches, store.reserve::<Branch>(capacities.branches))?;
    let leaves = allocate::<L>(capacities.leaves, store.reserve::<L>(capacities.leaves))?;
    let (old_branches, old_leaves) = (store.branches.records(), store.leaves.records());
    in_parts(old_branches.len(), &store.workers, stop, &|part| {
        for (new, old) in renaming.branches.kept_in(part) {
            let old = &old_branches[old];
            branches[new].reset(old.key().map(|child| renaming.of_kept(child)));
            branches[new].set_result(old.result().and_then(|result| renaming.get(result)));
        }
        Ok(())
    })?;
    in_parts(old_leaves.len(), &store.workers, stop, &|part| {
        renaming
            .leaves
            .kept_in(part)
            .for_each(|(new, old)| leaves[new].copy_from(&old_leaves[old]));
        Ok(())
    })?;
    store.branches.replace_records(branches, renaming.branches.len());
    store.leaves.replace_records(leaves, renaming.leaves.len());
    Ok(())
}
