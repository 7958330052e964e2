//! What a parser has learnt about a pattern apart from its cells, and how that becomes a pattern.

use super::text::{Place, Text};
use crate::error::{Error, Result, printable, quoted};
use crate::int::Int;
use crate::limits::MAX_COMMENT_BYTES;
use crate::pattern::{Cells, Pattern, first_cell_on};
use crate::rule::{Rule, States};

#[derive(Default)]
pub(super) struct Draft {
    /// Where the first cell goes, if the file says.
    pub(super) position: Option<(Int, Int)>,
    /// The width and height in an RLE header. They matter only on a bounded board.
    pub(super) stated_size: (Int, Int),
    /// The caller has a rule, so the file may name one that we do not know.
    rule_is_given: bool,
    /// Not yet parsed, since a later line may overrule it.
    named_rule: Option<(String, Place)>,
    /// `None` under a rule that we do not know.
    states: Option<States>,
    comment_bytes: usize,
    pattern: Pattern,
}

impl Draft {
    pub(super) fn new(rule_is_given: bool) -> Self {
        Self { rule_is_given, states: Some(States::Two), ..Self::default() }
    }

    /// Notes a rule, which is a slice of `text`, in place of any earlier one.
    pub(super) fn name_rule(&mut self, rule: &str, text: &Text) {
        self.named_rule = Some((rule.to_owned(), text.place_of(rule)));
    }

    pub(super) fn set_rule(&mut self, rule: Rule) {
        (self.pattern.rule, self.named_rule, self.states) = (rule, None, Some(States::Two));
    }

    /// Parses the rule that was named last, and tells which states its cells may have.
    pub(super) fn settle_rule(&mut self) -> Result<Option<States>> {
        let Some((name, place)) = self.named_rule.take() else { return Ok(self.states) };
        (self.pattern.rule, self.states) = match Rule::parse_in_file(&name) {
            Ok((rule, states)) => (rule, Some(states)),
            Err(_) if self.rule_is_given => {
                let board = name.split_once(':').map_or("", |(_, board)| board);
                let on_board = format!("B3/S23:{board}").parse();
                (on_board.map_err(|error| place.blame(error))?, None)
            }
            Err(error) => return Err(place.blame(error)),
        };
        Ok(self.states)
    }

    /// Reads a generation, which is a slice of `text`.
    pub(super) fn set_generation(&mut self, digits: &str, text: &Text) -> Result<()> {
        let generation: Int = digits.parse().map_err(|error| text.place_of(digits).blame(error))?;
        if generation.is_negative() {
            return Err(text.fault_in(digits, "is not a generation: it must be 0 or more"));
        }
        self.pattern.generation = generation;
        Ok(())
    }

    /// The first name is the name, and any other a comment.
    pub(super) fn add_name(&mut self, name: &str) {
        let name = name.trim_ascii();
        if self.pattern.name.is_some() {
            self.add_comment(name);
        } else if !name.is_empty() && self.has_room_for(name) {
            self.pattern.name = Some(printable(name));
        }
    }

    /// Takes what follows a comment's marker, with or without a space between them.
    pub(super) fn add_comment(&mut self, comment: &str) {
        if self.has_room_for(comment) {
            self.pattern.comments.push(printable(comment.strip_prefix(' ').unwrap_or(comment)));
        }
    }

    fn has_room_for(&mut self, comment: &str) -> bool {
        self.comment_bytes = self.comment_bytes.saturating_add(comment.len() + 1);
        self.comment_bytes <= MAX_COMMENT_BYTES
    }

    /// The pattern where its file puts it, still with any cells that are outside its board.
    pub(super) fn finish(mut self, cells: Cells) -> Result<Pattern> {
        let states = self.settle_rule()?;
        let mut pattern = self.pattern;
        if matches!(states, Some(States::History | States::Super)) {
            pattern.warnings.push(format!(
                "the file has more than two states: its odd states were read as alive and its \
                 even ones as dead, under {}",
                pattern.rule
            ));
        }
        if self.comment_bytes > MAX_COMMENT_BYTES {
            let mebibytes = MAX_COMMENT_BYTES >> 20;
            pattern
                .warnings
                .push(format!("comments beyond the first {mebibytes} MiB were dropped"));
        }
        pattern.floating = self.position.is_none();
        let board = pattern.rule.board();
        let (x, y) = self.position.unwrap_or_else(|| first_cell_on(board, &self.stated_size));
        pattern.cells = cells.translated(&x, &y);
        Ok(pattern)
    }
}

/// Whether a cell in this state is alive. `spelling` is the text to blame.
pub(super) fn is_alive(state: u32, states: Option<States>, spelling: &str) -> Result<bool> {
    let spelling = || quoted(spelling);
    match (states, state) {
        (_, 0 | 1) => Ok(state == 1),
        (Some(States::History | States::Super), 6) => Err(Error::unsupported(format!(
            "{} is state 6, which kills its neighbours and so has no two-state equivalent: remove \
             it, or run the pattern in Golly",
            spelling()
        ))),
        (Some(States::History), ..=5) | (Some(States::Super), ..=25) => Ok(state % 2 == 1),
        (Some(States::Investigator) | None, _) => Err(Error::unsupported(format!(
            "{} is state {state}, and patterns with more than two states are out of scope: run \
             this one in Golly",
            spelling()
        ))),
        _ => Err(Error::invalid(format!(
            "{} is state {state}, which the file's rule does not have: correct the cell or the rule",
            spelling()
        ))),
    }
}

/// Reads `x y` or `x,y`, which is a slice of `text`.
pub(super) fn coordinates(pair: &str, text: &Text) -> Result<(Int, Int)> {
    let pair = pair.trim_ascii();
    let Some((x, y)) = pair.split_once(',').or_else(|| pair.split_once(' ')) else {
        return Err(text.fault_in(pair, "is not a position: it needs an x and a y"));
    };
    let [x, y] = [x, y].map(|number| {
        let number = number.trim_ascii();
        Int::from_decimal(number).map_err(|error| text.place_of(number).blame(error))
    });
    Ok((x?, y?))
}
