//! What a parser has learnt about a pattern apart from its cells, and how that becomes a pattern.

mod file_rule;
mod options;
mod pen;
mod stated_rule;

use std::sync::Arc;

use self::file_rule::FileRule;
pub(crate) use self::file_rule::kept_state;
pub use self::options::ReadOptions;
pub(crate) use self::pen::{LONGEST_STEP, Pen};
pub(crate) use self::stated_rule::*;
use crate::error::{Result, printable, quoted};
use crate::format::text::{Location, Text, strip_any_case};
use crate::geometry::Rect;
use crate::int::Int;
use crate::limits::MAX_COMMENT_BYTES;
use crate::pattern::{Cells, Pattern, first_cell_on};
use crate::rule::{Board, Rule, RuleFile, States};

/// Where a parser began, and on what.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) offset: u64,
    pub(crate) line: u64,
    pub(crate) content: Content,
}

/// As much of a pattern's format as matters to the text after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Rle,
    Apgcode,
    Other,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) start: Option<Start>,
    /// How many of the tables at the front of the options are from this file.
    pub(crate) table_count: usize,
    /// Whether the format has had a use for the symbols that were named as alive.
    has_symbols: bool,
    /// Where the first cell goes, if the file says.
    pub(crate) position: Option<(Int, Int)>,
    /// From `#P` or `#R`, which give way to `#CXRLE`.
    pub(crate) block: Option<(Int, Int)>,
    /// The width and height in an RLE header. They matter only on a bounded board.
    pub(crate) stated_size: (Int, Int),
    /// The width and height of a file that spells out every cell.
    pub(crate) grid_size: Option<[u64; 2]>,
    pub(crate) options: ReadOptions,
    /// The first rule other than Life that a title or a comment speaks of.
    mentioned_rule: Option<String>,
    pub(crate) has_cells_comments: bool,
    /// Whether a warning has said that the rest of the file is not read.
    pub(crate) has_unread: bool,
    pub(crate) rule: FileRule,
    /// In place of the board of the rule.
    pub(crate) board: Option<Board>,
    comment_bytes: usize,
    pattern: Pattern,
}

