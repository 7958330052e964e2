//! Life 1.05, which is blocks of rows that each start at a `#P x y`, and Life 1.06, which is a line
//! `x y` for each cell. Like Golly, one reader takes both kinds of line.

use crate::error::Result;
use crate::format::draft::{Draft, Pen, coordinates};
use crate::format::text::{Text, strip_any_case};
use crate::int::Int;
use crate::pattern::Cells;

pub(crate) fn is_signature(line: &str) -> bool {
    let version = strip_any_case(line, "#Life").map(str::trim_ascii_start);
    version.is_some_and(|version| version.starts_with("1.05") || version.starts_with("1.06"))
}

pub(crate) fn is_row(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'.' | b'*'))
}

/// Reads from the `#Life` line.
pub(crate) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    text.skip_line()?;
    draft.block = None;
    read_unsigned(text, draft)
}

/// Reads the lines after the `#Life` line or, in a file without one, after the first `#P`.
pub(crate) fn read_unsigned(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let (mut pen, mut placed) = (Pen::new(text.budget()), draft.block.is_some());
    if let Some((x, y)) = draft.block.take() {
        pen.start_at(x, &y);
    }
    let mut has_warned = false;
    while text.next_line_in_fence()? {
        pen.check()?;
        let line = text.line();
        match line.as_bytes() {
            [b'#', b'P'] => placed = true,
            [b'#', b'P', b' ' | b'-' | b'+' | b'0'..=b'9', ..] => {
                let (x, y) = coordinates(&text.whole_line()?[2..], text)?;
                pen.start_at(x, &y);
                placed = true;
            }
            [b'#', ..] if is_signature(line) && !has_warned => {
                let line = text.location().line;
                draft
                    .warn(format!("a second pattern starts at line {line}: both were read as one"));
                has_warned = true;
            }
            [b'#', ..] => read_remark(text, draft),
            [b'-' | b'+' | b'0'..=b'9', ..] => {
                let (x, y) = coordinates(text.whole_line()?, text)?;
                pen.start_at(x, &y);
                pen.run(true, 1);
                placed = true;
            }
            _ => {
                read_row(text, &mut pen)?;
                continue;
            }
        }
        text.skip_line()?;
    }
    draft.position = placed.then_some((Int::ZERO, Int::ZERO));
    pen.finish()
}

/// Draws one row of a block, and moves to the next line.
fn read_row(text: &mut Text, pen: &mut Pen) -> Result<()> {
    let is_cell = |byte| matches!(byte, b'.' | b'O' | b'o' | b'*' | b'X');
    text.skip_while(|byte| {
        if is_cell(byte) {
            pen.run(byte != b'.', 1);
        }
        is_cell(byte)
    })?;
    let spaced = text.peek()? == Some(b' ');
    match text.skip_while(|byte| byte == b' ')? {
        Some(b'\n') => text.advance(1),
        None => {}
        Some(byte) if spaced && is_cell(byte) => {
            return Err(text.stray("follows a space within a row: write `.` for a dead cell"));
        }
        Some(_) if text.at_closing_fence()? => {}
        Some(_) => return Err(text.stray("is not a cell: write `.` for dead and `*` for alive")),
    }
    pen.down(1);
    Ok(())
}

fn read_remark(text: &Text, draft: &mut Draft) {
    let line = text.line();
    match line.split_at_checked(2).unwrap_or((line, "")) {
        // It stands for the normal rule, but people used to RLE put a name there.
        ("#N", "") => draft.imply_rule("B3/S23", text.location()),
        ("#N", name) if name.starts_with(' ') => draft.add_name(name),
        ("#R" | "#r", rule) if rule.starts_with(' ') || rule.contains('/') => {
            draft.name_rule(rule.trim_ascii(), text);
        }
        ("#D" | "#C", comment) => draft.add_name_or_comment(comment),
        _ => draft.add_comment(&line[1..]),
    }
}
