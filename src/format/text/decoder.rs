//! Turns the bytes of a file into clean text, a chunk at a time. Every variation in how a file was
//! packed, encoded or pasted is mended here, so that no parser knows of it.
//!
//! The text is UTF-8, its lines end in `\n`, and its only other white space is the plain space.

use std::io::{self, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::netpbm_header::netpbm_kind;
use crate::error::{Error, Result};
use crate::limits::{Budget, MAX_TEXT, MAX_TEXT_BYTES};

/// The work, as messages about limits name it.
pub(crate) const READING: &str = "reading the pattern";

const LONGEST_MAGIC: usize = 8;
const LONGEST_PICTURE_HEADER: usize = 4 << 10;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// Chunks start small and grow, so that a small file does not pay for a large buffer.
const FIRST_CHUNK: usize = 2 << 10;
const LARGEST_CHUNK: usize = 64 << 10;

/// How the files start that people mistake for patterns.
const FOREIGN_FILES: &[(&[u8], &str)] = &[
    (b"\x89PNG", "a PNG picture"),
    (b"GIF87a", "a GIF picture"),
    (b"GIF89a", "a GIF picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"II*\0", "a TIFF picture"),
    (b"MM\0*", "a TIFF picture"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
    (b"PK\x03\x04", "a zip archive within another archive"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"BZh91AY", "a bzip2 archive"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (GZIP_MAGIC, "a gzip archive within another"),
];

pub(crate) struct Decoder<'a> {
    bytes: Box<dyn Read + 'a>,
    gzip: bool,
    /// A binary picture. Each byte becomes the character of its value, and nothing is mended.
    pub(super) is_raw: bool,
    chunk: Vec<u8>,
    /// How many bytes at the start of `chunk` wait for the rest of their character.
    carried: usize,
    total: u64,
    ended: bool,
    pub(super) cleaner: Cleaner,
}

impl<'a> Decoder<'a> {
    pub(crate) fn open(bytes: &'a mut dyn Read) -> Result<Self> {
        let (mut head, mut bytes) = with_head(bytes, LONGEST_MAGIC)?;
        let gzip = head.starts_with(GZIP_MAGIC);
        let explain = |error| read_error(error, gzip);
        if gzip {
            (head, bytes) =
                with_head(MultiGzDecoder::new(bytes), LONGEST_MAGIC).map_err(explain)?;
        }
        if let Some((_, what)) = FOREIGN_FILES.iter().find(|(magic, _)| head.starts_with(magic)) {
            let way_out = if what.contains("archive") {
                "unpack it first"
            } else {
                "give the pattern as plain text, such as RLE"
            };
            return Err(Error::invalid(format!("this is {what}, not a pattern: {way_out}")));
        }
        if head.starts_with(b"P4") {
            (head, bytes) = with_head(bytes, LONGEST_PICTURE_HEADER).map_err(explain)?;
        }
        let is_raw = netpbm_kind(&head) == Some(b'4');
        // The decoder knows UTF-16 by its byte-order mark, which some programs leave out.
        let missing_mark: &[u8] = match head[..] {
            [1..=0xfd, 0, 1..=255, 0, ..] => b"\xff\xfe",
            [0, 1..=255, 0, 1..=255, ..] => b"\xfe\xff",
            _ => b"",
        };
        let bytes =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).build(missing_mark.chain(bytes));
        let (bytes, chunk, cleaner) = (Box::new(bytes), vec![0; FIRST_CHUNK], Cleaner::default());
        Ok(Self { bytes, gzip, is_raw, chunk, carried: 0, total: 0, ended: false, cleaner })
    }

    /// Appends the next piece of text, which may be empty. `false` if the end had been reached.
    pub(crate) fn read_into(&mut self, text: &mut String) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        let filled = self.carried + self.read_chunk()?;
        let bytes = &self.chunk[..filled];
        let used = if self.is_raw {
            text.extend(bytes.iter().copied().map(char::from));
            bytes.len()
        } else {
            self.cleaner.push_utf8(bytes, self.ended, text)
        };
        if self.ended {
            self.cleaner.end_lines(text);
        }
        self.chunk.copy_within(used..filled, 0);
        self.carried = filled - used;
        if filled == self.chunk.len() && filled < LARGEST_CHUNK {
            self.chunk.resize(2 * filled, 0);
        }
        Ok(true)
    }

    /// Reads compressed data to its end, since only the checksum there shows that it was whole.
    pub(crate) fn verify(&mut self, budget: &Budget) -> Result<()> {
        self.carried = 0;
        while self.gzip && !self.ended {
            budget.check(0, READING)?;
            self.read_chunk()?;
        }
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<usize> {
        let read = loop {
            match self.bytes.read(&mut self.chunk[self.carried..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read,
            }
        };
        self.ended = !matches!(read, Ok(1..));
        let count = read.map_err(|error| read_error(error, self.gzip))?;
        self.total += count as u64;
        if self.total > MAX_TEXT_BYTES {
            return Err(Error::too_large(format!(
                "the file holds more than {MAX_TEXT} of text, which is the limit: use macrocell (.mc)"
            )));
        }
        Ok(count)
    }
}

/// The first `length` bytes, and a reader that starts with them again.
pub(crate) fn with_head<'a>(
    mut bytes: impl Read + 'a,
    length: usize,
) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut head = Vec::with_capacity(length);
    bytes.by_ref().take(length as u64).read_to_end(&mut head)?;
    // A terminal reports its end only once, and would wait if it were asked again.
    let rest = bytes.take(if head.len() < length { 0 } else { u64::MAX });
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

fn read_error(error: io::Error, gzip: bool) -> Error {
    let fault = match error.kind() {
        ErrorKind::UnexpectedEof if gzip => "cut short",
        ErrorKind::InvalidInput | ErrorKind::InvalidData if gzip => "damaged",
        _ => return error.into(),
    };
    Error::invalid(format!("the gzip data is {fault}: copy or download the file again"))
}

/// Mends characters as it appends them to the clean `text`.
#[derive(Default)]
pub(super) struct Cleaner {
    /// How many carriage returns wait to see whether a line feed follows.
    returns: usize,
    pub(super) has_tabs: bool,
}

impl Cleaner {
    /// Returns how many bytes were used: all, unless they stop within a character. Those that are not
    /// UTF-8 are taken for Latin-1.
    fn push_utf8(&mut self, bytes: &[u8], last: bool, text: &mut String) -> usize {
        // Folded, not searched, so that the compiler uses vectors.
        let plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r');
        if bytes.iter().fold(true, |all, &byte| all & plain(byte))
            && let Ok(ascii) = str::from_utf8(bytes)
        {
            self.push_plain(ascii, text);
            return bytes.len();
        }
        let mut used = 0;
        for piece in bytes.utf8_chunks() {
            piece.valid().chars().for_each(|c| self.push(c, text));
            used += piece.valid().len();
            if last || used + piece.invalid().len() < bytes.len() {
                piece.invalid().iter().for_each(|&byte| self.push(byte.into(), text));
                used += piece.invalid().len();
            }
        }
        used
    }

    /// Text in which only the line ends need mending.
    fn push_plain(&mut self, ascii: &str, text: &mut String) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', ascii.as_bytes()).chain([ascii.len()]) {
            if let Some(first) = ascii[start..end].chars().next() {
                self.push(first, text);
                text.push_str(&ascii[start + 1..end]);
            }
            if end < ascii.len() {
                self.push('\r', text);
            }
            start = end + 1;
        }
    }

    fn push(&mut self, c: char, text: &mut String) {
        match c {
            // Two may precede one line feed: that is what converting line ends twice leaves.
            '\r' if self.returns < 2 => self.returns += 1,
            '\r' => text.push('\n'),
            '\n' => {
                self.returns = 0;
                text.push('\n');
            }
            // Byte-order marks, and the invisible breaks that forums put into long words.
            '\u{feff}' | '\u{ad}' | '\u{200b}' | '\u{2060}' => {}
            c => {
                self.end_lines(text);
                self.has_tabs |= c == '\t';
                // DOS ended its files with control-Z.
                text.push(if c.is_whitespace() || c == '\u{1a}' { ' ' } else { c });
            }
        }
    }

    fn end_lines(&mut self, text: &mut String) {
        text.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.returns)));
    }
}
