//! Finds a file's format by its content, past any fences, titles and comments, and has it read.
//!
//! A signature, an RLE header or a lone apgcode settles the format at once. Only without one is
//! it guessed.

use super::trailer;
use crate::error::{Error, Result, quoted};
use crate::format::draft::Draft;
use crate::format::guess::{SAMPLE_BYTES, guess};
use crate::format::input_format::InputFormat::{
    self, Apgcode, Life105, Life106, MCell, Macrocell, Rle,
};
use crate::format::standard::{
    apgcode, attached_table, life, macrocell, mcell, pbm, rle, ship_line, signature,
};
use crate::format::text::{
    Text, after_inline_tag, netpbm_kind, starts_with_tilde_row, without_fence,
};
use crate::limits::MAX_RULE_FILE_BYTES;
use crate::pattern::Cells;

/// How far below a line a signature may be, and make it a title whatever it looks like.
const LOOKAHEAD: usize = 16 << 10;

type Parser = fn(&mut Text, &mut Draft) -> Result<Cells>;

struct Detector<'t, 'a> {
    text: &'t mut Text<'a>,
    draft: &'t mut Draft,
    /// Whether a signature or a header is known to be further down.
    is_titled: bool,
    /// The offset up to which a search has found only comments.
    searched: u64,
    /// Whether a warning has said that a title looks like a pattern.
    has_warned: bool,
}

/// Has the `>` removed from the lines, if they quote a pattern. Else it may be a grid's symbol.
pub(super) fn unquote(text: &mut Text, draft: &Draft) -> Result<()> {
    let quotes_pattern = |line: &str| {
        let inner = without_fence(line.trim_start_matches(['>', ' ']));
        line.trim_ascii_start().starts_with('>')
            && (rle::is_header(inner) || rle::is_whole_runs(inner) || signature(inner).is_some())
    };
    let may_quote = !text.is_raw() && !draft.options.is_alive('>');
    if may_quote && text.ahead(LOOKAHEAD)?.lines().any(quotes_pattern) {
        text.unquote();
    }
    Ok(())
}

pub(super) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    if text.is_raw() {
        return pbm::read(text, draft);
    }
    let mut detector = Detector { text, draft, is_titled: false, searched: 0, has_warned: false };
    let mut is_blank = true;
    while detector.text.next_line()? {
        is_blank = false;
        if let Some(cells) = detector.read_line()? {
            return Ok(cells);
        }
    }
    Err(Error::invalid(if draft.table_count > 0 {
        "this is a rule's table, not a pattern: put it beside a pattern that names the rule"
    } else if is_blank {
        "the file is empty: it holds no pattern"
    } else {
        "the file holds comments but no pattern: it may be cut short"
    }))
}

impl Detector<'_, '_> {
    /// Reads the pattern if it starts on this line, and else moves on.
    fn read_line(&mut self) -> Result<Option<Cells>> {
        let format = self.draft.options.format;
        let [is_mark_alive, is_bracket_alive] = ['!', '<'].map(|c| self.draft.options.is_alive(c));
        if self.text.line().starts_with('~') {
            self.text.ahead(LOOKAHEAD)?;
        }
        let line = self.text.line();
        if let fence @ 1.. = line.len() - without_fence(line).len()
            && !starts_with_tilde_row(self.text.rest())
        {
            self.text.advance(fence);
            return Ok(None);
        }
        let (signed, options) = (signature(line), &self.draft.options);
        match signed.filter(|&signed| options.allows(signed)) {
            Some(Macrocell) => return self.parse(macrocell::read),
            Some(Life105) => return self.parse(life::read),
            Some(MCell) => return self.parse(mcell::read),
            Some(Rle) => return self.parse(ship_line::read),
            _ if format == Some(MCell) && line.starts_with('#') => return self.parse(mcell::read),
            _ if signed == Some(InputFormat::Cells) => self.is_titled = false,
            _ if signed.is_none() && attached_table::starts(line) => {
                return self.read_table().map(|()| None);
            }
            _ => {}
        }
        if options.allows(Rle) && rle::is_header(line) && has_runs(self.text)? {
            return self.parse(rle::read);
        }
        let line = self.text.line();
        // A `#` line may also be a row, which only a look further down can tell.
        let is_comment = line.starts_with('#') && self.text.offset() < self.searched
            || line.starts_with('!') && !line.starts_with("![") && !is_mark_alive;
        if line.starts_with('<') && !self.is_titled && format.is_none() && !is_bracket_alive {
            return Err(self.text.fault_in(
                line,
                "starts HTML or XML, not a pattern: download the raw file, or copy the pattern out \
                 of the page",
            ));
        }
        if !is_comment && !self.is_titled {
            let signed = [Rle, Macrocell, MCell, Life105];
            let is_signed = signed.into_iter().any(|format| self.draft.options.allows(format));
            self.is_titled = is_signed && !self.draft.has_cells_comments && is_title(self.text)?;
            if !self.is_titled {
                return self.read_unsigned();
            }
        }
        self.skip_line().map(|()| None)
    }

