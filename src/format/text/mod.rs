//! The window on a file's clean text that every parser reads through, by lines or by bytes.
//!
//! Lines and columns are counted only when text leaves the window or an error needs them.

mod decoder;
mod markup;
mod netpbm_header;

use std::io::Read;

use memchr::{memchr, memchr_iter};

use self::decoder::Decoder;
pub(crate) use self::decoder::{READING, with_head};
pub(crate) use self::markup::*;
pub(crate) use self::netpbm_header::netpbm_kind;
use crate::error::{Error, Result, quoted};
use crate::limits::{Budget, MAX_COMMENT_BYTES};

pub(crate) struct Text<'a> {
    /// `None` if all the text is in the window.
    source: Option<Decoder<'a>>,
    window: String,
    /// The next unread byte of the window.
    cursor: usize,
    /// Where the line ends that [`Self::next_line`] found.
    line_end: usize,
    /// The location of the window's first byte.
    start: Location,
    /// How many bytes have left the window.
    passed: u64,
    /// Whether the `>` that start lines are turned into spaces.
    is_quoted: bool,
    budget: Budget,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) line: u64,
    column: u64,
    /// Only spaces come before it on its line.
    leading: bool,
}

impl Location {
    pub(crate) const FIRST: Self = Self { line: 1, column: 1, leading: true };

    pub(crate) fn after(self, text: &str) -> Self {
        let line = self.line + memchr_iter(b'\n', text.as_bytes()).count() as u64;
        let (from, tail) = text.rsplit_once('\n').map_or((self, text), |(_, t)| (Self::FIRST, t));
        let leading = from.leading && tail.bytes().all(|byte| byte == b' ');
        Self { line, column: from.column + tail.chars().count() as u64, leading }
    }

    pub(crate) fn blame(self, error: Error) -> Error {
        error.at(self.line, self.column)
    }
}

impl<'a> Text<'a> {
    pub(crate) fn open(bytes: &'a mut dyn Read, budget: Budget) -> Result<Self> {
        Ok(Self { source: Some(Decoder::open(bytes)?), ..Self::of("", Location::FIRST, budget) })
    }

    /// A part of a file's clean text, from the location `start`.
    pub(crate) fn of(part: &str, start: Location, budget: Budget) -> Self {
        let window = part.to_owned();
        Self {
            source: None,
            window,
            cursor: 0,
            line_end: 0,
            start,
            passed: 0,
            is_quoted: false,
            budget,
        }
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Whether the file is a binary picture, whose bytes come as characters of the same value.
    pub(crate) fn is_raw(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.is_raw)
    }

