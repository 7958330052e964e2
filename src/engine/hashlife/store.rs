//! All the squares, within a memory budget: growing, and moving trees in and out.

use fearless_simd::Level;

use super::node::{Branch, MOST_RECORDS, NodeId};
use super::table::{BLOCK, Record, StoreError, Table};
use crate::host::{Workers, memory};
use crate::limits::StopCondition;
use crate::pattern::{Quad, list_nodes};

/// Below this many records a table grows fourfold, and above it twofold. Rebuilding a small index
/// costs more than leaving it sparse does.
const SMALL_TABLE: usize = 1 << 22;
/// The records that [`Store::import`] looks up together.
const IMPORT_BATCH: usize = 128;

/// The branches, and the leaves of type `L`.
pub(in crate::engine) struct Store<L> {
    pub(super) branches: Table<Branch>,
    pub(super) leaves: Table<L>,
    /// The most bytes for the two tables.
    pub(super) budget: usize,
    pub(super) workers: Workers,
}

/// A number of records for each of the two tables.
#[derive(Clone, Copy)]
pub(in crate::engine) struct PerTable {
    pub(super) branches: usize,
    pub(super) leaves: usize,
}

impl PerTable {
    pub(super) fn both(count: usize) -> Self {
        Self { branches: count, leaves: count }
    }

    pub(super) fn with(self, other: Self, combine: impl Fn(usize, usize) -> usize) -> Self {
        Self {
            branches: combine(self.branches, other.branches),
            leaves: combine(self.leaves, other.leaves),
        }
    }

    pub(super) fn plus(self, count: usize) -> Self {
        self.with(Self::both(count), |a, b| a + b)
    }
}

impl<L: Record> Store<L> {
    pub(super) fn new(budget: usize, workers: Workers, simd: Level) -> Result<Self, StoreError> {
        Ok(Self { branches: Table::new(simd)?, leaves: Table::new(simd)?, budget, workers })
    }

    /// The bytes that tables with these capacities may come to use.
    pub(super) fn bytes_for(capacities: PerTable) -> usize {
        let branches = capacities.branches.saturating_mul(Table::<Branch>::BYTES);
        branches.saturating_add(capacities.leaves.saturating_mul(Table::<L>::BYTES))
    }

    pub(super) fn lens(&self) -> PerTable {
        PerTable { branches: self.branches.records().len(), leaves: self.leaves.records().len() }
    }

    pub(super) fn capacities(&self) -> PerTable {
        PerTable { branches: self.branches.capacity(), leaves: self.leaves.capacity() }
    }

    pub(super) fn has_room(&self, wanted: usize) -> bool {
        let needed = self.lens().plus(wanted + BLOCK);
        needed.branches <= self.branches.capacity() && needed.leaves <= self.leaves.capacity()
    }

    /// Grows the tables, within the budget, until they have room for `wanted` more records.
    pub(super) fn grow(
        &mut self,
        wanted: PerTable,
        stop: &StopCondition,
    ) -> Result<(), StoreError> {
        let needed = self.lens().with(wanted, |len, wanted| len + wanted + BLOCK);
        let (before, mut after) = (self.capacities(), self.capacities().with(needed, usize::max));
        if needed.branches > before.branches {
            after.branches += self.growth::<Branch>(needed.branches, after)?;
        }
        if needed.leaves > before.leaves {
            after.leaves += self.growth::<L>(needed.leaves, after)?;
        }
        self.reindex(after, stop)
    }

    /// How many records to add to the `needed` of one table, when both have `capacities`.
    fn growth<T: Record>(&self, needed: usize, capacities: PerTable) -> Result<usize, StoreError> {
        // Half of what is spare is left for the other table.
        let spare = self.budget.saturating_sub(Self::bytes_for(capacities)) / 2;
        let growth =
            (needed * if needed < SMALL_TABLE { 3 } else { 1 }).min(spare / Table::<T>::BYTES);
        // Growing by less than an eighth would not repay the new index.
        let is_worthwhile = growth >= needed / 8 && needed + growth <= MOST_RECORDS;
        is_worthwhile.then_some(growth).ok_or(StoreError::NoRoom)
    }

    /// Builds a new index for each table whose capacity is below `to`.
    pub(super) fn reindex(&mut self, to: PerTable, stop: &StopCondition) -> Result<(), StoreError> {
        if to.branches > self.branches.capacity() {
            let reserve = self.reserve::<Branch>(to.branches);
            self.branches.reindex(to.branches, reserve, &self.workers, stop)?;
        }
        if to.leaves > self.leaves.capacity() {
            let reserve = self.reserve::<L>(to.leaves);
            self.leaves.reindex(to.leaves, reserve, &self.workers, stop)?;
        }
        Ok(())
    }

    /// The address space to set aside for records, so that they seldom move, and never when a
    /// second copy would break the budget. A small table stays small, and off huge pages.
    pub(super) fn reserve<T>(&self, capacity: usize) -> usize {
        /// Moving millions of records stops every thread for tenths of a second.
        const ROOM_TO_GROW: usize = 4096;
        let all = (self.budget / size_of::<T>()).min(MOST_RECORDS);
        match capacity {
            ..16_384 => capacity,
            _ if !memory::reserves_freely() => capacity,
            _ if capacity < all / 4 / ROOM_TO_GROW => capacity * ROOM_TO_GROW,
            _ => all,
        }
    }

    pub(super) fn children(&self, square: NodeId) -> [NodeId; 4] {
        self.branches.records()[square.number()].key()
    }

    /// The branch with these children. There must be room for it.
    pub(super) fn join(&mut self, children: [NodeId; 4]) -> NodeId {
        NodeId::branch(self.branches.view(false).intern_one(children))
    }

    /// Copies in a tree that is listed as a pattern's is, from the leaves upward, and returns its
    /// last node. There must be room for it.
    pub(super) fn import<'a>(
        &mut self,
        leaves: impl Iterator<Item = L::Key>,
        levels: impl Iterator<Item = &'a [Quad]>,
    ) -> NodeId {
        let mut ids = intern_all(&self.leaves, leaves, NodeId::leaf);
        for quads in levels {
            let keys = quads.iter().map(|quad| quad.map(|child| ids[child as usize]));
            ids = intern_all(&self.branches, keys, NodeId::branch);
        }
        ids.last().copied().unwrap_or(NodeId::EMPTY)
    }

    /// Lists the tree under `root`, which is `height` levels above its leaves, as a pattern's is.
    pub(super) fn export(&self, root: NodeId, height: u32) -> (Vec<L::Key>, Vec<Vec<Quad>>) {
        let (squares, levels) = list_nodes(root, height, |_, square| self.children(square));
        let leaves = self.leaves.records();
        (squares.iter().map(|leaf| leaves[leaf.number()].key()).collect(), levels)
    }
}

fn intern_all<T: Record>(
    table: &Table<T>,
    mut keys: impl Iterator<Item = T::Key>,
    id: fn(u32) -> NodeId,
) -> Vec<NodeId> {
    let (mut view, mut ids, mut batch) = (table.view(false), Vec::new(), Vec::new());
    let mut numbers = [0; IMPORT_BATCH];
    loop {
        batch.clear();
        batch.extend(keys.by_ref().take(IMPORT_BATCH));
        if batch.is_empty() {
            return ids;
        }
        view.intern_all(&batch, &mut numbers);
        ids.extend(numbers[..batch.len()].iter().map(|&number| id(number)));
    }
}
