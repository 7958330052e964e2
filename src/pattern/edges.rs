//! What is seen of a pattern beyond the joined edges of its board.

use rustc_hash::FxHashSet;

use super::builder::Operation;
use super::cells::Cells;
use super::placement::board_along;
use super::quota::Quota;
use crate::error::Result;
use crate::geometry::{Rect, around};
use crate::int::Int;
use crate::rule::{Axis, Board, Point, Topology};

/// The ways round a torus or a tube. Other boards have none.
pub(crate) fn ways_round(board: Board) -> Vec<(Axis, Point)> {
    let across = board.width().map(|width| (Axis::X, (width.into(), 0)));
    let down = board.height().map(|height| (Axis::Y, (0, height.into())));
    across.into_iter().chain(down).filter(|_| board.topology() == Topology::Torus).collect()
}

impl Cells {
    /// The cells, and what is seen of them beyond the joined edges: on a torus for `margin` cells, up to
    /// once round, and across a twisted or shifted edge for one cell.
    pub(crate) fn with_margin(&self, board: Board, margin: &Int, quota: &Quota) -> Result<Self> {
        if !matches!(board.topology(), Topology::Plane | Topology::Torus) {
            let ring = seen_beyond_edges(self, board, quota)?;
            return self.try_combined(Operation::Union, &ring, quota);
        }
        let Some(bounds) = self.bounds() else { return Ok(Self::default()) };
        let seen = board_along(board, &bounds).grown(margin, margin);
        ways_round(board).into_iter().try_fold(self.clone(), |cells, (_, (dx, dy))| {
            let copy = |way: i64| cells.moved((dx * way, dy * way)).try_cropped(&seen, quota);
            Self::union_of(&mut [0, -1, 1].into_iter().map(copy), quota)
        })
    }
}

/// The live cells in the ring just outside a finite board.
fn seen_beyond_edges(cells: &Cells, board: Board, quota: &Quota) -> Result<Cells> {
    /// In the set, and then in the tree.
    const BYTES_PER_CELL: usize = 64;
    let whole = board_along(board, &Rect::new(0, 0, 0, 0));
    let inner = whole.grown(&Int::from(-1), &Int::from(-1));
    let outside_of = |cell| around(cell, 1).filter(|&(x, y)| !whole.contains(x, y));
    let mut ring = FxHashSet::default();
    for cell in cells.erased(&inner, quota)?.iter().filter_map(|(x, y)| x.to_i64().zip(y.to_i64()))
    {
        quota.check(ring.len() * BYTES_PER_CELL)?;
        // Seeing is mutual, so this cell is seen only by those that it sees.
        let seers = outside_of(cell).filter_map(|(x, y)| board.seen_at(x, y));
        ring.extend(seers.flat_map(outside_of).filter(|&(x, y)| board.seen_at(x, y) == Some(cell)));
    }
    Ok(ring.into_iter().collect())
}
