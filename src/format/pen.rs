//! Draws cells from left to right and row by row, as most formats list them.
//!
//! It gathers a word of 64 cells before it paints, and counts in machine integers until a run is
//! too long for them.

use crate::int::Int;
use crate::pattern::{Canvas, Cells, Operation};

/// The longest run or jump that is given as a machine integer.
pub(super) const LONGEST_STEP: u64 = 1 << 50;
/// Beyond this the pen asks the canvas for smaller coordinates.
const FARTHEST: i64 = 1 << 61;
/// A longer run of live cells is left to the canvas, which shares its nodes.
const LONGEST_DRAWN_RUN: u64 = 1024;
/// A heavier canvas is folded into a tree, which is tiny if the pattern is as regular as those
/// that a few compressed bytes can describe.
const HEAVIEST_CANVAS: usize = 1 << 18;
/// While the trees are that tiny, uniting them costs nothing, so the canvas is kept within the cache.
const HEAVIEST_REGULAR_CANVAS: usize = 1 << 13;
const MOST_REGULAR_NODES: usize = 256;

#[derive(Default)]
pub(super) struct Pen {
    /// The cells drawn from `x` onward, and how many they are: always fewer than 64.
    pub(super) word: u64,
    pub(super) filled: u64,
    /// On the canvas. `x` is a multiple of 64.
    x: i64,
    y: i64,
    /// What to add to a place on the canvas for the true one, unless that is nothing.
    offset: Option<(Int, Int)>,
    /// The true column at which rows start.
    margin: Int,
    canvas: Canvas,
    /// Earlier canvases, each with how many were united in it.
    folded: Vec<(Cells, u32)>,
    /// Whether the last canvas made a tiny tree.
    is_regular: bool,
}

impl Pen {
    /// Draws up to [`LONGEST_STEP`] cells.
    #[inline]
    pub(super) fn run(&mut self, alive: bool, mut length: u64) {
        if alive && length > LONGEST_DRAWN_RUN {
            return self.long_run(alive, &length.into());
        }
        let ones = if alive { u64::MAX } else { 0 };
        while self.filled + length >= 64 {
            self.word |= ones << self.filled;
            self.paint();
            length -= 64 - self.filled;
            let blank_words = if alive { 0 } else { length / 64 };
            length -= 64 * blank_words;
            (self.x, self.filled) = (self.x + 64 * (1 + blank_words as i64), 0);
            self.stay_in_reach();
        }
        self.word |= (ones & ((1 << length) - 1)) << self.filled;
        self.filled += length;
    }

    pub(super) fn long_run(&mut self, alive: bool, length: &Int) {
        self.paint();
        let (x, y) = self.position();
        if alive {
            self.canvas.paint_run(&x, &y, length);
        }
        self.jump(&(x + length), &y);
    }

    /// Moves down by up to [`LONGEST_STEP`] rows, and back to the margin.
    pub(super) fn down(&mut self, rows: u64) {
        if self.offset.is_some() || !self.margin.is_zero() {
            return self.far_down(&rows.into());
        }
        self.paint();
        (self.x, self.y, self.filled) = (0, self.y + rows as i64, 0);
        self.stay_in_reach();
    }

    pub(super) fn far_down(&mut self, rows: &Int) {
        self.paint();
        self.jump(&self.margin.clone(), &(self.position().1 + rows));
    }

    /// Moves to (`x`, `y`), and makes that column the margin.
    pub(super) fn start_at(&mut self, x: Int, y: &Int) {
        self.paint();
        self.jump(&x, y);
        self.margin = x;
    }

    pub(super) fn finish(mut self) -> Cells {
        self.paint();
        let earlier = self.folded.into_iter().rev();
        earlier.fold(self.canvas.finish(), |all, (cells, _)| cells.combined(Operation::Union, &all))
    }

    #[inline]
    fn paint(&mut self) {
        self.canvas.paint(self.x, self.y, std::mem::take(&mut self.word));
    }

    #[inline]
    fn stay_in_reach(&mut self) {
        if self.x.max(self.y) > FARTHEST || self.is_heavy() {
            let (x, y) = self.position();
            self.jump(&x, &y);
        }
    }

    #[inline]
    fn is_heavy(&self) -> bool {
        self.canvas.weight()
            > if self.is_regular { HEAVIEST_REGULAR_CANVAS } else { HEAVIEST_CANVAS }
    }

    fn position(&self) -> (Int, Int) {
        let (x, y) = (self.x + self.filled as i64, self.y);
        self.offset.as_ref().map_or_else(|| (x.into(), y.into()), |(dx, dy)| (dx + x, dy + y))
    }

    /// Moves to a true position. The word must have been painted.
    fn jump(&mut self, x: &Int, y: &Int) {
        if self.is_heavy() {
            self.fold_canvas();
        }
        let near = |at: &Int| at.to_i64().filter(|at| (-FARTHEST..=FARTHEST).contains(at));
        let (column, row) = if let Some(near) = near(x).zip(near(y)) {
            self.canvas.focus(&Int::ZERO, &Int::ZERO);
            self.offset = None;
            near
        } else {
            let (column, row) = self.canvas.focus(x, y);
            self.offset = Some((x - column, y - row));
            (column, row)
        };
        (self.x, self.y, self.filled) = (column & !63, row, (column & 63) as u64);
    }

    /// Unites only trees of equal standing, so that no cell is copied more than a few times.
    fn fold_canvas(&mut self) {
        let (mut cells, mut count) = (std::mem::take(&mut self.canvas).finish(), 1);
        self.is_regular = cells.tree().node_count() <= MOST_REGULAR_NODES;
        while let Some((earlier, _)) = self.folded.pop_if(|(_, united)| *united == count) {
            (cells, count) = (earlier.combined(Operation::Union, &cells), 2 * count);
        }
        self.folded.push((cells, count));
    }
}
