//! Netpbm's portable bitmap, in which black is alive.
//!
//! ```text
//! P1          or P4
//! # comments
//! 3 3         the width and the height
//! 010         P1 has a digit for each cell. P4 has a bit, the highest first,
//! 001         and starts each row with a new byte
//! 111
//! ```

use crate::error::{Error, Result};
use crate::format::draft::{Draft, Pen};
use crate::format::text::Text;
use crate::pattern::Cells;

/// Reads from the `P`. The bytes of a P4 file come as characters of the same value.
pub(crate) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let is_raw = text.is_raw();
    let is_packed = match text.ahead(2)?.as_bytes() {
        [b'P', b'1', ..] => false,
        [b'P', b'4', ..] if is_raw => true,
        [b'P', b'2' | b'3' | b'5' | b'6', ..] => {
            return Err(Error::invalid(
                "this is a grey or colour picture, in which any shade may be alive: convert it to \
                 PBM, with black for alive",
            ));
        }
        _ => return Err(text.fault("a PBM file starts with `P1` or `P4`, and then its size")),
    };
    text.advance(2);
    let (width, height) = (read_size(text, draft)?, read_size(text, draft)?);
    let mut pen = Pen::new(text.budget());
    if is_packed {
        // One white space ends the header.
        next_byte(text)?;
    }
    for _ in 0..if width == 0 { 0 } else { height } {
        if is_packed {
            read_bits(text, width, &mut pen)?;
        } else {
            read_digits(text, width, &mut pen, draft)?;
        }
        pen.down(1);
        pen.check()?;
    }
    match skip_comments(text, draft)? {
        Some(b'P') => draft.warn_of_unread(text, "picture"),
        Some(byte) if is_packed || byte.is_ascii_digit() => {
            let message =
                format!("the picture has more than {width}x{height} cells: correct its size");
            return Err(text.fault(message));
        }
        _ => {}
    }
    draft.grid_size = Some([width, height]);
    pen.finish()
}

/// Skips white space and comments, and peeks at the next byte.
fn skip_comments(text: &mut Text, draft: &mut Draft) -> Result<Option<u8>> {
    loop {
        let next = text.skip_while(|byte| byte.is_ascii_whitespace())?;
        if next != Some(b'#') {
            return Ok(next);
        }
        text.next_line()?;
        draft.add_name_or_comment(&text.line()[1..]);
        text.skip_line()?;
    }
}

fn read_size(text: &mut Text, draft: &mut Draft) -> Result<u64> {
    if !skip_comments(text, draft)?.is_some_and(|byte| byte.is_ascii_digit()) {
        return Err(text.fault("a width and a height belong here, as in `P1 3 3`"));
    }
    let mut size = 0_u64;
    text.skip_while(|byte| {
        if byte.is_ascii_digit() {
            size = size.saturating_mul(10).saturating_add((byte - b'0').into());
        }
        byte.is_ascii_digit()
    })?;
    Ok(size)
}

fn cut_short(text: &Text) -> Error {
    text.fault("the picture has fewer cells than its size says: it may be cut short")
}

fn next_byte(text: &mut Text) -> Result<u8> {
    let Some(byte) = text.ahead(1)?.chars().next() else { return Err(cut_short(text)) };
    text.advance(byte.len_utf8());
    Ok(byte as u8)
}

fn read_bits(text: &mut Text, width: u64, pen: &mut Pen) -> Result<()> {
    for first in (0..width).step_by(8) {
        let byte = next_byte(text)?;
        (0..(width - first).min(8)).for_each(|bit| pen.run(byte << bit & 0x80 != 0, 1));
    }
    Ok(())
}

fn read_digits(text: &mut Text, width: u64, pen: &mut Pen, draft: &mut Draft) -> Result<()> {
    let mut missing = width;
    loop {
        text.skip_while(|byte| {
            let is_cell = missing > 0 && matches!(byte, b'0' | b'1');
            if is_cell {
                pen.run(byte == b'1', 1);
                missing -= 1;
            }
            is_cell || missing > 0 && byte == b' '
        })?;
        if missing == 0 {
            return Ok(());
        }
        match skip_comments(text, draft)? {
            Some(b'0' | b'1') => {}
            Some(_) => {
                return Err(text.stray("is not a cell: write `0` for dead and `1` for alive"));
            }
            None => return Err(cut_short(text)),
        }
    }
}
