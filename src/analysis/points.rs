//! Cells as sorted lists of machine integers, the form in which single objects are studied.

use crate::int::Int;
use crate::pattern::{Cells, leaf_cells};

/// Generations and coordinates within a few times this leave room for their sums in an `i64`.
pub(super) const FARTHEST: u64 = 1 << 56;

/// A cell as (x, y), or the way from one cell to another.
pub(super) type Point = (i64, i64);

/// Every cell in order, unless one is too far from the origin.
pub(super) fn listed(cells: &Cells) -> Option<Vec<Point>> {
    let near = |at: Int| at.to_i64().filter(|at| at.unsigned_abs() <= 4 * FARTHEST);
    let mut points = Vec::new();
    for (x, y, leaf) in cells.leaves() {
        let corner = (near(x)?, near(y)?);
        points.extend(leaf_cells(leaf).map(|cell| moved(cell, corner)));
    }
    points.sort_unstable();
    Some(points)
}

pub(super) fn moved((x, y): Point, (dx, dy): Point) -> Point {
    (x + dx, y + dy)
}

/// A cell and its eight neighbours.
pub(super) fn block_around(centre: Point) -> impl Iterator<Item = Point> {
    (0..9).map(move |at| moved(centre, (at % 3 - 1, at / 3 - 1)))
}

/// The way from `from` to `to`.
pub(super) fn between(from: Point, to: Point) -> Point {
    (to.0 - from.0, to.1 - from.1)
}

/// How far one sorted list must move to become the other, if they have the same shape.
pub(super) fn displacement(from: &[Point], to: &[Point]) -> Option<Point> {
    let shift = between(*from.first()?, *to.first()?);
    let same = from.len() == to.len() && from.iter().zip(to).all(|(&a, &b)| moved(a, shift) == b);
    same.then_some(shift)
}

/// The top left and bottom right cells of the bounding box.
pub(super) fn corners(points: &[Point]) -> Option<[Point; 2]> {
    points.iter().map(|&point| [point; 2]).reduce(|[least, most], [(x, y), _]| {
        [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))]
    })
}
