//! A matrix such as `[[0,1,0],[0,0,1]]`, which stands for a window of that size.
//!
//! It is read as JSON, and as programs spell or print it: in any brackets, with or
//! without commas, and with cells such as `true` or `'#'`, or rows such as `".#."`.

use super::grid::{Alphabet, Legend, may_be_row, symbol_of};
use crate::error::{Error, Result, Setting};
use crate::format::draft::{Draft, Pen};
use crate::format::text::Text;
use crate::pattern::{Cells, first_cell_on};
use crate::rule::Board;

const OPENING: [char; 3] = ['[', '{', '('];
const QUOTES: [char; 2] = ['"', '\''];
/// Longer than `1.000000000000000000e+00`.
const LONGEST_CELL: usize = 64;

/// Where a list of lists, or of rows in quotes, starts within the first `length` bytes of `text`.
pub(super) fn start_in(text: &str, length: usize) -> Option<usize> {
    let starts = |&at: &usize| {
        let item = text[at + 1..].trim_ascii_start();
        match item.strip_prefix(OPENING).map(str::trim_ascii_start) {
            // `f([0, 1])` is a call with one list.
            Some(_) if text[at..].starts_with('(') && !item.starts_with('(') => false,
            Some(cell) => starts_object(item) || starts_cell(cell),
            None => !text[at..].starts_with('(') && starts_row_in_quotes(item),
        }
    };
    text[..length].match_indices(OPENING).map(|(at, _)| at).find(starts)
}

/// Whether `text` starts like `{"x": 1`.
pub(super) fn starts_object(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|rest| {
        let key = rest.trim_ascii_start().trim_start_matches(QUOTES);
        let rest = key.trim_start_matches(char::is_alphabetic);
        rest.len() < key.len() && rest.trim_start_matches(['"', '\'', ' ']).starts_with(':')
    })
}

fn starts_cell(text: &str) -> bool {
    let cell = next_cell(text);
    let is_number = cell.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let is_missing =
        ["nan", "null", "none", "infinity"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    is_number || is_missing || cell.len() > 1 && symbol_of(cell).is_some()
}

fn starts_row_in_quotes(text: &str) -> bool {
    let row = text.strip_prefix(QUOTES).and_then(|rest| rest.split_once(QUOTES));
    row.is_some_and(|(row, after)| {
        row.chars().nth(1).is_some()
            && after.trim_ascii_start().starts_with([',', ']', '}'])
            && may_be_row(row, &Alphabet::default())
    })
}

/// The cell at the start of `text`, with its quotes.
fn next_cell(text: &str) -> &str {
    let bytes = &text.as_bytes()[..text.len().min(LONGEST_CELL)];
    let length = match bytes {
        [quote @ (b'"' | b'\''), rest @ ..] => {
            rest.iter().position(|b| b == quote).map(|at| at + 2)
        }
        _ => bytes.iter().position(|byte| b" \n,;[]{}()".contains(byte)),
    };
    text.get(..length.unwrap_or(bytes.len())).unwrap_or("")
}

struct MatrixReader {
    legend: Legend,
    pen: Pen,
    /// Whether the cells are only 0 and 1, as they are unless the caller has named the live ones.
    is_strict: bool,
}

pub(super) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let legend = Legend::new(Alphabet::new(&draft.options), Vec::new(), false)?;
    let is_strict = draft.options.alive.is_none();
    let mut reader = MatrixReader { legend, pen: Pen::new(text.budget()), is_strict };
    let mut width = None;
    let height = read_list(text, |text| {
        let length = match text.peek()? {
            Some(quote @ (b'"' | b'\'')) => reader.read_string(text, quote.into())?,
            _ => read_list(text, |text| reader.read_cell(text))?,
        };
        reader.pen.down(1);
        reader.pen.check()?;
        match *width.get_or_insert(length) {
            width if width == length => Ok(()),
            width => Err(text.fault(format!(
                "this row has {length} cells and the first has {width}: make all rows equally long"
            ))),
        }
    })?;
    if text.skip_while(|byte| byte == b' ' || byte == b',')? == Some(b'[')
        && !text.at_closing_fence()?
    {
        return Err(text.stray("follows the matrix: remove it and what it starts, or join the two"));
    }
    // No window is without cells, and `[]` is what an empty infinite board is saved as.
    if let Some(width @ 1..) = width {
        let board = Board::plane(width, height)?;
        draft.board = Some(board);
        draft.position = Some(first_cell_on(board, &(width.into(), height.into())));
    }
    reader.pen.finish().inspect(|cells| draft.warn_if_none_is_alive(cells))
}

