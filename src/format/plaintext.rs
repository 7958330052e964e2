//! Plaintext, or `.cells`: `!` comments, and a picture with `.` for dead and `O` for alive.

use std::io::{self, Write};

use super::comments::write_comments;
use super::draft::Draft;
use super::pen::Pen;
use super::runs::{Distance, for_each_row, spell_row};
use super::text::{Text, strip_any_case};
use crate::error::Result;
use crate::pattern::{Cells, Pattern};

fn is_cell(byte: u8) -> bool {
    matches!(byte, b'.' | b'O' | b'o' | b'*' | b'X')
}

pub(super) fn is_row(line: &str) -> bool {
    line.bytes().all(is_cell)
}

pub(super) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let mut pen = Pen::default();
    let mut indent = text.place().column() - 1;
    let (mut first_indent, mut uneven, mut has_dots) = (None, None, false);
    loop {
        match text.peek()? {
            None => break,
            Some(b' ') => {
                text.advance(1);
                indent += 1;
                continue;
            }
            Some(b'\n') => {
                text.advance(1);
                pen.down(first_indent.is_some().into());
            }
            Some(b'!' | b'#') => {
                text.next_line()?;
                let comment = &text.line()[1..];
                match strip_any_case(comment, "Name:") {
                    Some(name) => draft.add_name(name),
                    None => draft.add_comment(comment),
                }
                text.skip_line()?;
            }
            Some(_) => {
                if text.at_closing_fence()? {
                    break;
                }
                if *first_indent.get_or_insert(indent) != indent && uneven.is_none() {
                    uneven = Some(text.fault(
                        "the rows are indented unevenly: if the spaces are dead cells, write `.` \
                         for them",
                    ));
                }
                has_dots |= read_row(text, &mut pen)?;
            }
        }
        indent = 0;
    }
    if first_indent.is_none() {
        return Err(text.fault("the file holds `!` comments but no rows: it may be cut short"));
    }
    uneven.filter(|_| !has_dots).map_or_else(|| Ok(pen.finish()), Err)
}

/// Draws one row of a picture, and moves to the next line. Tells whether it had a dead cell.
pub(super) fn read_row(text: &mut Text, pen: &mut Pen) -> Result<bool> {
    let mut has_dots = false;
    text.skip_while(|byte| {
        if is_cell(byte) {
            pen.run(byte != b'.', 1);
            has_dots |= byte == b'.';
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
        Some(_) => {
            return Err(text.stray("is not a cell: write `.` for dead and `O` or `*` for alive"));
        }
    }
    pen.down(1);
    Ok(has_dots)
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    if pattern.name.is_none() && pattern.comments.is_empty() {
        // Other programs know the format by its first character.
        writeln!(out, "!Name:")?;
    }
    write_comments(pattern, "!Name: ", "! ", out)?;
    let Some(rect) = pattern.saved_rect() else { return writeln!(out, ".") };
    let width = i64::from_exact(rect.width().clone());
    for_each_row(&pattern.cells, &rect, |_, runs| {
        spell_row(runs, width, *b".O", [], out)?;
        writeln!(out)
    })
}
