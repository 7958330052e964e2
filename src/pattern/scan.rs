//! Slides a shape over a set of cells: to find where it occurs, or to put a copy at every cell.
//!
//! The shape is cut into pieces of 16x16 cells. What a piece gives at the 256 positions of one leaf
//! depends only on a 2x2 block of the source's leaves:
//!
//! ```text
//!     +--------+--------+
//!     |   +----|---+    |      The positions are the cells of the top left leaf.
//!     |   | piece  |    |      A piece that starts there ends within the block.
//!     +---|----+---|----+
//!     |   +----|---+    |
//!     |        |        |
//!     +--------+--------+
//! ```
//!
//! Likewise a node of the result, at any level, depends only on a 2x2 block of the source's nodes of
//! that level. Equal blocks are worked out once, as in HashLife.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::builder::{Offset, TreeBuilder};
use super::cells::{Cells, leaf_cells};
use super::quota::Quota;
use super::tree::{EMPTY, LEAF_LEVEL, LEAF_SIDE, Leaf, NodeId, Quad, Tree, rows_of};
use crate::error::Result;
use crate::geometry::Rect;
use crate::int::Int;
use crate::sort::sort_by_key;

/// The last column or row of a leaf.
const LAST: usize = LEAF_SIDE - 1;

/// The rows of a 2x2 block of leaves. Bit x of a row is column x.
type Block = [u32; 2 * LEAF_SIDE];
/// What a scan gives at the positions of a block's top left leaf. Only those of the mask matter.
type LeafScan<'a> = dyn Fn(&Block, &Leaf) -> Leaf + Sync + 'a;

/// A square of 16x16 cells of a shape that is sought.
struct Piece {
    x: Int,
    y: Int,
    alive: Leaf,
    /// The cells whose state matters, alive or dead.
    fixed: Leaf,
}

impl Cells {
    /// Every (dx, dy) by which `alive` can be moved so that these cells agree with it throughout
    /// `fixed`, which moves with it. `alive` is not empty, and is part of `fixed`. States must agree too.
    pub(crate) fn occurrences(&self, alive: &Self, fixed: &Self, quota: &Quota) -> Result<Self> {
        let (x, y) = self.origin();
        let source = self.try_reframed(x, y, self.tree().level(), quota)?;
        let mut found = source.occupied().agreeing(&alive.occupied(), fixed, None, quota)?;
        for bit in 0..source.planes().len().max(alive.planes().len()) {
            let (source, alive) = (source.plane(bit), alive.plane(bit));
            if !found.is_empty() && (!source.is_empty() || !alive.is_empty()) {
                found = source.agreeing(&alive, fixed, Some(found), quota)?;
            }
        }
        Ok(found)
    }

    /// [`Self::occurrences`] in one bit-plane, among those `found` in another on the same grid.
    fn agreeing(
        &self,
        alive: &Self,
        fixed: &Self,
        mut found: Option<Self>,
        quota: &Quota,
    ) -> Result<Self> {
        // The first piece is sought everywhere, and each later one only where all so far were found.
        for piece in pieces(alive, fixed, quota)? {
            let dead: Leaf = std::array::from_fn(|y| piece.fixed[y] & !piece.alive[y]);
            let live = leaf_cells(&piece.alive).map(|(x, y)| (x as usize, y as usize, 0));
            let dead = leaf_cells(&dead).map(|(x, y)| (x as usize, y as usize, u32::MAX));
            let tests: Vec<_> = live.chain(dead).collect();
            let candidates = found.map(|found| found.translated(&piece.x, &piece.y));
            let places =
                self.scanned(candidates.as_ref(), quota, &|block, _| passing(block, &tests))?;
            if places.is_empty() {
                return Ok(Self::default());
            }
            found = Some(places.translated(&-piece.x, &-piece.y));
        }
        Ok(found.unwrap_or_default())
    }

