//! Picks out the rows of a grid from a sample of lines: the first rows may really be a banner or
//! the grid's size, and others comments or borders.

use super::row::{GridRow, Separator, body_of, is_border, is_comment, is_remark};
use super::symbols::{Alphabet, is_usually_dead};
use crate::format::text::{before_closing_fence, is_fence};

/// The most lines above a grid that give its size and such.
const MOST_SIZE_LINES: usize = 4;
/// What may stand between a width and a height.
const SIZE_MARKS: [char; 2] = [' ', 'x'];

/// Lines in succession that are rows, comments, borders or blank.
pub(super) struct Paragraph<'a> {
    pub(super) rows: Vec<GridRow<'a>>,
    /// The index of the first line that is none of those.
    pub(super) end: usize,
    /// Whether a line such as `##` is a row, and not a comment.
    pub(super) hash_is_cell: bool,
    /// Whether a line such as `---` is a row, and not a border.
    pub(super) dash_is_cell: bool,
    /// The indices of the `#` lines that can only be comments.
    pub(super) comments: Vec<usize>,
}

impl<'a> Paragraph<'a> {
    /// The paragraph that starts at the line `first`. `is_whole` if the file ends with the sample.
    pub(super) fn at(
        lines: &[&'a str],
        first: usize,
        has_index: bool,
        is_whole: bool,
        alphabet: &Alphabet,
    ) -> Self {
        let (mut rows, mut comments, mut end) = (Vec::new(), Vec::new(), first);
        for &indented in &lines[first..] {
            let line = indented.trim_ascii();
            if is_fence(line) && !alphabet.contains('~') {
                break;
            }
            match GridRow::parse(indented, has_index, alphabet) {
                _ if line.is_empty() || is_comment(line, alphabet) => {}
                Some(row) => rows.push(GridRow { at: end, ..row }),
                None if line.starts_with('#') => comments.extend(is_remark(line).then_some(end)),
                None if is_border(line) => {}
                None => break,
            }
            end += 1;
            if before_closing_fence(line).len() < line.len() {
                break;
            }
        }
        let mut paragraph = Self { rows, end, hash_is_cell: true, dash_is_cell: true, comments };
        paragraph.drop_banner(lines);
        paragraph.drop_sizes(is_whole);
        paragraph.drop_borders(alphabet);
        paragraph.drop_hash_comments(alphabet);
        paragraph
    }

    /// Whether every row may as well be a decoration among comments.
    pub(super) fn is_banner(&self) -> bool {
        self.rows.iter().all(|row| is_banner(row))
    }

    /// Whether the first row is one live symbol repeated, and longer than the equal rows below it.
    pub(super) fn may_start_with_underline(&self) -> bool {
        let [first, rest @ ..] = &self.rows[..] else { return false };
        first.symbols.len() == 1
            && first.has_live_symbol()
            && rest.len() > 1
            && is_even(rest)
            && first.width > rest[0].width
    }

    /// Whether a `#` comment stands below the first row, and above the last if there are several.
    pub(super) fn encloses_comment(&self) -> bool {
        let (Some(first), Some(last)) = (self.rows.first(), self.rows.last()) else { return false };
        self.comments.iter().any(|&at| first.at < at && (at < last.at || first.at == last.at))
    }

    /// Drops the lines such as `#####` or `#` that frame the comments above a grid.
    fn drop_banner(&mut self, lines: &[&str]) {
        let framing = self.rows.iter().take_while(|row| is_banner(row)).count();
        let Some(model) = self.rows.get(framing) else { return };
        let is_comment = |at: usize| {
            lines.get(at).is_some_and(|line| line.trim_ascii().starts_with('#'))
                && self.rows.iter().take(framing + 1).all(|row| row.at != at)
        };
        let last_comment = (0..model.at).rfind(|&at| is_comment(at)).unwrap_or(0);
        let above = &self.rows[..self.rows.partition_point(|row| row.at < last_comment)];
        let rest_is_even = is_even(&self.rows[framing..]) && self.rows.len() > framing + 1;
        let frames = |row: &&GridRow| {
            let is_or_repeats_top = above.iter().any(|top| top.line == row.line);
            let closes_comment = row.at > 0
                && is_comment(row.at - 1)
                && (row.width == 1 && rest_is_even || lines[row.at + 1].trim_ascii().is_empty());
            (is_or_repeats_top || closes_comment) && !row.is_shaped_like(model)
        };
        let count = self.rows[..framing.min(16)].iter().take_while(frames).count();
        self.rows.drain(..count);
    }

    fn drop_borders(&mut self, alphabet: &Alphabet) {
        let is_line = |row: &GridRow| is_border(row.line) && !row.line.contains(' ');
        let others = || self.rows.iter().filter(|row| !is_line(row));
        let symbols = || others().flat_map(|row| row.symbols.iter().copied());
        let has_dashes = symbols().any(|symbol| "-_=".contains(symbol));
        let has_own_dead = symbols().any(is_usually_dead) || others().any(|row| row.is_enclosed);
        let is_chosen = "-_=".chars().any(|symbol| alphabet.is_chosen(symbol));
        // `---` above `000` is a dead row above a live one.
        let has_alive = others().any(GridRow::has_live_symbol);
        if has_own_dead && has_alive && !has_dashes && !is_chosen {
            self.dash_is_cell = false;
            self.rows.retain(|row| !is_border(row.line));
        }
    }

    fn drop_hash_comments(&mut self, alphabet: &Alphabet) {
        let others = || self.rows.iter().filter(|row| !row.line.starts_with('#'));
        let Some(model) = others().find(|row| row.has_live_symbol()) else { return };
        let is_surely_row = |row: &GridRow| {
            let is_gappy = row.separator == Separator::None && row.body.contains(' ');
            row.is_shaped_like(model) && !is_gappy && (!is_banner(row) || alphabet.chosen.is_some())
        };
        self.hash_is_cell = alphabet.is_chosen('#')
            || others().any(|row| row.symbols.contains(&'#'))
            || self.rows.iter().any(|row| row.line.starts_with('#') && is_surely_row(row));
        if !self.hash_is_cell {
            self.rows.retain(|row| !row.line.starts_with('#'));
        }
    }

    /// Drops the lines such as `10` that look like rows of 0 and 1, but give the size.
    fn drop_sizes(&mut self, is_whole: bool) {
        let numbers = self.rows.iter().take(MOST_SIZE_LINES);
        let most = numbers.take_while(|row| is_number(row.line)).count();
        let is_size = |count: &usize| {
            let (above, rest) = self.rows.split_at(*count);
            let Some(first) = rest.first() else { return false };
            let is_picture = rest.iter().any(|row| {
                row.symbols.iter().any(|&symbol| !is_usually_dead(symbol) && symbol != '1')
            });
            let has_zero = rest.iter().any(|row| row.symbols.contains(&'0'));
            above.iter().all(|row| {
                let fits = row.line.split(SIZE_MARKS).all(|number| {
                    [first.width, rest.len()].iter().any(|size| size.to_string() == number)
                        || !is_whole && number.len() > 1 && number.starts_with('1')
                });
                let differs = !row.is_shaped_like(first);
                is_picture
                    && (!has_zero && (differs || row.line.starts_with('1')) || differs && fits)
                    || differs && fits && is_even(rest) && row.indent <= first.indent
            })
        };
        let count = (1..=most).rfind(is_size).unwrap_or(0);
        self.rows.drain(..count);
    }
}

pub(super) fn is_even(rows: &[GridRow]) -> bool {
    rows.windows(2).all(|pair| pair[0].width == pair[1].width)
}

pub(super) fn is_number(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_digit() || SIZE_MARKS.contains(&c))
        && line.ends_with(['0', '1'])
        && line.starts_with(['0', '1'])
}