impl MatrixReader {
    fn read_cell(&mut self, text: &mut Text) -> Result<()> {
        text.ahead(LONGEST_CELL)?;
        let cell = next_cell(text.rest());
        let is_bare = |symbol: char| cell.len() == symbol.len_utf8();
        let symbol = match symbol_of(cell).filter(|_| !cell.is_empty()) {
            Some(symbol @ ('0' | '1')) => symbol,
            Some(symbol) if !self.is_strict || !is_bare(symbol) && !symbol.is_numeric() => symbol,
            _ if cell.trim_start_matches('-').parse::<u64>().is_ok() => {
                let complaint = "is not a cell of a matrix, which is 0 or 1: if these are pairs of \
                                 x and y, choose the input format `coordinates`";
                return Err(text.fault_in(cell, complaint).avoided_by(Setting::InputFormat));
            }
            _ if cell.is_empty() => return Err(unexpected(text, "a cell, 0 or 1,")),
            _ => return Err(text.fault_in(cell, "is not a cell of a matrix, which is 0 or 1")),
        };
        self.draw(symbol, cell.len(), text)
    }

    /// Reads a row such as `".#."`, and returns the number of its cells.
    fn read_string(&mut self, text: &mut Text, quote: char) -> Result<u32> {
        let (mut length, mut has_spaces) = (0_u32, false);
        text.advance(1);
        loop {
            let symbol = text.ahead(1)?.chars().next().filter(|&symbol| symbol != '\n');
            let symbol = symbol.ok_or_else(|| unexpected(text, "a closing quote"))?;
            has_spaces |= symbol == ' ';
            if has_spaces && self.legend.has_dead_symbol() {
                return Err(text.fault("this row has spaces between its cells: remove them"));
            } else if symbol == quote {
                text.advance(1);
                return Ok(length);
            }
            self.draw(symbol, symbol.len_utf8(), text)?;
            length = length.saturating_add(1);
        }
    }

    /// Draws a cell, and passes the `bytes` that spell it.
    fn draw(&mut self, symbol: char, bytes: usize, text: &mut Text) -> Result<()> {
        let alive = self.legend.is_alive(symbol).map_err(|error| text.location().blame(error))?;
        self.pen.run(alive, 1);
        text.advance(bytes);
        Ok(())
    }
}

/// Reads `[item, item]`, and returns the number of items. A comma may follow the last, and white
/// space may stand for one.
fn read_list(text: &mut Text, mut item: impl FnMut(&mut Text) -> Result<()>) -> Result<u32> {
    let closing = match text.peek()? {
        Some(b'[') => b']',
        Some(b'{') => b'}',
        Some(b'(') => b')',
        _ => return Err(unexpected(text, "a row such as `[0,1,0]`")),
    };
    text.advance(1);
    let mut count = 0_u32;
    while skip_comments(text)? != Some(closing) {
        item(text)?;
        count = count.saturating_add(1);
        if skip_comments(text)? == Some(b',') {
            text.advance(1);
        }
    }
    text.advance(1);
    Ok(count)
}

/// Skips white space and the comments of a program, and peeks at the next byte.
fn skip_comments(text: &mut Text) -> Result<Option<u8>> {
    loop {
        let next = text.skip_space()?;
        if !matches!(next, Some(b'#' | b'/'))
            || !["# ", "//"].contains(&text.ahead(2)?.get(..2).unwrap_or(""))
        {
            return Ok(next);
        }
        text.skip_line()?;
    }
}

fn unexpected(text: &Text, expected: &str) -> Error {
    if text.rest().is_empty() {
        return text.fault("the matrix ends before its last `]`: it may be cut short");
    }
    text.stray(&format!("is where {expected} belongs: a matrix is like [[0,1,0],[0,0,1]]"))
}
