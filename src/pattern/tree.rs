//! The quadtree's storage: shared nodes, listed level by level, with 16x16 bitmaps as leaves.
//!
//! A node of level L is a square of side 2^L, known by its index in the list of that level. Index 0
//! is the empty square at every level. Equal squares are stored once, so whatever is computed node
//! by node costs what the tree holds, and not what it describes.

use std::hash::{BuildHasher, Hash};

use hashbrown::{HashMap, HashTable};
use rustc_hash::FxBuildHasher;

use crate::geometry::Transform;
use crate::int::Int;

/// Rows from the top. Bit x of a row is column x, so the leftmost cell is the lowest bit.
pub(crate) type Leaf = [u16; LEAF_SIDE];
/// The index of a node within its level.
pub(crate) type NodeId = u32;
/// The children in reading order: NW, NE, SW, SE.
pub(crate) type Quad = [NodeId; 4];

pub(crate) const LEAF_LEVEL: u32 = 4;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
pub(crate) const EMPTY: NodeId = 0;

/// A finished tree. Every node is reachable from the root, which is the last node of the top level.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    leaves: Vec<Leaf>,
    /// From the level above the leaves upward.
    branches: Vec<Vec<Quad>>,
}

impl Tree {
    /// Takes lists that are already free of repeats and of unreachable nodes, each starting with
    /// the empty node, the last of which holds only that and the root.
    pub(crate) fn from_levels(leaves: Vec<Leaf>, branches: Vec<Vec<Quad>>) -> Self {
        Self { leaves, branches }
    }

    /// The tree of all that `root` reaches in lists that are free of repeats. Nodes are numbered in
    /// the order in which they are first met, so equal squares of cells give equal trees.
    pub(super) fn reachable(leaves: &[Leaf], mut levels: Vec<Vec<Quad>>, root: NodeId) -> Self {
        let mut kept = if root == EMPTY { vec![EMPTY] } else { vec![EMPTY, root] };
        let mut branches = Vec::new();
        while let Some(quads) = levels.pop() {
            let mut renamed = vec![EMPTY; levels.last().map_or(leaves.len(), Vec::len)];
            let mut kept_below = vec![EMPTY];
            let mut rename = |child: NodeId| {
                if child != EMPTY && renamed[child as usize] == EMPTY {
                    renamed[child as usize] = kept_below.len() as NodeId;
                    kept_below.push(child);
                }
                renamed[child as usize]
            };
            branches.push(kept.iter().map(|&node| quads[node as usize].map(&mut rename)).collect());
            kept = kept_below;
        }
        branches.reverse();
        Self { leaves: kept.iter().map(|&leaf| leaves[leaf as usize]).collect(), branches }
    }

    /// The root's square turned or reflected about its own centre.
    pub(super) fn transformed(&self, transform: Transform) -> Self {
        let (x, y) = transform.apply(1, 1);
        let turned = |leaf: &Leaf| {
            let mut leaf = if transform.swaps_axes() { transposed(*leaf) } else { *leaf };
            if y < 0 {
                leaf.reverse();
            }
            if x < 0 { leaf.map(u16::reverse_bits) } else { leaf }
        };
        // The quadrant that each one comes from.
        let sources = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(x, y)| {
            let (x, y) = transform.inverse().apply(x, y);
            usize::from(x > 0) + 2 * usize::from(y > 0)
        });
        let permuted = |quad: &Quad| sources.map(|source| quad[source]);
        let leaves: Vec<Leaf> = self.leaves.iter().map(turned).collect();
        let levels = self.branches.iter().map(|quads| quads.iter().map(permuted).collect());
        Self::reachable(&leaves, levels.collect(), self.root())
    }

    pub(crate) fn level(&self) -> u32 {
        LEAF_LEVEL + self.branches.len() as u32
    }

    pub(crate) fn root(&self) -> NodeId {
        self.branches.last().map_or(self.leaves.len(), Vec::len) as NodeId - 1
    }

    pub(crate) fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// All nodes of a level above the leaves.
    pub(crate) fn branches(&self, level: u32) -> &[Quad] {
        &self.branches[(level - LEAF_LEVEL - 1) as usize]
    }

    /// Above the root's level, the root stands for the larger squares in whose top left it lies.
    pub(crate) fn children(&self, level: u32, node: NodeId) -> Quad {
        if level > self.level() {
            [node, EMPTY, EMPTY, EMPTY]
        } else {
            self.branches(level)[node as usize]
        }
    }

    /// The node at this column and row of the grid of side 2^`level` that starts at the root.
    pub(super) fn square(&self, column: &Int, row: &Int, level: u32) -> NodeId {
        let depth = self.level().saturating_sub(level);
        if !(column >> depth).is_zero() || !(row >> depth).is_zero() {
            return EMPTY;
        }
        (0..depth).rev().fold(self.root(), |node, bit| {
            self.children(level + bit + 1, node)
                [2 * usize::from(row.bit(bit)) + usize::from(column.bit(bit))]
        })
    }

    /// Every non-empty leaf with its top left cell, given the root's. `past` adds a power of two,
    /// given by its exponent, to a coordinate.
    pub(super) fn leaves_from<C: Clone>(
        &self,
        corner: [C; 2],
        past: impl Fn(&C, u32) -> C,
    ) -> impl Iterator<Item = ([C; 2], &Leaf)> {
        let mut pending = vec![(self.level(), self.root(), corner)];
        pending.retain(|&(_, root, _)| root != EMPTY);
        std::iter::from_fn(move || {
            loop {
                let (level, node, [x, y]) = pending.pop()?;
                if level == LEAF_LEVEL {
                    return Some(([x, y], &self.leaves[node as usize]));
                }
                let half = |at: &C, second| if second { past(at, level - 1) } else { at.clone() };
                for (at, child) in self.children(level, node).into_iter().enumerate().rev() {
                    if child != EMPTY {
                        let corner = [half(&x, at % 2 == 1), half(&y, at >= 2)];
                        pending.push((level - 1, child, corner));
                    }
                }
            }
        })
    }

    /// [`Self::leaves_from`] in machine integers. The sums wrap, so they are right whenever the
    /// leaves lie within an `i64`, even if the root does not.
    pub(crate) fn placed_leaves(
        &self,
        corner: [i64; 2],
    ) -> impl Iterator<Item = ([i64; 2], &Leaf)> {
        self.leaves_from(corner, |at, exponent| at.wrapping_add(1_i64.unbounded_shl(exponent)))
    }

    /// The number of distinct nodes, which is the measure of the tree's memory.
    pub(crate) fn node_count(&self) -> usize {
        self.leaves.len() + self.branches.iter().map(Vec::len).sum::<usize>()
    }

    pub(crate) fn bytes(&self) -> usize {
        let quads: usize = self.branches.iter().map(Vec::len).sum();
        self.leaves.len() * size_of::<Leaf>() + quads * size_of::<Quad>()
    }

    /// Computes a value for each distinct node from the leaves upward, and returns the root's.
    pub(crate) fn fold<T>(
        &self,
        leaf: impl FnMut(&Leaf) -> T,
        mut branch: impl FnMut(u32, [&T; 4]) -> T,
    ) -> T {
        let mut values: Vec<T> = self.leaves.iter().map(leaf).collect();
        for (quads, level) in self.branches.iter().zip(LEAF_LEVEL + 1..) {
            let value = |quad: &Quad| branch(level, quad.map(|child| &values[child as usize]));
            values = quads.iter().map(value).collect();
        }
        values.pop().expect("every level holds the empty node")
    }

    pub(crate) fn population(&self) -> Int {
        let count = |leaf: &Leaf| leaf.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
        if self.level() < 32 {
            return self.fold(count, |_, children| children.into_iter().sum()).into();
        }
        self.fold(|leaf| count(leaf).into(), |_, children| children.into_iter().sum())
    }

    /// How many squares of side 2^`level` hold a live cell, counting every repeat. It saturates.
    pub(crate) fn occupied_squares(&self, level: u32) -> u64 {
        self.fold(
            |leaf| u64::from(*leaf != [0; LEAF_SIDE]),
            |above, children| {
                let total = children.into_iter().fold(0, |sum: u64, n| sum.saturating_add(*n));
                if above <= level { total.min(1) } else { total }
            },
        )
    }
}

