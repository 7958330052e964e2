//! A set of live cells: a shared quadtree placed at an exact origin.

use std::sync::{Arc, OnceLock};

use super::quadtree::bounds_of;
use super::tree::{EMPTY, LEAF_LEVEL, Leaf, Tree};
use crate::geometry::Rect;
use crate::int::Int;

/// Live cells at absolute positions. Cloning and translating cost nothing.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    measured: Arc<Measured>,
    /// The top left cell of the tree's root.
    x: Int,
    y: Int,
    /// The bits of the states above 1: see [`super::states`].
    planes: Vec<Cells>,
}

/// A tree, with what has been asked about it.
#[derive(Debug)]
struct Measured {
    tree: Tree,
    population: OnceLock<Int>,
    /// Relative to the root's top left cell.
    bounds: OnceLock<Option<Rect>>,
}

/// The non-empty leaves of sixteen rows of the board, from left to right, each with its column.
pub(crate) struct Band<'a> {
    pub(crate) y: Int,
    pub(crate) leaves: Vec<(Int, &'a Leaf)>,
}

impl Cells {
    pub(crate) fn new(tree: Tree, x: Int, y: Int) -> Self {
        let measured = Measured { tree, population: OnceLock::new(), bounds: OnceLock::new() };
        Self { measured: Arc::new(measured), x, y, planes: Vec::new() }
    }

    /// The cells with the states that `planes` give them. Each plane is a subset of the cells.
    pub(crate) fn with_planes(self, mut planes: Vec<Self>) -> Self {
        while planes.pop_if(|plane| plane.is_empty()).is_some() {}
        Self { planes, ..self }
    }

    pub(crate) fn planes(&self) -> &[Self] {
        &self.planes
    }

    /// Empty beyond the last.
    pub(super) fn plane(&self, bit: usize) -> Self {
        self.planes.get(bit).cloned().unwrap_or_default()
    }

    /// The same cells, all in state 1.
    pub(crate) fn occupied(&self) -> Self {
        let (measured, x, y) = (Arc::clone(&self.measured), self.x.clone(), self.y.clone());
        Self { measured, x, y, planes: Vec::new() }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.measured.tree
    }

    /// The top left cell of the tree's root.
    pub(crate) fn origin(&self) -> (&Int, &Int) {
        (&self.x, &self.y)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree().root() == EMPTY
    }

    pub(crate) fn population(&self) -> Int {
        self.measured.population.get_or_init(|| self.tree().population()).clone()
    }

    #[inline(never)]
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let relative = self.measured.bounds.get_or_init(|| bounds_of(self.tree())).as_ref()?;
        Some(relative.translated(&self.x, &self.y))
    }

    pub(crate) fn contains(&self, x: &Int, y: &Int) -> bool {
        let [column, row] =
            [x - &self.x, y - &self.y].map(|at| at.low_bits(LEAF_LEVEL).saturating_u64() as usize);
        self.leaf_at(x, y)[row] >> column & 1 == 1
    }

    /// The leaf that covers the cell (`x`, `y`).
    pub(super) fn leaf_at(&self, x: &Int, y: &Int) -> &Leaf {
        let [column, row] = [x - &self.x, y - &self.y].map(|at| at >> LEAF_LEVEL);
        &self.tree().leaves()[self.tree().square(&column, &row, LEAF_LEVEL) as usize]
    }

    pub(crate) fn translated(&self, dx: &Int, dy: &Int) -> Self {
        let planes = self.planes.iter().map(|plane| plane.translated(dx, dy)).collect();
        Self { measured: Arc::clone(&self.measured), x: &self.x + dx, y: &self.y + dy, planes }
    }

    pub(crate) fn moved(&self, (dx, dy): (i64, i64)) -> Self {
        self.translated(&dx.into(), &dy.into())
    }

    /// Every non-empty leaf with its top left cell, in no promised order and in little memory.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = (Int, Int, &Leaf)> {
        let (corner, past) = ([self.x.clone(), self.y.clone()], |at: &Int, by| at + Int::pow2(by));
        self.tree().leaves_from(corner, past).map(|([x, y], leaf)| (x, y, leaf))
    }

    /// Every live cell, in no promised order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Int, Int)> {
        self.leaves()
            .flat_map(|(x, y, leaf)| leaf_cells(leaf).map(move |(dx, dy)| (&x + dx, &y + dy)))
    }

    /// The non-empty bands from top to bottom. A band is held whole, so first make sure that
    /// [`Tree::occupied_squares`] is not enormous.
    pub(crate) fn bands(&self) -> impl Iterator<Item = Band<'_>> {
        let tree = self.tree();
        let mut pending = vec![(tree.level(), self.y.clone(), vec![(self.x.clone(), tree.root())])];
        pending.retain(|_| !self.is_empty());
        std::iter::from_fn(move || {
            loop {
                let (level, y, strip) = pending.pop()?;
                if level == LEAF_LEVEL {
                    let leaves = strip.into_iter().map(|(x, id)| (x, &tree.leaves()[id as usize]));
                    return Some(Band { y, leaves: leaves.collect() });
                }
                let half = Int::pow2(level - 1);
                for (first, y) in [(2, &y + &half), (0, y)] {
                    let mut below = Vec::new();
                    for (x, node) in &strip {
                        let children = tree.children(level, *node);
                        let (west, east) = (children[first], children[first + 1]);
                        below.extend((west != EMPTY).then(|| (x.clone(), west)));
                        below.extend((east != EMPTY).then(|| (x + &half, east)));
                    }
                    if !below.is_empty() {
                        pending.push((level - 1, y, below));
                    }
                }
            }
        })
    }
}

/// The live cells of a leaf, relative to its top left corner.
pub(crate) fn leaf_cells(leaf: &Leaf) -> impl Iterator<Item = (i64, i64)> {
    leaf.iter().zip(0..).flat_map(|(&row, y)| set_bits(row.into()).map(move |x| (x.into(), y)))
}

/// The positions of the ones in a word, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}

impl Default for Cells {
    fn default() -> Self {
        Self::new(Tree::from_levels(vec![Leaf::default()], Vec::new()), Int::ZERO, Int::ZERO)
    }
}