    /// A copy of `shape` moved by (x, y), for each of these cells (x, y): their Minkowski sum.
    /// The copies have the states of `shape`.
    pub(crate) fn dilated(&self, shape: &Self, quota: &Quota) -> Result<Self> {
        if shape.has_states() {
            let copies = |(state, part)| Ok(self.dilated(&part, quota)?.in_state(state));
            return Self::union_of(&mut shape.by_state(quota)?.into_iter().map(copies), quota);
        }
        // The sum is the same either way round, and each leaf of the shape costs a scan.
        let leaves = |cells: &Self| cells.tree().occupied_squares(LEAF_LEVEL);
        let (source, shape) =
            if leaves(self) < leaves(shape) { (shape, self) } else { (self, shape) };
        let mut copies = shape.leaves().map(|(x, y, piece)| {
            let cells: Vec<_> = leaf_cells(piece).map(|(x, y)| (x as usize, y as usize)).collect();
            let spread = source.scanned(None, quota, &|block, _| spread(block, &cells))?;
            Ok(spread.translated(&(x + LAST as i64), &(y + LAST as i64)))
        });
        Self::union_of(&mut copies, quota)
    }

    /// The index of each different 3x3 block of these cells that has one of `centres` in its middle.
    pub(crate) fn blocks_around(&self, centres: &Self, quota: &Quota) -> Result<Vec<usize>> {
        let corners = centres.moved((-1, -1));
        let Some(bounds) = corners.bounds() else { return Ok(Vec::new()) };
        let (x, y, level) = self.frame_around(&bounds);
        let is_seen = [const { AtomicBool::new(false) }; 512];
        let note = |block: &Block, corners: &Leaf| {
            for (x, y) in leaf_cells(corners) {
                // An index has the leftmost cell of a row in the highest bit.
                let three = |row: &u32| ((row >> x).reverse_bits() >> (u32::BITS - 3)) as usize;
                let index =
                    block[y as usize..][..3].iter().fold(0, |top, row| top << 3 | three(row));
                is_seen[index].store(true, Ordering::Relaxed);
            }
            Leaf::default()
        };
        self.scanned(Some(&corners.try_reframed(&x, &y, level, quota)?), quota, &note)?;
        Ok((0..is_seen.len()).filter(|&index| is_seen[index].load(Ordering::Relaxed)).collect())
    }

    /// Applies `leaf` to the block that starts at each leaf of this tree's grid.
    ///
    /// With a `mask`, whose leaves lie on that grid, only the mask's cells are kept. Without one,
    /// `leaf` must give nothing for an empty block.
    fn scanned(&self, mask: Option<&Self>, quota: &Quota, leaf: &LeafScan) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(Self::default()) };
        let (x, y, level) = match mask {
            Some(mask) => (mask.origin().0.clone(), mask.origin().1.clone(), mask.tree().level()),
            None => {
                let (left, top) = (bounds.x() - LAST as i64, bounds.y() - LAST as i64);
                self.frame_around(&Rect::from_edges(&left, &top, &bounds.right(), &bounds.bottom()))
            }
        };
        let (source, (left, top)) = (self.tree(), self.origin());
        let (block, offset) = Offset::of_square(source, &(&x - left), &(&y - top), level);
        let quota = quota.holding(mask.into_iter().chain([self]));
        let mask = mask.map(Self::tree);
        Self::build(&x, &y, level, quota, &|builder| {
            let mut scan = Scan { source, mask, offset: &offset, leaf, done: HashMap::default() };
            scan.node(builder, level, block, mask.map(Tree::root))
        })
    }
}

