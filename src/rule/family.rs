//! What a rule says of itself. Engines, analysis and pictures ask these questions, and each family
//! answers them here.

use std::sync::Arc;

use super::block::{Block, CENTRE, FULL_BLOCK, MIDDLE, bits_of, block_of};
use super::neighbourhood::Neighbourhood;
use super::table::{Colours, RuleFile, RuleTable};
use super::{Notation, RangeRule, Rule, Transitions, history};
use crate::error::Result;
use crate::geometry::Transform;
use crate::limits::Budget;

/// What the states mean. The first two may have any [range](Rule::range).
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    TwoState,
    /// State 1 is alive, and follows the two-state rule. A cell that does not survive passes through
    /// each later state in turn before it is dead. It holds the number of states, 3 or more.
    Generations(usize),
    /// See [`history`].
    History,
    /// A History rule that leaves no marks. It has only dead cells, live ones and boundaries.
    Unmarked,
    Table(Arc<RuleTable>),
}

impl Rule {
    /// How many states a cell can have, from 2 to 256. They are numbered from 0, the empty cell.
    pub fn state_count(&self) -> usize {
        match &self.family {
            Family::TwoState => 2,
            Family::Generations(states) => *states,
            Family::History | Family::Unmarked => history::STATE_COUNT,
            Family::Table(table) => table.state_count,
        }
    }

    /// Whether there are more than two states. [`Self::steps`] is then not the whole rule.
    pub(crate) fn has_states(&self) -> bool {
        self.state_count() > 2
    }

    /// How far a cell sees along each axis. That is also the speed of light: nothing spreads by more
    /// cells in a generation.
    pub(crate) fn range(&self) -> i64 {
        self.long_range().map_or(1, RangeRule::range)
    }

    /// The whole rule, if a cell sees beyond its 3x3 block. Nothing that speaks of blocks then applies.
    pub(crate) fn long_range(&self) -> Option<&RangeRule> {
        match &self.notation {
            Notation::Range(rule) if rule.range() > 1 => Some(rule),
            _ => None,
        }
    }

    /// The rotations and reflections under which patterns behave the same, the identity first.
    /// The board plays no part.
    pub(crate) fn symmetries(&self) -> Vec<Transform> {
        let next = |block| self.transitions.next(block);
        let holds = |symmetry: &Transform| match (self.long_range(), &self.family) {
            (Some(rule), _) => rule.weights.have_symmetry(*symmetry),
            (_, Family::Table(table)) if self.has_states() => table.symmetries.contains(symmetry),
            (_, Family::History | Family::Unmarked)
                if symmetry.of_block(self.inputs()) != self.inputs() =>
            {
                false
            }
            _ => (0..=FULL_BLOCK).all(|block| next(block) == next(symmetry.of_block(block))),
        };
        Transform::ALL.into_iter().filter(holds).collect()
    }

    /// Whether it is Life, in any notation and on any board.
    pub(crate) fn runs_as_life(&self) -> bool {
        (self.state_count(), self.range()) == (2, 1) && self.steps() == Self::life().steps()
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// The History rule over this two-state one, which is one that a History name has given.
    pub(crate) fn with_marks(self) -> Self {
        Self { family: Family::History, ..self }
    }

    /// The rule that the live cells of a History rule follow, with or without boundaries among them.
    /// Any other rule is its own.
    pub(crate) fn without_marks(&self, has_boundaries: bool) -> Self {
        let family = match &self.family {
            Family::History if has_boundaries => Family::Unmarked,
            Family::History => Family::TwoState,
            other => other.clone(),
        };
        Self { family, ..self.clone() }
    }

    /// Whether a cell in this state is the board's and not the pattern's, and so belongs to no object.
    pub(crate) fn is_boundary(&self, state: u8) -> bool {
        self.family == Family::Unmarked && state == history::BOUNDARY
    }

    pub(super) fn of_table(file: &RuleFile, is_standard: bool, budget: &Budget) -> Result<Self> {
        let table =
            RuleTable::read(file, is_standard, budget).map_err(|error| file.blame(error))?;
        // If there are only two states, this is the whole rule, and every engine can run it.
        let transitions = Transitions::from_fn(|bits| table.next_state(&block_of(bits)) != 0);
        let rule = Self::new(transitions, Notation::Map(Neighbourhood::Moore));
        let colours = Colours::read(file, table.state_count);
        Ok(Self { family: Family::Table(Arc::new(table)), colours, ..rule })
    }

    pub(super) fn as_table(&self) -> Option<&RuleTable> {
        if let Family::Table(table) = &self.family { Some(table) } else { None }
    }

    /// The text of the `.rule` file, if the rule came from one.
    pub fn table(&self) -> Option<&str> {
        self.as_table().map(|table| table.text.as_str())
    }

    /// The text of a table that its name alone may not find, and that a pattern's file must hold.
    pub(crate) fn table_to_save(&self) -> Option<&str> {
        self.as_table().filter(|table| !table.is_standard).map(|table| table.text.as_str())
    }

    /// Of the slips that were forgiven in the rule's table.
    pub(crate) fn warnings(&self) -> &[String] {
        self.as_table().map_or(&[], |table| &table.warnings)
    }

    /// The next state of the middle cell, under a rule that [has states](Self::has_states). An empty
    /// block stays empty. Every state in `block` is one of the rule's.
    pub(crate) fn next_state(&self, block: &Block) -> u8 {
        let lives = || self.steps[0].next(bits_of(block, |state| state == 1));
        match &self.family {
            Family::TwoState => lives().into(),
            Family::Generations(states) => match block[MIDDLE] {
                0 | 1 if lives() => 1,
                0 => 0,
                state => ((usize::from(state) + 1) % states) as u8,
            },
            Family::History => history::next_state(block, &self.steps[0], self.inputs()),
            Family::Unmarked => {
                history::unmarked(history::next_state(block, &self.steps[0], self.inputs()))
            }
            Family::Table(table) => table.next_state(block),
        }
    }

    /// The cells of a block that the next state can depend on, as bits of a block's index.
    pub(crate) fn inputs(&self) -> usize {
        let neighbours = match (&self.family, &self.notation) {
            (Family::Table(table), _) => table.places.iter().map(|place| 1 << (8 - place)).sum(),
            (_, Notation::BirthSurvival(cells) | Notation::Map(cells)) => cells.mask(),
            (_, Notation::Wolfram(_) | Notation::Range(_)) => FULL_BLOCK,
        };
        neighbours | CENTRE
    }
}
