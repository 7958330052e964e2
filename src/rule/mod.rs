//! Rules and boards: parse, print, look up.

mod board;
mod transitions;

pub use board::Board;
pub(crate) use board::Topology;
pub(crate) use transitions::{CENTRE, Transitions};

/// A two-state rule on the 3x3 neighbourhood, with the board that it runs on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    steps: [Transitions; 2],
    board: Board,
}

impl Rule {
    /// Conway's Life, B3/S23, on the infinite board.
    pub fn life() -> Self {
        Self { steps: [Transitions::from_counts(0b1000, 0b1100); 2], board: Board::INFINITE }
    }

    /// The board that the rule runs on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The same rule on another board.
    #[must_use]
    pub fn with_board(mut self, board: Board) -> Self {
        self.board = board;
        self
    }

    /// What engines apply to the stored cells of an even and of an odd generation. B0 is already
    /// folded in, so neither gives birth in empty space.
    pub(crate) fn steps(&self) -> &[Transitions; 2] {
        &self.steps
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}