    fn parse(&mut self, parser: Parser) -> Result<Option<Cells>> {
        parser(self.text, self.draft).map(Some)
    }

    /// Takes in a table above the pattern. One that has a pattern for an example is only a title.
    fn read_table(&mut self) -> Result<()> {
        let location = self.text.location();
        let table = attached_table::at_start_of(self.text.ahead(MAX_RULE_FILE_BYTES as usize + 1)?);
        self.draft.add_table(table, location)?;
        let length = table.len();
        let has_example = table.lines().any(rle::states_size);
        if has_example && !self.text.rest()[length..].contains('!') {
            return self.text.skip_line();
        }
        self.text.advance(length);
        Ok(())
    }

    /// Passes a comment or a title.
    fn skip_line(&mut self) -> Result<()> {
        let line = self.text.line();
        if line.starts_with('#') && self.draft.has_cells_comments {
            self.draft.add_comment(&line[1..]);
        } else if line.starts_with('#') {
            rle::read_remark(self.text, self.draft, false)?;
        } else if line.starts_with('!') && !line.starts_with("![") && !self.is_titled {
            self.draft.add_cells_comment(self.text);
        } else if let Some((before, _)) = line.split_once("#CXRLE") {
            let complaint = "hides the `#CXRLE` that follows it: remove it";
            return Err(self.text.fault_in(before, complaint));
        } else {
            let is_pattern =
                || line.len() > 2 && trailer::is_row(line) || trailer::has_matrix(line);
            if self.is_titled && !self.has_warned && is_pattern() {
                let what = "was taken for text above the pattern, and not read";
                self.draft.warn(format!("{} {what}", quoted(line)));
                self.has_warned = true;
            }
            self.draft.note_text(line, self.text);
        }
        self.text.skip_line()
    }

    fn read_unsigned(&mut self) -> Result<Option<Cells>> {
        let format = self.draft.options.format;
        if self.starts_life_rows() || matches!(format, Some(Life105 | Life106)) {
            return self.parse(life::read_unsigned);
        }
        if format.is_none() && netpbm_kind(self.text.rest().as_bytes()).is_some() {
            return self.parse(pbm::read);
        }
        let line = self.text.line();
        if self.draft.options.allows(Apgcode) && apgcode::code_in(line) == Some(line) {
            return self.parse(apgcode::read);
        }
        let Some((guess, distance)) = guess(self.text, self.draft)? else {
            self.searched = self.text.offset() + SAMPLE_BYTES as u64 / 2;
            return self.skip_line().map(|()| None);
        };
        let start = self.text.offset() + distance as u64;
        while self.text.next_line()? && self.text.offset() < start && !self.starts_life_rows() {
            let (line, before) = (self.text.line(), (start - self.text.offset()) as usize);
            if before < line.len() {
                self.draft.note_text(&line[..before], self.text);
                self.text.advance(before);
            } else {
                self.skip_line()?;
            }
        }
        if self.starts_life_rows() {
            return self.parse(life::read_unsigned);
        }
        guess.read(self.text, self.draft)
    }

    /// Whether this is the first row of a Life 1.05 file that lacks its signature.
    fn starts_life_rows(&self) -> bool {
        self.draft.options.format.is_none()
            && self.draft.block.is_some()
            && life::is_row(self.text.line())
    }
}

/// Whether runs may follow. If not, a line such as `x = 3, y = 3` may be the title of a grid.
fn has_runs(text: &mut Text) -> Result<bool> {
    // Nearly always they are in view already.
    if rle::has_runs(text.rest(), true) {
        return Ok(true);
    }
    let ahead = text.ahead(SAMPLE_BYTES)?;
    Ok(rle::has_runs(ahead, ahead.len() < SAMPLE_BYTES))
}

/// Whether the line is a title: whatever it looks like, a signature or a header is below it before
/// any runs come.
fn is_title(text: &mut Text) -> Result<bool> {
    if rle::is_surely_data(text.line()) {
        return Ok(false);
    }
    let has_runs = has_runs(text)?;
    let ahead = text.ahead(LOOKAHEAD)?;
    // A header after a fence on this very line is found by the search.
    if ahead.lines().next().and_then(after_inline_tag).is_some_and(rle::is_header) {
        return Ok(false);
    }
    let lines = ahead.lines().skip(1);
    let mut lines = lines.map(|line| without_fence(line.trim_ascii()).trim_ascii());
    let is_signed = |line| has_runs && rle::is_header(line) || signature(line).is_some();
    Ok(lines.find(|line| is_signed(line) || rle::is_surely_data(line)).is_some_and(is_signed))
}
