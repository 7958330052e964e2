//! Decides how a grid is written, from the rows of it that are in a sample of the file.

use super::paragraph::{Paragraph, counts_up, is_above_numbered_rows, is_even, is_number};
use super::row::{GridRow, Separator, is_border, is_comment, is_remark};
use super::symbols::{
    Alphabet, is_in_cells_format, is_spreadsheet_error, is_usually_dead, symbol_of,
};
use crate::error::{Error, Setting, quoted};
use crate::format::guess::sample::Sample;
use crate::format::text::{before_closing_fence, is_fence};

/// What a blank line between two rows means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlankLine {
    DeadRow,
    Nothing,
    /// The next grid starts, as when generations are printed one after another.
    End,
}

pub(crate) struct GridStyle {
    pub(super) alphabet: Alphabet,
    pub(super) separator: Separator,
    /// Whether each row starts with its number.
    pub(super) has_index: bool,
    pub(super) hash_is_cell: bool,
    pub(super) dash_is_cell: bool,
    /// Where spaces are the dead cells: the indent of the first column.
    pub(super) margin: Option<usize>,
    pub(super) blank_line: BlankLine,
    /// The rows of the first grid, if a comment or a border parts it from a second.
    pub(super) height: Option<u64>,
    /// Those in the sample, each once.
    pub(super) symbols: Vec<char>,
    /// Whether no title or size stands above, so that it may be a `.cells` file.
    pub(super) is_untitled: bool,
    /// The width and height, in either order, if a line above gives them.
    pub(super) stated_size: Option<[u64; 2]>,
    /// What was guessed, for the user to check.
    pub(super) warnings: Vec<String>,
    /// Why it cannot be read without a guess.
    pub(super) ambiguity: Option<Error>,
}

/// How sure it is that some lines are a grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// They may as well be part of a text, as `...` or `* * *` is.
    None,
    /// They are, unless they are a banner of `#` above some other pattern.
    Weak,
    Strong,
}

/// Lines of a sample that could be a grid.
pub(crate) struct PossibleGrid {
    /// The index of the first row, and of the line after the last.
    pub(crate) first: usize,
    pub(crate) end: usize,
    pub(crate) evidence: Evidence,
    pub(crate) style: GridStyle,
}

/// Whether a line, taken on its own, could be a row.
pub(crate) fn may_be_row(line: &str, alphabet: &Alphabet) -> bool {
    GridRow::parse(line, false, alphabet).is_some()
}

impl PossibleGrid {
    /// The grid that starts at the line `at` of the sample, or just below it.
    pub(crate) fn at(sample: &Sample, at: usize, alphabet: &Alphabet) -> Option<Self> {
        let lines = &sample.lines[..];
        let has_index = is_above_numbered_rows(lines[at], &lines[at + 1..], alphabet);
        let start = at + usize::from(has_index);
        GridRow::parse(lines.get(start)?, has_index, alphabet)?;
        let paragraph = Paragraph::at(lines, start, has_index, sample.is_whole, alphabet);
        let first = paragraph.rows.first()?.at;
        let is_aside = |line: &str| line.is_empty() || line.starts_with(['#', '!']);
        let is_untitled = lines[..first].iter().all(|line| is_aside(line.trim_ascii()));

        let mut style = GridStyle::of(&paragraph, has_index, is_untitled, alphabet);
        style.settle_spaces(&paragraph, sample.has_tabs);
        style.settle_dividers(&paragraph, lines);
        if style.height.is_none() {
            style.settle_blank_lines(&paragraph, lines);
        }
        style.ambiguity = unclear_columns(&paragraph, alphabet).or(style.ambiguity);
        style.stated_size = stated_size(&lines[..first]);
        let evidence = evidence(&paragraph, &style, sample);
        let mut candidate = Self { first, end: paragraph.end, evidence, style };
        if first > 0 && !has_index {
            candidate.examine_line_above(lines[first - 1].trim_ascii(), &paragraph);
        }
        Some(candidate)
    }

