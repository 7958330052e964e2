//! Boards: the infinite plane, and the bounded ones with their ways of joining edges.

use std::ops::RangeInclusive;

/// Where a pattern lives. Bounded boards are centred on the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// Zero for an infinite axis.
    width: u32,
    height: u32,
    topology: Topology,
}

/// How the edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    #[default]
    Plane,
    /// A torus without a shift.
    Torus,
}

impl Board {
    /// The board without edges.
    pub const INFINITE: Self = Self { width: 0, height: 0, topology: Topology::Plane };

    /// The number of columns, unless there is no end to them.
    pub fn width(&self) -> Option<u32> {
        (self.width > 0).then_some(self.width)
    }

    /// The number of rows, unless there is no end to them.
    pub fn height(&self) -> Option<u32> {
        (self.height > 0).then_some(self.height)
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn columns(&self) -> Option<RangeInclusive<i64>> {
        self.width().map(centred)
    }

    pub(crate) fn rows(&self) -> Option<RangeInclusive<i64>> {
        self.height().map(centred)
    }

    /// The cell of the board that is seen at (`x`, `y`), which is at most one cell beyond an edge.
    /// `None` beyond a dead border.
    pub(crate) fn seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let fold = |at: i64, span: Option<RangeInclusive<i64>>| match span {
            Some(span) if !span.contains(&at) => (self.topology == Topology::Torus)
                .then(|| if at < *span.start() { *span.end() } else { *span.start() }),
            _ => Some(at),
        };
        fold(x, self.columns()).zip(fold(y, self.rows()))
    }
}

fn centred(size: u32) -> RangeInclusive<i64> {
    let first = -i64::from(size / 2);
    first..=first + i64::from(size) - 1
}
