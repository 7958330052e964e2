//! Rules and boards.
//!
//! | To learn | See |
//! | --- | --- |
//! | What a rule says of itself: its states, range, symmetries and next state | `family` |
//! | What a rule of longer range has in place of a table of 3x3 blocks | `range` |
//! | How rules are spelt | `notation/`, and `board_suffix` |
//! | How a name leads to one of Golly's rule files, and what is in those | `reader`, `table/` |
//!
//! A new family is a file like `history`, its cases in `family`, and its spelling in `notation/`.

mod block;
mod board;
mod board_suffix;
mod family;
mod history;
mod isotropic;
mod lattice;
mod neighbourhood;
mod notation;
mod range;
mod reader;
mod table;
#[cfg(test)]
mod tests;
mod transitions;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use block::FULL_BLOCK;
pub(crate) use block::{Block, CENTRE, block_bit};
pub use board::Board;
pub(crate) use board::{Axis, Topology};
pub(crate) use family::Family;
pub(crate) use history::{BOUNDARY, unmarked};
pub(crate) use lattice::*;
use neighbourhood::Neighbourhood;
pub(crate) use notation::{States, starts_with_range};
pub(crate) use range::{Counts, RangeRule, Weights};
pub use reader::RuleReader;
use table::Colours;
pub(crate) use table::RuleFile;
pub(crate) use transitions::Transitions;

use crate::error::{Error, Result};

/// A rule, with the board that it runs on.
///
/// It parses from B/S notation in any spelling (with Hensel letters, `V` or `H`), from MAP and
/// Wolfram notation, from the notations of Generations and of Larger than Life rules, and from common
/// names, each with an optional board such as `:T64,64`. [`RuleReader`] also reads rule tables and
/// History rules. A rule prints in canonical form, and two rules are equal when they print the same
/// and, if they are tables, list the same transitions.
///
/// ```
/// use sparselife::{Board, Rule};
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// let rule: Rule = "HighLife:t64".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T64,64");
/// assert_eq!(rule.board(), Board::torus(64, 64)?);
/// assert_eq!("Star Wars".parse::<Rule>()?.state_count(), 4);
/// assert_eq!("5,34,45,34,58".parse::<Rule>()?.to_string(), "R5,C0,M1,S34..58,B34..45,NM");
/// # Ok::<(), sparselife::Error>(())
/// ```
///
/// Under a rule with B0, empty space comes alive. A pattern then holds the cells that differ from
/// the background, as in Golly.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    family: Family,
    /// As the rule is written, B0 and all. With more states, what the family makes use of. Empty
    /// beyond range 1.
    transitions: Transitions,
    steps: [Transitions; 2],
    notation: Notation,
    board: Board,
    colours: Colours,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Notation {
    BirthSurvival(Neighbourhood),
    Map(Neighbourhood),
    Wolfram(u8),
    /// At range 1 it is only a spelling. Beyond that it is the rule: see [`Rule::long_range`].
    Range(Arc<RangeRule>),
}

impl Rule {
    fn new(transitions: Transitions, notation: Notation) -> Self {
        // Stored cells are those that differ from the background, before a step and after it.
        let step = |alive_before: bool, alive_after: bool| {
            let background = if alive_before { FULL_BLOCK } else { 0 };
            Transitions::from_fn(|block| transitions.next(block ^ background) != alive_after)
        };
        let steps = match (transitions.next(0), transitions.next(FULL_BLOCK)) {
            (false, _) => [transitions; 2],
            (true, true) => [step(true, true); 2],
            (true, false) => [step(false, true), step(true, false)],
        };
        let (board, colours) = (Board::INFINITE, Colours::default());
        Self { family: Family::TwoState, transitions, steps, notation, board, colours }
    }

    /// Conway's Life, B3/S23, on the infinite board.
    pub fn life() -> Self {
        let transitions = Transitions::from_counts(0b1000, 0b1100);
        Self::new(transitions, Notation::BirthSurvival(Neighbourhood::Moore))
    }

    /// The board that the rule runs on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The same rule on another board. If a rule of longer range cannot run on that, the error comes
    /// when it is given to a pattern.
    #[must_use]
    pub fn with_board(mut self, board: Board) -> Self {
        self.board = board;
        self
    }

    /// An error if the rule cannot run on its board.
    pub(crate) fn require_board(&self) -> Result<()> {
        match &self.notation {
            Notation::Range(rule) => rule.require_board(self.board),
            _ => Ok(()),
        }
    }

    /// The red, green and blue that a `.rule` file gives to a state, if one does.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        self.colours.of(state)
    }

    /// Two cells that are further apart than this, along either axis, have no neighbour in common.
    pub(crate) fn reach(&self) -> i64 {
        2 * self.range()
    }

    /// What engines apply to the stored cells of an even and of an odd generation. B0 is already
    /// folded in, so neither gives birth in empty space. If the rule [has states](Self::has_states),
    /// this is only a part of it. A rule of [longer range](Self::long_range) has none.
    pub(crate) fn steps(&self) -> &[Transitions; 2] {
        debug_assert_eq!(self.range(), 1, "{self} has no table of 3x3 blocks");
        &self.steps
    }

    /// The rule as it is written, for true states and not stored ones: it may have B0.
    pub(crate) fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    /// Whether the background flashes (B0 without Smax), so that the parity of a generation matters.
    pub(crate) fn alternates(&self) -> bool {
        self.transitions.next(0) && !self.transitions.next(FULL_BLOCK)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// A History, Super or Investigator rule gives the two-state rule underneath it.
    fn from_str(text: &str) -> Result<Self> {
        notation::on_board(text, notation::without_files).map(|(rule, _)| rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = notation::name(self);
        if self.board != Board::INFINITE {
            text = format!("{text}:{}", self.board);
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
