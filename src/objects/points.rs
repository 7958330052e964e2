//! Cells as sorted lists of machine integers, the form in which single objects are studied.

use crate::int::Int;
use crate::pattern::{Cells, leaf_cells, leaf_states};
use crate::rule::{Board, Lattice, Point};

/// Generations and coordinates within a few times this leave room for their sums in an `i64`.
pub(crate) const FARTHEST: u64 = 1 << 56;

/// A place or a shift of any size.
pub(crate) type FarPoint = (Int, Int);

/// A place, and its state, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) at: Point,
    pub(crate) state: u8,
}

impl Cell {
    #[cfg(test)]
    pub(crate) fn alive(at: Point) -> Self {
        Self { at, state: 1 }
    }

    pub(crate) fn put(self, at: Point) -> Self {
        Self { at, ..self }
    }

    pub(crate) fn moved(self, shift: Point) -> Self {
        self.put(moved(self.at, shift))
    }
}

/// A group is known by the index of one of the first cells.
pub(crate) type Group = u32;

/// A [`Cell`] with its group, in no more room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member {
    pub(crate) at: Point,
    pub(crate) state: u8,
    pub(crate) group: Group,
}

impl Member {
    pub(crate) fn cell(&self) -> Cell {
        Cell { at: self.at, state: self.state }
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        match cells.iter().all(|cell| cell.state == 1) {
            true => places(&cells).collect(),
            false => cells.iter().map(|&Cell { at: (x, y), state }| (x, y, state)).collect(),
        }
    }
}

pub(crate) fn places(cells: &[Cell]) -> impl Iterator<Item = Point> + Clone {
    cells.iter().map(|cell| cell.at)
}

/// The cell from which the coordinates of `cells` are small: their corner along an endless axis,
/// and 0 along a bounded one, so that they stay on the board.
pub(crate) fn origin(cells: &Cells, board: Board) -> FarPoint {
    let along = |at: &Int, size: Option<u32>| size.map_or_else(|| at.clone(), |_| Int::ZERO);
    cells.bounds().map_or_else(Default::default, |bounds| {
        (along(bounds.x(), board.width()), along(bounds.y(), board.height()))
    })
}

/// Every cell in order, unless one is too far from (0, 0).
pub(crate) fn listed(cells: &Cells) -> Option<Vec<Cell>> {
    let near = |at: Int| at.to_i64().filter(|at| at.unsigned_abs() <= 4 * FARTHEST);
    let (mut list, aligned) = (Vec::new(), cells.has_states().then(|| cells.aligned()));
    for (x, y, leaf) in cells.leaves() {
        let states = aligned.as_ref().map(|aligned| aligned.states_in(&x, &y, leaf));
        let corner = (near(x)?, near(y)?);
        let cell = |x, y, state| Cell { at: moved((x, y), corner), state };
        match states {
            Some(states) => list.extend(leaf_states(states).map(|(x, y, state)| cell(x, y, state))),
            None => list.extend(leaf_cells(leaf).map(|(x, y)| cell(x, y, 1))),
        }
    }
    list.sort_unstable();
    Some(list)
}

pub(crate) fn moved((x, y): Point, (dx, dy): Point) -> Point {
    (x + dx, y + dy)
}

pub(crate) fn all_moved(cells: &[Cell], shift: Point) -> Vec<Cell> {
    cells.iter().map(|cell| cell.moved(shift)).collect()
}

/// The cells with `origin` moved to (0, 0).
pub(crate) fn seen_from(cells: &[Cell], origin: Point) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |cell| cell.put(between(origin, cell.at)))
}

/// The way from `from` to `to`.
pub(crate) fn between(from: Point, to: Point) -> Point {
    (to.0 - from.0, to.1 - from.1)
}

/// The [shift](Lattice::shift_between) round a torus that turns one list of cells into the other.
pub(crate) fn shift_round(lattice: Lattice, from: &[Cell], to: &[Cell]) -> Option<Point> {
    let [from, to] =
        [from, to].map(|cells| Vec::from_iter(cells.iter().map(|cell| (cell.at, cell.state))));
    lattice.shift_between(&from, &to)
}

/// The length of a way, counting a diagonal step as one.
pub(crate) fn length((dx, dy): Point) -> i64 {
    dx.abs().max(dy.abs())
}

/// The cells between a place and the nearest edge. It is negative beyond one.
pub(crate) fn distance_to_edge((x, y): Point, board: Board) -> i64 {
    let axes = [(x, board.columns()), (y, board.rows())].into_iter();
    let distances =
        axes.filter_map(|(at, span)| span.map(|span| (at - span.start()).min(span.end() - at)));
    distances.fold(i64::MAX, i64::min)
}

/// The top left and bottom right cells of the bounding box.
pub(crate) fn corners(cells: &[Cell]) -> Option<[Point; 2]> {
    places(cells).map(|point| [point; 2]).reduce(|[least, most], [(x, y), _]| {
        [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))]
    })
}

/// The sorted `cells` that are within `distance` of the box with these corners.
pub(crate) fn near_box(
    cells: &[Cell],
    [least, most]: [Point; 2],
    distance: i64,
) -> impl Iterator<Item = Cell> {
    let (top, bottom) = (least.1 - distance, most.1 + distance);
    let mut rest = &cells[cells.partition_point(|cell| cell.at < (least.0 - distance, top))..];
    std::iter::from_fn(move || {
        loop {
            let (x, y) = rest.first().filter(|cell| cell.at.0 <= most.0 + distance)?.at;
            if (top..=bottom).contains(&y) {
                return rest.split_off_first().copied();
            }
            rest = &rest[rest.partition_point(|cell| cell.at < (x + i64::from(y > bottom), top))..];
        }
    })
}

/// Whether one of the sorted `cells` is within `distance` of `place`.
pub(crate) fn is_near(cells: &[Cell], place: Point, distance: i64) -> bool {
    near_box(cells, [place; 2], distance).next().is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn nearness_is_a_square() {
        let is_near =
            |at| super::is_near(&[(-9, 0), at, (9, 0)].map(super::Cell::alive), (0, 0), 2);
        assert!([(2, 2), (-2, -2), (0, 1)].into_iter().all(is_near));
        assert!(![(3, 0), (-3, 2), (2, -3), (0, 3)].into_iter().any(is_near));
    }
}