    /// Warns if lines further up were passed over that have the symbols of this grid.
    pub(crate) fn warn_of_earlier(&mut self, earlier: &Self, sample: &Sample) {
        let (symbols, line) = (&earlier.style.symbols, sample.lines[earlier.first].trim_ascii());
        let is_alike = symbols.iter().all(|symbol| self.style.symbols.contains(symbol));
        let has_alive = symbols.iter().any(|&symbol| !is_usually_dead(symbol));
        let is_size_or_remark = line.len() < 3 && earlier.end == earlier.first + 1 || line == "#";
        if is_alike && has_alive && !is_size_or_remark {
            let warning =
                format!("{} was taken for text above the grid, and not read", quoted(line));
            self.style.warnings.push(warning);
        }
    }

    /// A first row with a slip in it must not pass for a title.
    fn examine_line_above(&mut self, line: &str, paragraph: &Paragraph) {
        let (style, row) = (&mut self.style, &paragraph.rows[0]);
        if line.is_empty() || is_fence(line) || is_border(line) || is_comment(line, &style.alphabet)
        {
            return;
        }
        let numbers: Vec<_> = line.split([' ', ',', ';', '"']).filter(|n| !n.is_empty()).collect();
        let digits = line.matches(|c: char| c.is_ascii_digit());
        let is_size = numbers.iter().all(|number| number.parse::<u64>().is_ok()) && {
            let fits =
                |n: &&str| n.parse() == Ok(row.width) || n.parse() == Ok(paragraph.rows.len());
            let has_digit_rows = style.symbols.iter().any(char::is_ascii_digit);
            let cells = style.separator.fields(line).count();
            !has_digit_rows || numbers.iter().take(2).all(fits) || cells != row.width
        };
        let is_header = numbers.len() > 1 && counts_up(numbers.into_iter())
            || row.width > 2 && digits.clone().count() == row.width && counts_up(digits);
        let is_hash_comment = line.starts_with('#') && !style.has_slip(line, row.width);
        if is_size || is_header || is_hash_comment || two_numbers(line).is_some() {
            return;
        }
        if line.starts_with('#') || style.resembles_row(line, row.width) {
            self.first -= 1;
        } else if style.holds_row(line, row.width) {
            style.warnings.push(format!(
                "{} was taken for a title: if it holds the first row, put that on its own line",
                quoted(line)
            ));
        } else if paragraph.may_start_with_underline() {
            style.warnings.push(format!(
                "{} was read as the first row: remove it if it underlines the title",
                quoted(row.line)
            ));
        }
    }
}

