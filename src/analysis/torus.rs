//! Shapes on a torus, where an object may lie across the seam and a ship comes round again.

use super::subject::Subject;
use crate::error::Result;
use crate::objects::{Cell, Point, corners, moved, seen_from, shift_round};
use crate::rule::{Board, Lattice, Topology};
use crate::ships::Motion;

/// The most cells, over all equally good cuts, that are compared. Only an agar has more.
const MOST_COMPARED: usize = 1 << 16;

/// The sorted cells in one piece: a torus is cut open at the pattern's widest gaps. Of equal gaps
/// those are taken that give the least shape.
pub(super) fn unwrapped(points: &[Cell], board: Board) -> Vec<Cell> {
    if board.topology() != Topology::Torus || points.is_empty() {
        return points.to_vec();
    }
    let (width, height) = (board.width().map(i64::from), board.height().map(i64::from));
    let columns = widest_gaps(points.iter().map(|cell| cell.at.0).collect(), width);
    let rows = widest_gaps(points.iter().map(|cell| cell.at.1).collect(), height);
    let cut_open = |(column, row): Point| {
        let before =
            |at: i64, cut: i64, size: Option<i64>| at - size.filter(|_| at > cut).unwrap_or(0);
        let moved = points.iter().map(|cell| {
            cell.put((before(cell.at.0, column, width), before(cell.at.1, row, height)))
        });
        let mut piece: Vec<_> = moved.collect();
        piece.sort_unstable();
        piece
    };
    let corner = |piece: &[Cell]| corners(piece).unwrap_or_default()[0];
    let shape = |piece: &Vec<Cell>| Vec::from_iter(seen_from(piece, corner(piece)));
    let count = columns.len() * rows.len();
    let tried = if count.saturating_mul(points.len()) > MOST_COMPARED { 1 } else { count };
    let cuts = columns.iter().flat_map(|&column| rows.iter().map(move |&row| (column, row)));
    cuts.take(tried).map(cut_open).min_by_key(shape).unwrap_or_default()
}

/// The shortest way across a torus that turns one list of cells into the other.
pub(super) fn travel(from: &[Cell], to: &[Cell], board: Board) -> Option<Point> {
    shift_round(Lattice::of(board).filter(|_| board.topology() == Topology::Torus)?, from, to)
}

/// Whether the subject, which comes back as `motion` says, really moves so. On a torus it may not:
/// two blinkers in opposite phases, half way round from each other, change places without moving.
pub(super) fn is_real(subject: &Subject, motion: Motion) -> Result<bool> {
    let lattice = Lattice::of(subject.board()).filter(|_| !motion.is_stationary());
    let is_possible = !motion.is_faster_than_light(subject.rule());
    let cells = lattice.filter(|_| is_possible).and_then(|_| subject.list(&subject.start));
    let Some((lattice, cells)) = lattice.zip(cells) else { return Ok(is_possible) };
    let images = cells.iter().map(|cell| lattice.centred(moved(cell.at, motion.shift)));
    Ok(subject.track(&cells, 0, motion.period)?.have_moved_to(images))
}

/// The occupied lines that a widest gap follows, from the last. An axis without end is cut after
/// all its lines.
fn widest_gaps(mut lines: Vec<i64>, size: Option<i64>) -> Vec<i64> {
    let Some(size) = size else { return vec![i64::MAX] };
    lines.sort_unstable();
    lines.dedup();
    lines.extend(lines.first().map(|first| first + size));
    let widest = lines.windows(2).map(|gap| gap[1] - gap[0]).max();
    lines.windows(2).rev().filter(|gap| Some(gap[1] - gap[0]) == widest).map(|gap| gap[0]).collect()
}
