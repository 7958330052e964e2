//! What the edges of a bounded board mean for an edit or a search.

use crate::error::{Error, Result};
use crate::geometry::{Rect, around};
use crate::int::Int;
use crate::limits::MAX_DIGITS;
use crate::pattern::{Cells, Operation, Quota, board_along, board_size, ways_round};
use crate::rule::{Board, Topology};

/// An error unless cells with these `bounds` can be kept on `board`, and saved.
pub(super) fn require_on(board: Board, bounds: &Rect) -> Result<()> {
    let whole = board_along(board, bounds);
    if !whole.encloses(bounds) {
        return Err(Error::invalid(format!(
            "the result, {bounds}, would reach beyond the {} board, whose cells are {whole}: use a \
             larger board, or the infinite one",
            board_size(board)
        )));
    }
    let (last_x, last_y) = (bounds.right() - 1, bounds.bottom() - 1);
    let numbers = [bounds.x(), bounds.y(), &last_x, &last_y, bounds.width(), bounds.height()];
    let is_too_long = |number: &Int| {
        number.bits() > 64 && number.clone().max(-number) >= Int::from(10).pow(MAX_DIGITS as u32)
    };
    if numbers.into_iter().any(is_too_long) {
        return Err(Error::too_large(format!(
            "the result's position or size would have more than {MAX_DIGITS} digits, which is the \
             limit: use smaller numbers"
        )));
    }
    Ok(())
}

/// Whether `copies` of a box of this size fit side by side along each bounded axis.
pub(super) fn fits(board: Board, bounds: &Rect, copies: i64) -> bool {
    let along = |length: &Int, side: Option<u32>| {
        side.is_none_or(|side| length * copies <= i64::from(side))
    };
    along(bounds.width(), board.width()) && along(bounds.height(), board.height())
}

/// The cells moved by whole sides of a torus, until the corner of their box is on the board.
pub(super) fn brought_near(cells: &Cells, board: Board) -> Cells {
    let Some(bounds) = cells.bounds().filter(|_| board.topology() == Topology::Torus) else {
        return cells.clone();
    };
    let whole = board_along(board, &bounds);
    let back = |past_edge: Int, side: &Int| {
        past_edge.div_mod_floor(side).map_or(Int::ZERO, |(sides, _)| -(sides * side))
    };
    let dx = back(bounds.x() - whole.x(), whole.width());
    cells.translated(&dx, &back(bounds.y() - whole.y(), whole.height()))
}

/// On a torus, each cell brought round to its place on the board. Any other board changes nothing.
pub(super) fn wrapped(cells: &Cells, board: Board, quota: &Quota) -> Result<Cells> {
    cells.wrapped(board, &ways_round(board), quota)
}

/// Every shift (dx, dy) that puts `shape` on `board` with its cells alive, and the other cells of
/// `dead` dead, or else all that touch it. The box of `shape` starts at (0, 0), and `cells` have a
/// [margin](Cells::with_margin) that is as wide as both.
pub(super) fn places_of(
    shape: &Cells,
    dead: Option<&Cells>,
    cells: &Cells,
    board: Board,
    quota: &Quota,
) -> Result<Cells> {
    let Some(size) = shape.bounds().filter(|size| fits(board, size, 1)) else {
        return Ok(Cells::default());
    };
    let outline = shape.occupied();
    let mut fixed = match dead {
        Some(dead) => outline.try_combined(Operation::Union, dead, quota)?,
        None => outline.dilated(&around((0, 0), 1).collect(), quota)?,
    };
    // A shape that goes right round a torus touches its own cells, which need not be dead.
    if board.topology() == Topology::Torus {
        let mut own = outline.clone();
        for (_, (dx, dy)) in ways_round(board) {
            own = own.moved((-dx, -dy)).repeated(&3.into(), &dx.into(), &dy.into(), quota)?;
        }
        let copies = own.try_combined(Operation::Difference, &outline, quota)?;
        fixed = fixed.try_combined(Operation::Difference, &copies, quota)?;
    }
    let places = cells.occurrences(shape, &fixed, quota)?;
    let Some(bounds) = places.bounds() else { return Ok(places) };
    let whole = board_along(board, &bounds);
    let allowed = match board.topology() {
        Topology::Plane | Topology::Torus => whole,
        _ => {
            let (width, height) = (whole.width() - size.width(), whole.height() - size.height());
            Rect::new(whole.x(), whole.y(), width + 1, height + 1)
        }
    };
    places.try_cropped(&allowed, quota)
}
