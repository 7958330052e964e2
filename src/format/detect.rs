//! Finds a file's format by its content, past any fences, titles and `#` lines, and has it read.

use super::draft::Draft;
use super::text::{Text, strip_any_case};
use super::{apgcode, life, macrocell, matrix, plaintext, rle};
use crate::error::{Error, Result, quoted};
use crate::pattern::Cells;

/// How far below a title its pattern may start.
const LOOKAHEAD: usize = 16 << 10;

type Parser = fn(&mut Text, &mut Draft) -> Result<Cells>;

pub(super) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let mut preamble = rle::Preamble::default();
    let (mut titled, mut blank) = (false, true);
    while text.next_line()? {
        blank = false;
        let line = text.line();
        if let fence @ 1.. = line.len() - without_fence(line).len() {
            text.advance(fence);
            continue;
        }
        if rle::is_header(line) {
            return rle::read(text, draft, preamble);
        } else if let Some(parser) = announced(line) {
            return parser(text, draft);
        } else if line.starts_with('#') {
            preamble.read_line(text, draft)?;
        } else if line.starts_with('<') && !titled {
            return Err(text.fault_in(
                line,
                "starts HTML or XML, not a pattern: download the raw file, or copy the pattern out \
                 of the page",
            ));
        } else if titled || is_title(text)? {
            titled = true;
            if let Some((before, _)) = text.line().split_once("#CXRLE") {
                return Err(text.fault_in(before, "hides the `#CXRLE` that follows it: remove it"));
            }
        } else {
            return read_unannounced(text, draft, preamble);
        }
        text.skip_line()?;
    }
    Err(Error::invalid(if blank {
        "the file is empty: it holds no pattern"
    } else {
        "the file holds comments but no pattern: it may be cut short"
    }))
}

/// What follows an opening fence. Markdown's may name a language.
fn without_fence(line: &str) -> &str {
    if let Some(rest) = strip_any_case(line, "[code]") {
        return rest;
    }
    let rest = line.trim_start_matches(['`', '~']);
    let language = rest.trim_ascii_start().bytes().all(|byte| byte.is_ascii_alphanumeric());
    match line.len() - rest.len() {
        3.. if language => "",
        3.. => rest,
        _ => line,
    }
}

/// The parser for a line that leaves no doubt about the format, other than an RLE header.
fn announced(line: &str) -> Option<Parser> {
    let starts = |prefix| strip_any_case(line, prefix).is_some();
    if starts("[M2]") {
        Some(macrocell::read)
    } else if life::is_signature(line) {
        Some(life::read)
    } else if starts("#MCell") {
        Some(refuse_mcell)
    } else if starts("!Name:") {
        Some(plaintext::read)
    } else {
        None
    }
}

/// Whether the line is a title: whatever it looks like, a pattern announces itself below it before
/// any cells come.
fn is_title(text: &mut Text) -> Result<bool> {
    let line = text.line();
    if rle::is_surely_data(line) || line.starts_with('!') && !line.starts_with("![") {
        return Ok(false);
    }
    let lines = text.ahead(LOOKAHEAD)?.lines().skip(1);
    let mut lines = lines.map(|line| without_fence(line.trim_ascii()).trim_ascii());
    let announces = |line| rle::is_header(line) || announced(line).is_some();
    Ok(lines.find(|line| announces(line) || rle::is_surely_data(line)).is_some_and(announces))
}

fn read_unannounced(text: &mut Text, draft: &mut Draft, preamble: rle::Preamble) -> Result<Cells> {
    let line = text.line();
    let after_bracket = text.rest().strip_prefix('[').map(str::trim_ascii_start);
    if after_bracket.is_some_and(|rest| rest.starts_with(['[', ']', '0', '1'])) {
        matrix::read(text, draft)
    } else if life::is_row(line) && preamble.has_block() {
        life::read_unannounced(text, draft, preamble.into_block())
    } else if line.starts_with('!') || plaintext::is_row(line) && !rle::ends_below(text.rest()) {
        plaintext::read(text, draft)
    } else if apgcode::is_code(line) {
        apgcode::read(text)
    } else if line.chars().any(char::is_control) {
        Err(Error::invalid("this is a picture or other binary data, not a pattern file"))
    } else if rle::may_be_data(line) {
        rle::read(text, draft, preamble)
    } else {
        Err(text.fault_in(
            line,
            "is prose or other text, not a pattern: no RLE header such as `x = 3, y = 3` follows \
             it, and it starts no .cells, Life 1.05 or 1.06, macrocell or JSON matrix file",
        ))
    }
}

fn refuse_mcell(text: &mut Text, _: &mut Draft) -> Result<Cells> {
    let lines = text.ahead(LOOKAHEAD)?.lines().map(str::trim_ascii);
    let named =
        lines.filter_map(|line| line.strip_prefix("#GAME ").or(line.strip_prefix("#RULE ")));
    let rule = named.collect::<Vec<_>>().join(" ");
    let rule = if rule.is_empty() { rule } else { format!(" with the rule {}", quoted(&rule)) };
    Err(Error::unsupported(format!(
        "this is an MCell file{rule}, which is out of scope: open it in Golly, and save it as RLE \
         if it has two states"
    )))
}