fn is_banner(row: &GridRow) -> bool {
    let is_plain =
        |marks: &str| row.line.trim_matches(['#', ' ']).chars().all(|c| marks.contains(c));
    row.line.starts_with('#') && (is_plain("# ") || is_plain("-") && row.width > 8)
}

/// Whether `header` names the columns of a table that starts each row with its number, as pandas
/// and R write one. `below` are the next lines.
pub(super) fn is_above_numbered_rows(header: &str, below: &[&str], alphabet: &Alphabet) -> bool {
    let fields = |line| -> Vec<&str> {
        let (body, _) = body_of(line, false, alphabet);
        let mark = [",", ";", "|"].into_iter().find(|mark| body.contains(mark));
        let fields = mark.map_or(Separator::Spaces, Separator::Mark).fields(body);
        fields.map(|field| field.trim_matches([' ', '"'])).collect()
    };
    let mut labels = fields(header);
    let has_corner = labels.first() == Some(&"");
    labels.drain(..usize::from(has_corner));
    let rows: Vec<_> = below.iter().take(3).map(|line| fields(line)).collect();
    let rows: Vec<_> = rows.iter().take_while(|row| row.len() == labels.len() + 1).collect();
    let are_names = labels.len() > 2 && labels.iter().all(|label| label.len() > 1);
    labels.len() > 1
        && rows.len() > 1
        && (counts_up(labels.iter().copied()) || has_corner && are_names)
        && counts_up(rows.iter().map(|row| row[0]))
}

/// Whether these are the numbers from 0 or from 1.
pub(super) fn counts_up<'a>(numbers: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |first: usize| numbers.clone().zip(first..).all(|(text, n)| text.parse() == Ok(n));
    from(0) || from(1)
}
