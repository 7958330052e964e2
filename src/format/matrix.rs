//! A JSON matrix such as `[[0,1,0],[0,0,1]]`, which stands for a window of that size.

use std::io::{self, Write};

use super::draft::Draft;
use super::pen::Pen;
use super::runs::{Distance, for_each_row, spell_row};
use super::text::Text;
use crate::error::{Error, Result};
use crate::pattern::{Cells, Pattern, first_cell_on};
use crate::rule::{Board, Rule};

pub(super) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let (mut pen, mut width) = (Pen::default(), None);
    let height = read_list(text, |text| {
        let length = read_list(text, |text| {
            let Some(cell @ (b'0' | b'1')) = text.peek()? else {
                return Err(unexpected(text, "a cell, 0 or 1,"));
            };
            pen.run(cell == b'1', 1);
            text.advance(1);
            // Programs that count in floating point write `1.0`.
            if text.ahead(2)?.starts_with(".0") {
                text.advance(1);
                text.skip_while(|byte| byte == b'0')?;
            }
            Ok(())
        })?;
        pen.down(1);
        match *width.get_or_insert(length) {
            width if width == length => Ok(()),
            width => Err(text.fault(format!(
                "this row has {length} cells and the first has {width}: make all rows equally long"
            ))),
        }
    })?;
    text.expect_end("the matrix")?;
    // No window is without cells, and `[]` is what an empty infinite board is saved as.
    if let Some(width @ 1..) = width {
        let board = Board::plane(width, height)?;
        draft.set_rule(Rule::life().with_board(board));
        draft.position = Some(first_cell_on(board, &(width.into(), height.into())));
    }
    Ok(pen.finish())
}

/// Reads `[item, item]`, and returns the number of items. A comma may follow the last.
fn read_list(text: &mut Text, mut item: impl FnMut(&mut Text) -> Result<()>) -> Result<u32> {
    if text.peek()? != Some(b'[') {
        return Err(unexpected(text, "a row such as `[0,1,0]`"));
    }
    text.advance(1);
    let mut count = 0_u32;
    while text.skip_space()? != Some(b']') {
        item(text)?;
        count = count.saturating_add(1);
        match text.skip_space()? {
            Some(b',') => text.advance(1),
            Some(b']') => {}
            _ => return Err(unexpected(text, "`,` or `]`")),
        }
    }
    text.advance(1);
    Ok(count)
}

fn unexpected(text: &Text, expected: &str) -> Error {
    if text.rest().is_empty() {
        return text.fault("the matrix ends before its last `]`: it may be cut short");
    }
    text.stray(&format!("is where {expected} belongs: a matrix is like [[0,1,0],[0,0,1]]"))
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    let Some(window) = pattern.saved_window() else { return writeln!(out, "[]") };
    let width = i64::from_exact(window.width().clone());
    for_each_row(&pattern.cells, &window, |y, runs| {
        out.write_all(if y == 0 { b"[[" } else { b",[" })?;
        spell_row(runs, width, *b"01", *b",", out)?;
        out.write_all(b"]")
    })?;
    writeln!(out, "]")
}
