//! The ways out: to a path or a writer, in any format, with or without gzip. `size` first refuses
//! the absurd, and the formats that go row by row take their cells from `runs`.

mod comments;
mod life;
mod macrocell;
mod rle;
mod rows;
mod runs;
mod size;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::error::{Error, Result};
use crate::format::kind::{Format, is_gzip};
use crate::host::OutputFile;
use crate::limits::{Budget, StopCondition};
use crate::pattern::{Pattern, Quota};

/// The work, as messages about limits name it.
const SAVING: &str = "saving the pattern";
const BUFFER_BYTES: usize = 64 << 10;
/// Checkpoints are saved often, and higher levels take several times as long for a few per cent.
const GZIP_LEVEL: u32 = 3;

impl Pattern {
    /// Saves the pattern in the format of the extension: `.rle`, `.mc`, `.cells`, `.lif`,
    /// `.json` or `.pbm`, compressed if `.gz` follows. The file appears whole or not at all.
    ///
    /// An absurdly large output is [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), before a
    /// byte is written. Only RLE and macrocell can hold states above 1, and any other format
    /// refuses them. [`Format::loss`] tells what else a format would not keep.
    ///
    /// ```no_run
    /// let glider: sparselife::Pattern = "bo$2bo$3o!".parse()?;
    /// glider.save("glider.mc.gz")?;
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let unknown = "the extension names no format: use .rle, .mc, .cells, .lif, .json or .pbm";
        let format =
            Format::from_path(path).ok_or_else(|| Error::invalid(unknown).in_file(path))?;
        self.save_as(path, format)
    }

    /// As [`Self::save`], in this format whatever the extension. A final `.gz` still compresses.
    pub fn save_as(&self, path: impl AsRef<Path>, format: Format) -> Result<()> {
        self.save_within(path.as_ref(), format, &Budget::unlimited())
    }

    pub(crate) fn save_within(&self, path: &Path, format: Format, budget: &Budget) -> Result<()> {
        let save = || {
            let pattern = self.prepared_for(format, budget)?;
            let mut file = OutputFile::create(path)?;
            if is_gzip(path) {
                let mut packed = GzEncoder::new(&mut file, Compression::new(GZIP_LEVEL));
                encode(&pattern, format, budget, &mut packed)?;
                packed.finish()?;
            } else {
                encode(&pattern, format, budget, &mut file)?;
            }
            file.commit()
        };
        save().map_err(|error| error.in_file(path))
    }

    /// As [`Self::save_as`], to any writer. It needs no buffer of its own, and is flushed.
    ///
    /// ```
    /// use sparselife::{Format, Pattern};
    ///
    /// let mut text = Vec::new();
    /// Pattern::from_cells([(4, 7), (5, 7), (6, 7)]).write(&mut text, Format::Rle)?;
    /// assert_eq!(text, b"#CXRLE Pos=4,7 Gen=0\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn write(&self, mut writer: impl Write, format: Format) -> Result<()> {
        self.write_within(&mut writer, format, &Budget::unlimited())
    }

    pub(crate) fn write_within(
        &self,
        writer: &mut dyn Write,
        format: Format,
        budget: &Budget,
    ) -> Result<()> {
        encode(&self.prepared_for(format, budget)?, format, budget, writer)?;
        Ok(writer.flush()?)
    }

    /// The pattern as the format's writer takes it, unless it is too large for the format or for
    /// the memory.
    fn prepared_for(&self, format: Format, budget: &Budget) -> Result<Self> {
        let (mut pattern, quota) = (self.clone(), Quota::new(budget.clone(), SAVING));
        if format == Format::Macrocell {
            pattern.cells = macrocell::centred(&self.cells, &quota)?;
        }
        quota
            .holding([&pattern.cells])
            .check_growth(0, size::memory_to_check(pattern.cells.tree()))?;
        size::check(&pattern, format)?;
        if format == Format::Life105 {
            pattern.cells = life::aligned(&self.cells, &quota)?;
        }
        let needed = size::memory_to_write(&pattern, format);
        quota.holding([&pattern.cells]).check_growth(0, needed)?;
        Ok(pattern)
    }
}

/// A writer that fails once the work must stop.
struct Stoppable<'a> {
    writer: &'a mut dyn Write,
    stop: &'a StopCondition,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(why) = self.stop.reason() else { return self.writer.write(bytes) };
        Err(io::Error::other(why))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn encode(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
    writer: &mut dyn Write,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Stoppable { writer, stop: &budget.stop });
    match format {
        Format::Rle => rle::write(pattern, &mut out),
        Format::Macrocell => macrocell::write(pattern, &mut out),
        Format::Cells => rows::write_cells(pattern, &mut out),
        Format::Life105 => life::write_105(pattern, &mut out),
        Format::Life106 => life::write_106(pattern, &mut out),
        Format::Pbm => rows::write_pbm(pattern, &mut out),
        Format::Matrix => rows::write_matrix(pattern, &mut out),
    }?;
    out.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
}