    /// Whether a space in the text so far was a tab in the file.
    pub(crate) fn has_tabs(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.cleaner.has_tabs)
    }

    /// How many bytes of text have been read.
    pub(crate) fn offset(&self) -> u64 {
        self.passed + self.cursor as u64
    }

    /// Makes sure that a compressed file was whole, however much of it was read.
    pub(crate) fn verify(self) -> Result<()> {
        self.source.map_or(Ok(()), |mut source| source.verify(&self.budget))
    }

    /// From here on, takes the `>` with which mail and forums quote a line for a space.
    pub(crate) fn unquote(&mut self) {
        self.is_quoted = true;
        self.blank_quote_marks(self.cursor);
    }

    fn blank_quote_marks(&mut self, mut at: usize) {
        while let Some(distance) = memchr(b'>', &self.window.as_bytes()[at..]) {
            let start = at + distance;
            at = self.window.len() - self.window[start..].trim_start_matches(['>', ' ']).len();
            if self.starts_line(start) {
                self.window.replace_range(start..at, &" ".repeat(at - start));
            }
        }
    }

    /// The unread text that is in the window.
    pub(crate) fn rest(&self) -> &str {
        &self.window[self.cursor..]
    }

    pub(crate) fn advance(&mut self, bytes: usize) {
        self.cursor += bytes;
    }

    /// The unread text: at least `bytes` of it, unless the file ends sooner.
    pub(crate) fn ahead(&mut self, bytes: usize) -> Result<&str> {
        while self.window.len() - self.cursor < bytes && self.refill()? {}
        Ok(self.rest())
    }

    fn refill(&mut self) -> Result<bool> {
        // The window doubles as it grows, and may be copied then.
        self.budget.check_growth(self.window.len(), 3 * self.window.len(), READING)?;
        self.start = self.location();
        self.passed += self.cursor as u64;
        self.window.drain(..self.cursor);
        self.line_end = self.line_end.saturating_sub(std::mem::take(&mut self.cursor));
        let (Some(source), old_end) = (&mut self.source, self.window.len()) else {
            return Ok(false);
        };
        let has_more = source.read_into(&mut self.window)?;
        if self.is_quoted {
            self.blank_quote_marks(old_end);
        }
        Ok(has_more)
    }

    pub(crate) fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.ahead(1)?.bytes().next())
    }

    /// Skips the bytes that `skip` accepts, which make whole characters, and peeks at the next.
    pub(crate) fn skip_while(&mut self, mut skip: impl FnMut(u8) -> bool) -> Result<Option<u8>> {
        loop {
            let rest = &self.window.as_bytes()[self.cursor..];
            let skipped = rest.iter().position(|&byte| !skip(byte));
            self.cursor += skipped.unwrap_or(rest.len());
            if let Some(skipped) = skipped {
                return Ok(Some(rest[skipped]));
            }
            if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Skips spaces and line ends, and peeks at the next byte.
    pub(crate) fn skip_space(&mut self) -> Result<Option<u8>> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\n'))
    }

    /// Skips spaces and line ends, and brings the line from there into the window. `false` at the
    /// end of the file.
    pub(crate) fn next_line(&mut self) -> Result<bool> {
        if self.skip_space()?.is_none() {
            return Ok(false);
        }
        self.find_line_end(MAX_COMMENT_BYTES)?;
        Ok(true)
    }

    /// Brings all of the line that [`Self::next_line`] found into the window, however long it is.
    pub(crate) fn extend_line(&mut self) -> Result<()> {
        if self.line_end == self.window.len() { self.find_line_end(usize::MAX) } else { Ok(()) }
    }

    fn find_line_end(&mut self, longest: usize) -> Result<()> {
        let mut searched = 0;
        let length = loop {
            if let Some(end) = memchr(b'\n', &self.rest().as_bytes()[searched..]) {
                break searched + end;
            }
            searched = self.rest().len();
            if searched > longest || !self.refill()? {
                break searched;
            }
        };
        self.line_end = self.cursor + length;
        Ok(())
    }

    /// As [`Self::next_line`], but a closing fence is an end too.
    pub(crate) fn next_line_in_fence(&mut self) -> Result<bool> {
        Ok(self.next_line()? && !self.at_closing_fence()?)
    }

    /// Whether the next byte starts a forum's or Markdown's closing fence.
    pub(crate) fn at_closing_fence(&mut self) -> Result<bool> {
        if !matches!(self.peek()?, Some(b'[' | b'`' | b'~')) {
            return Ok(false);
        }
        Ok(starts_closing_fence(self.ahead(CLOSING_TAG.len())?))
    }

    /// The unread part of the line that [`Self::next_line`] found, without its trailing spaces. An
    /// enormous line is cut somewhere after [`MAX_COMMENT_BYTES`].
    pub(crate) fn line(&self) -> &str {
        self.window[self.cursor..self.line_end.max(self.cursor)].trim_ascii_end()
    }

    /// As [`Self::line`], for a line of which nothing may be missed.
    pub(crate) fn whole_line(&self) -> Result<&str> {
        if self.line_end.saturating_sub(self.cursor) > MAX_COMMENT_BYTES {
            return Err(self.location().blame(Error::too_large(format!(
                "{} goes on for more than {MAX_COMMENT_BYTES} bytes, which is the limit for such a \
                 line: shorten it",
                quoted(self.line())
            ))));
        }
        let line = self.line();
        // A forum's closing fence may follow on the last line.
        let end = line.len().saturating_sub(CLOSING_TAG.len());
        let fenced = line.get(end..).is_some_and(|tail| tail.eq_ignore_ascii_case(CLOSING_TAG));
        Ok(if fenced { &line[..end] } else { line })
    }

    /// Moves to the start of the next line.
    pub(crate) fn skip_line(&mut self) -> Result<()> {
        self.cursor = self.cursor.max(self.line_end);
        if self.skip_while(|byte| byte != b'\n')?.is_some() {
            self.advance(1);
        }
        Ok(())
    }

    /// Whether only spaces have been read on this line.
    pub(crate) fn at_line_start(&self) -> bool {
        self.starts_line(self.cursor)
    }

    fn starts_line(&self, at: usize) -> bool {
        let before = self.window[..at].bytes().rfind(|&byte| byte != b' ');
        before.map_or(self.start.leading, |byte| byte == b'\n')
    }

    /// The spaces before the next unread byte, if nothing else is before it on its line.
    pub(crate) fn indent(&self) -> usize {
        if self.at_line_start() { self.location().column as usize - 1 } else { 0 }
    }

    /// The location of the next unread byte.
    pub(crate) fn location(&self) -> Location {
        self.start.after(&self.window[..self.cursor])
    }

    /// The location of `part`, which is a slice of the window.
    pub(crate) fn location_of(&self, part: &str) -> Location {
        let offset = part.as_ptr().addr().wrapping_sub(self.window.as_ptr().addr());
        self.window.get(..offset).map_or_else(|| self.location(), |before| self.start.after(before))
    }

    /// An error at `part`, which is a slice of the window. The message goes on from quoting it.
    pub(crate) fn fault_in(&self, part: &str, complaint: &str) -> Error {
        self.location_of(part).blame(Error::invalid(format!("{} {complaint}", quoted(part))))
    }

    /// An error at the next character. The message goes on from quoting it.
    pub(crate) fn stray(&self, complaint: &str) -> Error {
        let next = self.rest().chars().next().map_or(0, char::len_utf8);
        self.fault_in(&self.rest()[..next], complaint)
    }

    /// An error at the next unread byte.
    pub(crate) fn fault(&self, message: impl Into<String>) -> Error {
        self.location().blame(Error::invalid(message))
    }
}