/// Lists the distinct nodes under `root`, which is `height` levels above its leaves, as a [`Tree`]
/// does: the leaves, and the branches. The default node is empty, and `children` is told the height.
pub(crate) fn list_nodes<N: Copy + Default + Eq + Hash>(
    root: N,
    height: u32,
    children: impl Fn(u32, N) -> [N; 4],
) -> (Vec<N>, Vec<Vec<Quad>>) {
    let (mut nodes, mut levels) = (vec![N::default(), root], Vec::new());
    nodes.dedup();
    for height in (1..=height).rev() {
        let mut ids = HashMap::with_capacity_and_hasher(nodes.len(), FxBuildHasher);
        let mut below = vec![N::default()];
        ids.insert(N::default(), EMPTY);
        let mut id = |child: N| {
            *ids.entry(child).or_insert_with(|| {
                below.push(child);
                below.len() as NodeId - 1
            })
        };
        // All are fetched first, so that the waits for memory overlap.
        let quads: Vec<_> = nodes.iter().map(|&node| children(height, node)).collect();
        levels.push(quads.into_iter().map(|quad| quad.map(&mut id)).collect());
        nodes = below;
    }
    levels.reverse();
    (nodes, levels)
}

/// The rows of a 2x2 block of leaves, which are in reading order.
#[inline]
pub(crate) fn rows_of(leaves: [&Leaf; 4]) -> [u32; 2 * LEAF_SIDE] {
    std::array::from_fn(|y| {
        let (west, row) = (y / LEAF_SIDE * 2, y % LEAF_SIDE);
        u32::from(leaves[west][row]) | u32::from(leaves[west + 1][row]) << LEAF_SIDE
    })
}

/// Exchanges rows and columns, by swapping the NE and SW quarters of ever smaller squares.
pub(crate) fn transposed(mut leaf: Leaf) -> Leaf {
    for (half, west) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
        for north in (0..LEAF_SIDE).filter(|row| row & half == 0) {
            let differing = (leaf[north] >> half ^ leaf[north + half]) & west;
            leaf[north] ^= differing << half;
            leaf[north + half] ^= differing;
        }
    }
    leaf
}

/// A list that holds each value once, with the default value at index 0.
pub(crate) struct Interner<T> {
    pub(crate) values: Vec<T>,
    index: HashTable<NodeId>,
}

impl<T: Copy + Default + Eq + Hash> Default for Interner<T> {
    fn default() -> Self {
        Self { values: vec![T::default()], index: HashTable::new() }
    }
}

impl<T: Copy + Default + Eq + Hash> Interner<T> {
    pub(crate) fn bytes(&self) -> usize {
        self.values.capacity() * size_of::<T>() + self.index.allocation_size()
    }

    pub(crate) fn intern(&mut self, value: T) -> NodeId {
        if value == T::default() {
            return EMPTY;
        }
        let values = &mut self.values;
        let entry = self.index.entry(
            FxBuildHasher.hash_one(value),
            |&id| values[id as usize] == value,
            |&id| FxBuildHasher.hash_one(values[id as usize]),
        );
        let add = || {
            values.push(value);
            (values.len() - 1) as NodeId
        };
        *entry.or_insert_with(add).get()
    }
}
