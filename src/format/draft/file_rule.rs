//! The rule of a file that is being read, and what it makes of the states of the cells.
//!
//! A rule's table may follow the cells, and one cell in state 6 decides how a History file runs. So
//! a parser keeps every state that may count, and the rule is settled at the end of the file.

use super::options::ReadOptions;
use crate::error::{Error, MARKS_ADVICE, Result, quoted};
use crate::format::text::{Location, READING};
use crate::pattern::{Cells, Operation, Pattern, Quota};
use crate::rule::{BOUNDARY, Family, Rule, RuleReader, States};

const LAST_SUPER_STATE: u32 = 25;

#[derive(Default)]
pub(crate) struct FileRule {
    /// In a place that is meant for a rule. Not parsed at once, since a later line may overrule it.
    pub(super) named: Option<(String, Location)>,
    /// What [`Self::states`] has answered.
    pub(super) states: Option<States>,
}

impl FileRule {
    /// Whether a table further down could give the rule more states.
    pub(crate) fn may_name_table(&self) -> bool {
        self.named.iter().any(|(name, _)| RuleReader::may_name_table(name))
    }

    /// The states that the cells may have, as far as can be told before the end of the file.
    pub(crate) fn states(&mut self, options: &ReadOptions) -> Result<States> {
        if let Some(states) = self.states {
            return Ok(states);
        }
        let own = match self.own(options) {
            Ok((_, states)) => states,
            Err(_) if self.may_name_table() || options.rule.is_some() => States::All,
            Err(error) => return Err(error),
        };
        let given = options.given_rule().map(|given| given.map(|(_, states)| states));
        Ok(*self.states.insert(match given {
            _ if own == States::Two && self.named.is_some() => own,
            Ok(Some(States::All)) | Err(_) => States::All,
            Ok(Some(States::History)) if own == States::Two => States::History,
            _ => own,
        }))
    }

    fn own(&self, options: &ReadOptions) -> Result<(Rule, States)> {
        let Some((name, location)) = &self.named else {
            let rule = options.default_rule.clone().unwrap_or_default();
            return Ok((rule.clone(), States::of(&rule)));
        };
        options.rules.parse_in_file(name, &options.budget()).map_err(|error| location.blame(error))
    }

    /// Gives `pattern` the file's rule, and its cells the states in which they are to run. Returns
    /// the rule that was given in place of the file's.
    pub(crate) fn settle(
        &self,
        pattern: &mut Pattern,
        options: &ReadOptions,
    ) -> Result<Option<Rule>> {
        let given = options.given_rule()?;
        let (own, own_states) = match (self.own(options), &self.named) {
            // Of a rule that is unknown here and not needed, the board still counts.
            (Err(_), Some((name, location))) if given.is_some() => {
                let board = name.split_once(':').map_or("", |(_, board)| board);
                let on_board = format!("B3/S23:{board}").parse();
                (on_board.map_err(|error| location.blame(error))?, States::All)
            }
            (own, _) => own?,
        };
        let has_given_marks = self.states == Some(States::History) && pattern.cells.has_states();
        let is_history =
            own_states == States::History || *own.family() == Family::History || has_given_marks;
        let (mut rule, states) = given.clone().unwrap_or_else(|| (own.clone(), own_states));
        if !rule.has_states() && (is_history || own_states == States::Super) {
            let warning = format!(
                "the file has more than two states: its odd states were read as alive and its \
                 even ones as dead, under {rule}"
            );
            if pattern.cells.highest_state() < BOUNDARY {
                pattern.cells = odd_states(&pattern.cells, options)?;
                pattern.warnings.push(match states {
                    States::History => format!("{warning}: {MARKS_ADVICE}"),
                    States::Super => format!("{warning}: a Super rule's marks are out of scope"),
                    _ => warning,
                });
            } else if states == States::History {
                rule = rule.with_marks();
            }
        }
        pattern.rule = if given.is_some() { own } else { rule.clone() };
        Ok(given.map(|_| rule))
    }
}

fn odd_states(cells: &Cells, options: &ReadOptions) -> Result<Cells> {
    let Some(even) = cells.planes().first() else { return Ok(cells.clone()) };
    let quota = Quota::new(options.budget(), READING);
    cells.occupied().try_combined(Operation::Difference, even, &quota)
}

/// The state in which to keep a cell that a file gives this `state`. `spelling` is the text to blame.
pub(crate) fn kept_state(state: u32, states: States, spelling: &str) -> Result<u8> {
    let out_of_scope = |why: &str| {
        Err(Error::unsupported(format!("{} is state {state}, {why}", quoted(spelling))))
    };
    match (states, u8::try_from(state)) {
        (_, Ok(state @ (0 | 1))) | (States::History, Ok(state @ ..=BOUNDARY)) => Ok(state),
        (States::All, Ok(state)) => Ok(state),
        (States::Super, Ok(BOUNDARY)) => out_of_scope(
            "which kills its neighbours, and a Super rule's marks are out of scope: remove it, or \
             use a History rule",
        ),
        (States::Super, _) if state <= LAST_SUPER_STATE => Ok((state % 2) as u8),
        (States::Investigator, _) => out_of_scope(
            "and an Investigator rule's marks are out of scope: run this pattern in Golly",
        ),
        _ => Err(Error::invalid(format!(
            "{} is state {state}, which the file's rule does not have: correct the cell or the rule",
            quoted(spelling)
        ))),
    }
}
