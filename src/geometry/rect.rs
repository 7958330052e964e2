//! Rectangles of cells, at exact coordinates. x grows to the right and y downward.

use std::fmt;

use crate::int::Int;

/// A rectangle of cells: a bounding box, a crop or a bounded board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    x: Int,
    y: Int,
    width: Int,
    height: Int,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`). A negative size counts as zero.
    pub fn new(
        x: impl Into<Int>,
        y: impl Into<Int>,
        width: impl Into<Int>,
        height: impl Into<Int>,
    ) -> Self {
        let (width, height) = (not_negative(width.into()), not_negative(height.into()));
        Self { x: x.into(), y: y.into(), width, height }
    }

    /// The cells from (`left`, `top`) up to but not including (`right`, `bottom`).
    pub(crate) fn from_edges(left: &Int, top: &Int, right: &Int, bottom: &Int) -> Self {
        Self::new(left, top, right - left, bottom - top)
    }

    /// The leftmost column.
    pub fn x(&self) -> &Int {
        &self.x
    }

    /// The top row.
    pub fn y(&self) -> &Int {
        &self.y
    }

    /// The number of columns.
    pub fn width(&self) -> &Int {
        &self.width
    }

    /// The number of rows.
    pub fn height(&self) -> &Int {
        &self.height
    }

    /// The first column to the right of the rectangle.
    pub(crate) fn right(&self) -> Int {
        &self.x + &self.width
    }

    /// The first row below the rectangle.
    pub(crate) fn bottom(&self) -> Int {
        &self.y + &self.height
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// Whether the cell (`x`, `y`) is inside.
    pub fn contains(&self, x: impl Into<Int>, y: impl Into<Int>) -> bool {
        self.encloses(&Self::new(x, y, 1, 1))
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::from_edges(
            (&self.x).min(&other.x),
            (&self.y).min(&other.y),
            &self.right().max(other.right()),
            &self.bottom().max(other.bottom()),
        )
    }

    /// The cells in both, if there are any.
    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let shared = Self::from_edges(
            (&self.x).max(&other.x),
            (&self.y).max(&other.y),
            &self.right().min(other.right()),
            &self.bottom().min(other.bottom()),
        );
        (!shared.is_empty()).then_some(shared)
    }

    /// With `dx` more columns on either side, and `dy` more rows above and below.
    pub(crate) fn grown(&self, dx: &Int, dy: &Int) -> Self {
        Self::new(&self.x - dx, &self.y - dy, &self.width + dx * 2, &self.height + dy * 2)
    }

    pub(crate) fn translated(&self, dx: &Int, dy: &Int) -> Self {
        Self::new(&self.x + dx, &self.y + dy, &self.width, &self.height)
    }
}

/// The square of cells within `distance` of one.
pub(crate) fn around((x, y): (i64, i64), distance: i64) -> impl Iterator<Item = (i64, i64)> {
    let along = move |at: i64| at - distance..=at + distance;
    along(x).flat_map(move |x| along(y).map(move |y| (x, y)))
}

fn not_negative(size: Int) -> Int {
    if size.is_negative() { Int::ZERO } else { size }
}

/// Prints as `3x3 at (0, 0)`.
impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}
