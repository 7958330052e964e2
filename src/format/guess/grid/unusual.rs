//! Finds the symbols of a grid that is not written in the usual ones.

use super::row::{GridRow, Separator, body_of, is_comment};
use super::symbols::{Alphabet, BLANK, EMOJI_SELECTOR, is_usually_dead, symbol_of};
use crate::format::guess::sample::Sample;

/// More are not collected, since that is no grid.
const MOST_SYMBOLS: usize = 64;

impl Alphabet {
    /// With any unusual symbols of the longest run of equally long lines that is surely a grid: it
    /// has just two symbols, or else one that the caller has named.
    pub(crate) fn extended_for(mut self, sample: &Sample) -> Self {
        let runs = sample.lines.chunk_by(|a, b| length(a) == length(b)).filter(|run| run.len() > 1);
        let grids = runs.map(|run| without_title(run, &self)).filter(|run| is_grid(run, &self));
        let symbols = match grids.min_by_key(|run| std::cmp::Reverse(run.len())) {
            Some(run) => symbols_of(run, &self),
            None => symbols_beside_chosen(&sample.lines, &self),
        };
        // The start of a long row of RLE.
        if sample.is_whole || !symbols.contains(&'b') {
            self.unusual = symbols;
        }
        self
    }
}

fn length(line: &str) -> usize {
    line.trim_ascii().chars().filter(|&c| c != EMOJI_SELECTOR).count()
}

fn symbols_of(lines: &[&str], alphabet: &Alphabet) -> Vec<char> {
    let mut symbols = Vec::new();
    for line in lines {
        let (body, _) = body_of(line, false, alphabet);
        for symbol in Separator::of(body, alphabet).fields(body).filter_map(symbol_of) {
            if symbol != BLANK && !symbols.contains(&symbol) && symbols.len() < MOST_SYMBOLS {
                symbols.push(symbol);
            }
        }
    }
    symbols
}

/// A title or a size may happen to be as long as the rows. It has a letter or digit of its own.
fn without_title<'r, 'a>(run: &'r [&'a str], alphabet: &Alphabet) -> &'r [&'a str] {
    let is_own = |c: char| {
        c.is_alphanumeric() && !alphabet.contains(c) && !run[1..].iter().any(|row| row.contains(c))
    };
    let is_title =
        run[0].chars().take(MOST_SYMBOLS).any(is_own) && symbols_of(run, alphabet).len() > 2;
    &run[usize::from(is_title)..]
}

fn is_grid(run: &[&str], alphabet: &Alphabet) -> bool {
    if run.len() < 2 || length(run[0]) < 2 || run.iter().any(|line| is_comment(line, alphabet)) {
        return false;
    } else if alphabet.chosen.is_some() {
        return run.iter().any(|line| line.contains(|c| alphabet.is_chosen(c)));
    }
    let symbols = symbols_of(run, alphabet);
    let may_be_numbers = symbols.iter().all(char::is_ascii_digit)
        && (run.len() < 3 || run[0].split([' ', ',', ';']).filter(|n| !n.is_empty()).count() == 2);
    let is_text = |symbol: &char| symbol.is_control() || "$![](){}`=".contains(*symbol);
    let is_markers = run.iter().all(|line| line.starts_with('#')) && length(run[0]) == 2;
    symbols.len() == 2 && !may_be_numbers && !symbols.iter().any(is_text) && !is_markers
}

/// For ragged rows, or a single one: the symbols of the lines that hold a named one, unless some
/// such line needs no others.
fn symbols_beside_chosen(lines: &[&str], alphabet: &Alphabet) -> Vec<char> {
    let with_chosen = || lines.iter().filter(|line| line.contains(|c| alphabet.is_chosen(c)));
    let may_be_row = |line: &&str| {
        !line.trim_ascii().contains(' ') || Separator::of(line, alphabet) != Separator::None
    };
    let rows: Vec<_> = with_chosen().copied().filter(may_be_row).collect();
    let symbols = symbols_of(&rows, alphabet);
    let has_usual_row = with_chosen().any(|line| GridRow::parse(line, false, alphabet).is_some());
    let is_all = rows.len() == lines.iter().filter(|line| length(line) > 0).count();
    let lacks_dead = !symbols.iter().copied().any(is_usually_dead);
    if !has_usual_row || is_all && lacks_dead { symbols } else { Vec::new() }
}