impl Draft {
    pub(crate) fn new(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    pub(crate) fn begin(&mut self, content: Content, text: &Text) {
        self.start = Some(Start { offset: text.offset(), line: text.location().line, content });
    }

    /// Notes a rule, which is a slice of `text`, in place of any earlier one.
    pub(crate) fn name_rule(&mut self, rule: &str, text: &Text) {
        self.imply_rule(rule, text.location_of(rule));
    }

    /// As [`Self::name_rule`], for a name that the file does not spell out at this `location`.
    pub(crate) fn imply_rule(&mut self, rule: &str, location: Location) {
        self.rule = FileRule { named: Some((rule.to_owned(), location)), states: None };
    }

    /// Takes in text round the pattern, which is a slice of `text`. It may state the rule.
    pub(crate) fn note_text(&mut self, line: &str, text: &Text) {
        match stated_rule(line)
            .filter(|rule| self.rule.named.is_none() && rule.parse::<Rule>().is_ok())
        {
            Some(rule) => self.name_rule(rule, text),
            None => self.note_mention(line),
        }
    }

    /// Notes any rule that text speaks of, in case the file names none.
    pub(crate) fn note_mention(&mut self, line: &str) {
        if self.rule.named.is_none() && self.mentioned_rule.is_none() {
            self.mentioned_rule = other_rule_in(line).map(str::to_owned);
        }
    }

    pub(crate) fn warn(&mut self, warning: String) {
        self.pattern.warnings.push(warning);
    }

    /// Warns that the pattern, which is a `what`, has ended above the current line.
    pub(crate) fn warn_of_unread(&mut self, text: &Text, what: &str) {
        let line = text.location().line;
        self.warn(format!(
            "the text from line {line} on is no part of the {what}, and was not read"
        ));
        self.has_unread = true;
    }

    pub(crate) fn warn_of_second_pattern(&mut self, text: &Text) {
        let line = text.location().line;
        self.warn(format!("there is a second pattern at line {line}: only the first was read"));
        self.has_unread = true;
    }

    pub(crate) fn warn_if_none_is_alive(&mut self, cells: &Cells) {
        self.has_symbols = true;
        if cells.is_empty() && self.options.alive.is_some() {
            self.warn("the grid holds none of the symbols that were named as alive".into());
        }
    }

    /// The states that the cells may have under the rule that was named last.
    pub(crate) fn states(&mut self) -> Result<States> {
        self.rule.states(&self.options)
    }

    /// Takes in the text of a `.rule` file that is part of this one, from `location` on.
    pub(crate) fn add_table(&mut self, table: &str, location: Location) -> Result<()> {
        RuleFile::check_length(table.len()).map_err(|error| location.blame(error))?;
        if let Ok(file) = RuleFile::from_text(table, location.line as i64) {
            self.options.rules.attached.insert(self.table_count, Arc::new(file));
            self.table_count += 1;
        }
        Ok(())
    }

    /// Reads a generation, which is a slice of `text`.
    pub(crate) fn set_generation(&mut self, digits: &str, text: &Text) -> Result<()> {
        let generation: Int =
            digits.parse().map_err(|error| text.location_of(digits).blame(error))?;
        if generation.is_negative() {
            return Err(text.fault_in(digits, "is not a generation: it must be 0 or more"));
        }
        self.pattern.generation = generation;
        Ok(())
    }

    /// Takes in the current line, which starts with `!` or `//`.
    pub(crate) fn add_cells_comment(&mut self, text: &Text) {
        let line = text.line();
        let comment = line.strip_prefix('!').unwrap_or_else(|| line.trim_start_matches('/'));
        self.has_cells_comments = true;
        if let Some(name) = strip_any_case(comment, "Name:") {
            return self.add_name(name);
        }
        // The comments that we write start with a space, so that none is ever obeyed.
        match stated_rule(comment).filter(|rule| rule.parse::<Rule>().is_ok()) {
            Some(rule) if strip_any_case(comment, "rule").is_some() => self.name_rule(rule, text),
            _ => self.add_comment(comment),
        }
    }

    pub(crate) fn has_name(&self) -> bool {
        self.pattern.name.is_some()
    }

    /// The first name is the name, and any other a comment.
    pub(crate) fn add_name(&mut self, name: &str) {
        let name = name.trim_ascii();
        if self.pattern.name.is_some() {
            self.add_comment(name);
        } else if !name.is_empty() && self.has_room_for(name) {
            self.pattern.name = Some(printable(name));
        }
    }

    /// Takes what follows a comment's marker, with or without a space between them.
    pub(crate) fn add_comment(&mut self, comment: &str) {
        if self.has_room_for(comment) {
            self.pattern.comments.push(printable(comment.strip_prefix(' ').unwrap_or(comment)));
        }
    }

    /// As [`Self::add_comment`], in a format that gives the name in a comment: ` Name: Glider`.
    pub(crate) fn add_name_or_comment(&mut self, comment: &str) {
        match comment.strip_prefix(" Name:") {
            Some(name) => self.add_name(name),
            None => self.add_comment(comment),
        }
    }

    fn has_room_for(&mut self, comment: &str) -> bool {
        self.comment_bytes = self.comment_bytes.saturating_add(comment.len() + 1);
        self.comment_bytes <= MAX_COMMENT_BYTES
    }

    /// The pattern under its rule and on its board.
    pub(crate) fn finish(self, cells: Cells) -> Result<Pattern> {
        let mut pattern = Pattern { cells, ..self.pattern };
        let given_rule = self.rule.settle(&mut pattern, &self.options)?;
        if self.rule.named.is_none() && self.options.rule.is_none() {
            let in_comments = || pattern.comments.iter().find_map(|line| other_rule_in(line));
            let is_other = |rule: &&str| rule.parse::<Rule>().ok().as_ref() != Some(&pattern.rule);
            let used = self.options.default_rule.as_ref().map_or("Life".into(), Rule::to_string);
            let mentioned = self.mentioned_rule.as_deref().or_else(in_comments);
            if let Some(rule) = mentioned.filter(is_other).map(quoted) {
                pattern.warnings.push(format!(
                    "the file speaks of the rule {rule}, but not where a rule belongs, so it was \
                     read as {used}: give that rule if it is the one to use"
                ));
            }
        }
        if let Some(board) = self.board {
            pattern.rule = pattern.rule.with_board(board);
        }
        if self.options.alive.is_some() && !self.has_symbols {
            let warning = "this is no grid or matrix, so the symbols named as alive play no part";
            pattern.warnings.push(warning.into());
        }
        if self.comment_bytes > MAX_COMMENT_BYTES {
            let kept = MAX_COMMENT_BYTES >> 20;
            pattern.warnings.push(format!("comments beyond the first {kept} MiB were dropped"));
        }
        pattern.floating = self.position.is_none();
        let board = pattern.rule.board();
        let (x, y) = self.position.unwrap_or_else(|| first_cell_on(board, &self.stated_size));
        pattern.grid = self.grid_size.map(|[width, height]| Rect::new(&x, &y, width, height));
        pattern.cells = pattern.cells.translated(&x, &y);
        self.options.place(pattern, given_rule)
    }
}

/// Reads `x y` or `x,y`, which is a slice of `text`.
pub(crate) fn coordinates(pair: &str, text: &Text) -> Result<(Int, Int)> {
    let pair = pair.trim_ascii();
    let Some((x, y)) = pair.split_once(',').or_else(|| pair.split_once(' ')) else {
        return Err(text.fault_in(pair, "is not a position: it needs an x and a y"));
    };
    let [x, y] = [x, y].map(|number| {
        let number = number.trim_ascii();
        Int::from_decimal(number).map_err(|error| text.location_of(number).blame(error))
    });
    Ok((x?, y?))
}