/// The pieces of a shape, with the most live cells first: those are the least likely to be found.
fn pieces(alive: &Cells, fixed: &Cells, quota: &Quota) -> Result<Vec<Piece>> {
    let Some(bounds) = fixed.bounds() else { return Ok(Vec::new()) };
    // Cut from the corner of its box, a small shape is a single piece.
    let (alive, fixed) = (alive.framed_from(&bounds, quota)?, fixed.framed_from(&bounds, quota)?);
    let count = usize::try_from(fixed.tree().occupied_squares(LEAF_LEVEL)).unwrap_or(usize::MAX);
    // A piece's two coordinates have digits on the heap, and the list may be half empty.
    let piece_bytes = 2 * size_of::<Piece>() + fixed.tree().level() as usize / 4;
    quota.check(count.saturating_mul(piece_bytes))?;
    let piece = |(x, y, fixed): (Int, Int, &Leaf)| {
        let alive = *alive.leaf_at(&x, &y);
        Piece { x, y, alive, fixed: *fixed }
    };
    let mut pieces: Vec<_> = fixed.leaves().map(piece).collect();
    sort_by_key(&mut pieces, |piece| Reverse(leaf_cells(&piece.alive).count()));
    Ok(pieces)
}

/// The positions that pass all the tests. A test (x, y, inversion) looks at the cell that far from
/// the position, which must be alive if `inversion` is 0 and dead if it is all ones.
fn passing(block: &Block, tests: &[(usize, usize, u32)]) -> Leaf {
    let mut passed = [u32::from(u16::MAX); LEAF_SIDE];
    for &(x, y, inversion) in tests {
        for (passed, row) in passed.iter_mut().zip(&block[y..y + LEAF_SIDE]) {
            *passed &= (row ^ inversion) >> x;
        }
        if passed.iter().fold(0, |any, row| any | row) == 0 {
            break;
        }
    }
    passed.map(|row| row as u16)
}

/// The union of the block moved by each of `cells`, seen in the square that starts at its column
/// and row [`LAST`]. Nothing outside the block can reach that square.
fn spread(block: &Block, cells: &[(usize, usize)]) -> Leaf {
    let mut union = [0; LEAF_SIDE];
    for &(x, y) in cells {
        for (union, row) in union.iter_mut().zip(&block[LAST - y..][..LEAF_SIDE]) {
            *union |= row >> (LAST - x);
        }
    }
    union.map(|row| row as u16)
}

/// One scan in progress.
struct Scan<'a> {
    source: &'a Tree,
    mask: Option<&'a Tree>,
    /// Of the result within the source: a whole number of leaves.
    offset: &'a Offset,
    leaf: &'a LeafScan<'a>,
    done: HashMap<(u32, Quad, Option<NodeId>), NodeId, FxBuildHasher>,
}

impl Scan<'_> {
    /// The result for a `block` of the source's nodes of `level`, under this node of the mask.
    fn node(
        &mut self,
        builder: &mut TreeBuilder,
        level: u32,
        block: Quad,
        mask: Option<NodeId>,
    ) -> NodeId {
        if mask.map_or(block == [EMPTY; 4], |mask| mask == EMPTY) {
            return EMPTY;
        }
        if level == LEAF_LEVEL {
            let rows = rows_of(block.map(|leaf| &self.source.leaves()[leaf as usize]));
            let mask = self.mask.zip(mask).map(|(tree, mask)| &tree.leaves()[mask as usize]);
            let mask = mask.unwrap_or(&[u16::MAX; LEAF_SIDE]);
            let leaf = (self.leaf)(&rows, mask);
            return builder.leaf(std::array::from_fn(|y| leaf[y] & mask[y]));
        }
        if let Some(&known) = self.done.get(&(level, block, mask)) {
            return known;
        }
        if builder.must_stop(self.done.allocation_size()) {
            return EMPTY;
        }
        let masks = self.mask.zip(mask).map(|(tree, mask)| tree.children(level, mask));
        let blocks = self.offset.blocks_below(self.source, level, block);
        let children = std::array::from_fn(|at| {
            self.node(builder, level - 1, blocks[at], masks.map(|masks| masks[at]))
        });
        let node = builder.join(level, children);
        self.done.insert((level, block, mask), node);
        node
    }
}
