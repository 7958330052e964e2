//! All the squares, within a memory budget: growing, and moving cells in and out.

use std::io;

use fearless_simd::dispatch;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::node::{self, Bitmap, Branch, Id, LEAF, MOST_RECORDS};
use super::table::{BLOCK, Record, Table};
use crate::engine::workers::Workers;
use crate::pattern::{LEAF_LEVEL, NodeId, Tree};

pub(super) struct Store {
    pub(super) branches: Table<Branch>,
    pub(super) leaves: Table<Bitmap>,
    /// The most bytes for the two tables.
    pub(super) budget: usize,
    pub(super) workers: Workers,
    simd: fearless_simd::Level,
}

/// The bytes that tables with these capacities, for branches and for leaves, may come to use.
pub(super) fn bytes_for([branches, leaves]: [usize; 2]) -> usize {
    branches
        .saturating_mul(Table::<Branch>::BYTES)
        .saturating_add(leaves.saturating_mul(Table::<Bitmap>::BYTES))
}

impl Store {
    pub(super) fn new(
        budget: usize,
        workers: Workers,
        simd: fearless_simd::Level,
    ) -> io::Result<Self> {
        Ok(Self { branches: Table::new()?, leaves: Table::new()?, budget, workers, simd })
    }

    pub(super) fn lens(&self) -> [usize; 2] {
        [self.branches.records().len(), self.leaves.records().len()]
    }

    pub(super) fn capacities(&self) -> [usize; 2] {
        [self.branches.capacity(), self.leaves.capacity()]
    }

    pub(super) fn has_room(&self, wanted: usize) -> bool {
        (0..2).all(|kind| self.lens()[kind] + wanted + BLOCK <= self.capacities()[kind])
    }

    /// Grows the tables until they have room for `wanted` more branches and leaves. `false` if the
    /// budget does not allow that.
    pub(super) fn make_room(&mut self, wanted: [usize; 2]) -> io::Result<bool> {
        /// Below this many records, rebuilding an index costs more than a sparse one does.
        const SMALL: usize = 1 << 20;
        let wanted = wanted.map(|wanted| wanted + BLOCK);
        let (lens, mut capacities) = (self.lens(), self.capacities());
        let short = [0, 1].map(|kind| lens[kind] + wanted[kind] > capacities[kind]);
        for kind in (0..2).filter(|&kind| short[kind]) {
            capacities[kind] = lens[kind] + wanted[kind];
        }
        for kind in (0..2).filter(|&kind| short[kind]) {
            let needed = capacities[kind];
            let spare = self.budget.saturating_sub(bytes_for(capacities));
            // Half of what is spare is left for the other table.
            let affordable = spare / 2 / [Table::<Branch>::BYTES, Table::<Bitmap>::BYTES][kind];
            let growth = (needed * if needed < SMALL { 3 } else { 1 }).min(affordable);
            if growth < needed / 8 || needed + growth > MOST_RECORDS {
                return Ok(false);
            }
            capacities[kind] += growth;
        }
        if short[0] {
            self.branches.reindex(
                capacities[0],
                self.reserve::<Branch>(capacities[0]),
                &self.workers,
            )?;
        }
        if short[1] {
            self.leaves.reindex(
                capacities[1],
                self.reserve::<Bitmap>(capacities[1]),
                &self.workers,
            )?;
        }
        Ok(true)
    }

    /// The address space to set aside for records, so that they seldom move, and never when a
    /// second copy would break the budget. A small table stays small, and off huge pages.
    pub(super) fn reserve<T>(&self, capacity: usize) -> usize {
        let all = (self.budget / size_of::<T>()).min(MOST_RECORDS);
        match capacity {
            ..16_384 => capacity,
            _ if capacity < all / 256 => capacity * 64,
            _ => all,
        }
    }

    pub(super) fn children(&self, square: Id) -> [Id; 4] {
        self.branches.records()[square as usize].key()
    }

    /// The branch with these children. There must be room for it.
    pub(super) fn join(&mut self, children: [Id; 4]) -> Id {
        dispatch!(self.simd, simd => self.branches.view(false).intern(simd, children))
    }

    /// Copies a tree in, and returns its root. There must be room for its nodes.
    pub(super) fn import(&mut self, tree: &Tree) -> Id {
        let (mut branches, mut leaves) = (self.branches.view(false), self.leaves.view(false));
        tree.fold(
            |leaf| {
                let bitmap = node::from_leaf(leaf);
                node::leaf_id(dispatch!(self.simd, simd => leaves.intern(simd, bitmap)))
            },
            |_, children| {
                let children = children.map(|child| *child);
                dispatch!(self.simd, simd => branches.intern(simd, children))
            },
        )
    }

    pub(super) fn export(&self, root: Id, level: u32) -> Tree {
        let mut squares = if root == 0 { vec![0] } else { vec![0, root] };
        let mut levels = Vec::new();
        for _ in LEAF_LEVEL..level {
            let mut numbers: HashMap<Id, NodeId, FxBuildHasher> = [(0, 0)].into_iter().collect();
            let mut below = vec![0];
            let mut number = |child: Id| {
                *numbers.entry(child).or_insert_with(|| {
                    below.push(child);
                    below.len() as NodeId - 1
                })
            };
            levels.push(
                squares.iter().map(|&square| self.children(square).map(&mut number)).collect(),
            );
            squares = below;
        }
        levels.reverse();
        let leaves = self.leaves.records();
        Tree::from_levels(
            squares
                .iter()
                .map(|leaf| node::to_leaf(leaves[(leaf & !LEAF) as usize].key()))
                .collect(),
            levels,
        )
    }
}