impl GridStyle {
    fn of(paragraph: &Paragraph, has_index: bool, is_untitled: bool, alphabet: &Alphabet) -> Self {
        let rows = || paragraph.rows.iter();
        let mut symbols = Vec::new();
        for &symbol in rows().flat_map(|row| &row.symbols) {
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
        // A row of one cell shows no separator.
        let shown = rows().find(|row| row.width > 1 || row.separator != Separator::None);
        Self {
            alphabet: alphabet.clone(),
            separator: shown.map_or(Separator::None, |row| row.separator),
            has_index,
            hash_is_cell: paragraph.hash_is_cell,
            dash_is_cell: paragraph.dash_is_cell,
            margin: None,
            blank_line: BlankLine::DeadRow,
            height: None,
            symbols,
            is_untitled,
            stated_size: None,
            warnings: Vec::new(),
            ambiguity: None,
        }
    }

    /// For rows of which the sample tells nothing.
    pub(crate) fn plain(alphabet: &Alphabet) -> Self {
        Self::of(&Paragraph::at(&[], 0, false, true, alphabet), false, true, alphabet)
    }

    /// In a grid with no symbol for dead cells, spaces may be those.
    fn settle_spaces(&mut self, paragraph: &Paragraph, has_tabs: bool) {
        let rows = || paragraph.rows.iter();
        let has_gaps = rows().any(|row| row.body.contains(' '));
        // Spaces in one row and none in another are no separators.
        let has_dead_spaces =
            has_gaps && rows().any(|row| row.separator == Separator::None && row.width > 1);
        let is_alive = |&symbol: &char| match self.alphabet.chosen {
            Some(_) => {
                self.alphabet.is_chosen(symbol) || has_dead_spaces && !is_usually_dead(symbol)
            }
            None => !is_usually_dead(symbol) && self.symbols.len() == 1,
        };
        if matches!(self.separator, Separator::Mark(_)) || !self.symbols.iter().all(is_alive) {
            return;
        }
        let margin = rows().map(|row| row.indent).min().unwrap_or(0);
        let is_flush = rows().all(|row| row.indent == margin);
        // Two tabs in succession have an empty field between them.
        let is_full = |row: &GridRow| {
            row.body == paragraph.rows[0].body && !(has_tabs && row.body.contains("  "))
        };
        let is_table = is_flush && self.symbols == ['1'] && rows().all(is_full);
        if is_flush && !has_gaps || is_table && self.separator == Separator::Spaces {
            return;
        }
        let is_in_even_columns = |row: &GridRow| {
            let columns =
                row.body.chars().zip(if row.is_enclosed { 0 } else { row.indent - margin }..);
            columns.filter(|&(c, _)| c != ' ').all(|(_, column)| column % 2 == 0)
        };
        (self.separator, self.margin) = (Separator::None, Some(margin));
        if has_tabs {
            let message = "the dead cells are blank and the file has tabs, so the columns are \
                           unclear: write `.` or `0` for dead cells, or separate them with commas";
            self.ambiguity = Some(Error::invalid(message));
        } else if self.alphabet.chosen.is_some() {
            // The caller has said that all else is dead.
        } else if rows().all(is_in_even_columns) {
            let message = "a space within a row may be a dead cell, or only stand between cells: \
                           remove such spaces or, if they are dead cells, say which symbol is alive";
            self.ambiguity = Some(Error::invalid(message).avoided_by(Setting::Alive));
        } else if !rows().all(|row| row.is_enclosed) {
            self.warnings.push("the spaces in and before the rows were read as dead cells".into());
        }
    }

    fn is_cells_format(&self) -> bool {
        self.is_untitled
            && self.separator == Separator::None
            && self.symbols.iter().all(|&symbol| is_in_cells_format(symbol))
    }

    /// A comment or a border below several rows may end the grid, as `# Generation 1` does.
    fn settle_dividers(&mut self, paragraph: &Paragraph, lines: &[&str]) {
        let mut groups = paragraph.rows.chunk_by(|a, b| a.at + 1 == b.at);
        let Some((first @ [_, .., last], second)) = groups.next().zip(groups.next()) else {
            return;
        };
        let between = || lines[last.at + 1..second[0].at].iter().map(|line| line.trim_ascii());
        let is_divider = |line: &&str| !line.is_empty() && !line.starts_with('!');
        let Some(divider) = between().find(is_divider) else { return };
        let is_new_grid = first.len() == second.len() || between().any(str::is_empty);
        if is_new_grid && !self.is_cells_format() {
            self.height = Some(first.len() as u64);
        } else {
            let divider = quoted(divider);
            self.warnings.push(format!("the rows above and below {divider} were read as one grid"));
        }
    }

    fn settle_blank_lines(&mut self, paragraph: &Paragraph, lines: &[&str]) {
        let is_apart = |above: usize, below: usize| {
            lines[above + 1..below].iter().any(|line| line.trim_ascii().is_empty())
        };
        let groups = paragraph.rows.chunk_by(|a, b| !is_apart(a.at, b.at));
        let heights: Vec<_> = groups.map(<[_]>::len).collect();
        let is_numbers = self.symbols.iter().all(char::is_ascii_digit);
        let is_table = is_numbers || matches!(self.separator, Separator::Mark(_));
        // Whoever spells out the dead cells at the end of a row would spell out a dead row too.
        let is_spelt_out = is_even(&paragraph.rows)
            && paragraph.rows.iter().any(|row| row.body.ends_with(is_usually_dead));
        if is_table {
            self.blank_line = BlankLine::Nothing;
        }
        if heights.len() < 2 || !is_table && !is_spelt_out {
            return;
        }
        let is_regular = heights.iter().all(|&height| height == heights[0]);
        let is_cells_format = self.is_cells_format();
        let reading = match heights[0] {
            _ if is_cells_format && !is_regular => return,
            _ if is_cells_format || !is_regular && !is_table => "read as dead rows",
            2.. if is_regular => return self.blank_line = BlankLine::End,
            _ if is_regular && is_table => return,
            _ => {
                self.blank_line = BlankLine::Nothing;
                "skipped, and not read as dead rows"
            }
        };
        self.warnings.push(format!("the blank lines between the rows were {reading}"));
    }

    /// How many characters of a line could be cells of this grid, and how many could not.
    fn count_symbols(&self, line: &str) -> (usize, usize) {
        let visible = line.chars().filter(|&c| !" ,;|\"'[](){}".contains(c));
        let (ours, foreign): (Vec<_>, Vec<_>) = visible.partition(|c| self.symbols.contains(c));
        (ours.len(), foreign.len())
    }

    /// Whether a line that is no row of `width` cells is more likely a faulty one than other text.
    pub(super) fn resembles_row(&self, line: &str, width: usize) -> bool {
        let line = before_closing_fence(line);
        let (ours, foreign) = self.count_symbols(line);
        let fields: Vec<_> = self.separator.fields(line).take(width + 1).collect();
        let is_cell = |field: &&&str| symbol_of(field).is_some_and(|c| self.symbols.contains(&c));
        let cells = fields.iter().filter(is_cell).count();
        let is_word = line.contains(|c: char| c.is_alphabetic() && !self.symbols.contains(&c));
        ours > foreign && (!is_word || foreign == 1)
            || ours > 0 && ours + foreign > 2 && !line.contains(char::is_alphanumeric)
            || fields.len() == width && (!is_word || 2 * cells > width)
    }

    /// Whether a `#` line that is no row is more likely a faulty one than a comment.
    pub(super) fn has_slip(&self, line: &str, width: usize) -> bool {
        let (ours, foreign) = self.count_symbols(line);
        let cells = self.separator.fields(line).count();
        let is_mostly_cells =
            foreign == 1 || (2..=ours).contains(&foreign) && !line.starts_with("# ");
        let is_symbols = foreign > 0 && !is_remark(line);
        self.symbols.contains(&'#') && (is_symbols || cells == width && ours > 1 && is_mostly_cells)
            || is_spreadsheet_error(line)
    }

    /// Whether a title starts or ends with what could be a row, as `grid = """.#.` does.
    fn holds_row(&self, line: &str, width: usize) -> bool {
        let visible = || line.chars().filter(|&c| !" ,;\"'".contains(c));
        let is_cell = |c: &char| self.symbols.contains(c);
        let (at_start, at_end) =
            (visible().take_while(is_cell), visible().rev().take_while(is_cell));
        width > 1 && at_start.count().max(at_end.count()) >= width
    }
}

/// The error for rows whose cells would land in the wrong columns.
fn unclear_columns(paragraph: &Paragraph, alphabet: &Alphabet) -> Option<Error> {
    let rows = || paragraph.rows.iter();
    let has_border = |row: &GridRow| row.is_enclosed && row.line.starts_with(['|', '│']);
    if rows().any(has_border) && rows().any(|row| !row.is_enclosed && row.line.contains(['|', '│']))
    {
        return Some(Error::invalid(
            "only some rows have a bar at each end, so the columns are unclear: write `.` for \
             dead cells",
        ));
    }
    let numbers = |row: &GridRow| {
        let words = row.body.split([' ', ',', ';']).filter(|word| !word.is_empty());
        words.map(|word| word.parse::<i64>().ok().map(|_| 1)).sum::<Option<usize>>()
    };
    let counts = rows().map(numbers).collect::<Option<Vec<_>>>()?;
    let has_dead = rows().flat_map(|row| &row.symbols).any(|&symbol| !alphabet.is_chosen(symbol));
    let is_table = counts.iter().all(|&count| count > 1 && count == counts[0]);
    let is_misread = rows().any(|row| row.separator == Separator::None);
    (alphabet.chosen.is_some() && has_dead && is_table && is_misread).then(|| {
        Error::invalid("a cell is one symbol, but some of these numbers are longer: write 0 and 1")
    })
}

fn evidence(paragraph: &Paragraph, style: &GridStyle, sample: &Sample) -> Evidence {
    let rows = &paragraph.rows[..];
    let (row, last) = (&rows[0], rows[rows.len() - 1].at);
    let is_chosen = style.alphabet.chosen.is_some();
    let is_closed = |line: &str| before_closing_fence(line).len() < line.len() || is_fence(line);
    let is_last = is_closed(sample.lines[last])
        || sample.lines.get(paragraph.end).is_none_or(|line| is_fence(line.trim_ascii()));
    let has_alive = rows.iter().any(|row| row.has_live_symbol());
    if style.symbols.is_empty() {
        Evidence::None
    } else if paragraph.is_banner() && !is_chosen {
        let is_alone = rows.len() == 1 && (row.width == 1 || !is_last);
        let may_head_comments = !sample.is_whole && !paragraph.comments.is_empty();
        if is_alone || may_head_comments || paragraph.encloses_comment() {
            Evidence::None
        } else {
            Evidence::Weak
        }
    } else if style.is_untitled && (is_last || has_alive && !row.line.contains(char::is_numeric)) {
        if rows.len() == 1 && !is_last { Evidence::Weak } else { Evidence::Strong }
    } else if rows.iter().all(|row| is_border(row.line)) && !is_last {
        Evidence::None
    } else if rows.len() > 1 && rows.iter().any(|row| row.width > 1) {
        let is_dense = rows.windows(2).any(|pair| pair[0].at + 1 == pair[1].at);
        let may_be_sizes = rows.len() == 2 && row.width <= 4 && is_number(row.line);
        if is_dense && (is_last || !may_be_sizes) {
            Evidence::Strong
        } else if is_dense || is_last || rows.len() > 2 {
            Evidence::Weak
        } else {
            Evidence::None
        }
    } else if is_last && has_alive && (row.width > 2 || rows.len() > 1) {
        Evidence::Weak
    } else {
        Evidence::None
    }
}

/// The numbers of `3 4`, `3x4` or `3,4`.
fn two_numbers(line: &str) -> Option<[u64; 2]> {
    let (a, b) = line.trim_ascii().split_once([' ', ',', 'x', 'X', '×'])?;
    let b = b.trim_start_matches([' ', 'x']);
    let has_leading_zero = a.len() > 1 && a.starts_with('0') || b.len() > 1 && b.starts_with('0');
    Some([a.parse().ok()?, b.parse().ok()?]).filter(|_| !has_leading_zero)
}

/// The size that the last line above a grid gives, or the last two.
fn stated_size(above: &[&str]) -> Option<[u64; 2]> {
    let size = match above {
        [.., a, b] if b.trim_ascii().parse::<u64>().is_ok() => two_numbers(&format!("{a} {b}")),
        [.., line] => two_numbers(line),
        [] => None,
    };
    size.filter(|size| !size.contains(&0))
}
