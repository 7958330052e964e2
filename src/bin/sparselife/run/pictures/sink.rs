//! The stream that a picture is written to.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use sparselife::OutputFile;

use crate::failure::Result;
use crate::progress;

pub struct Sink {
    /// `None` stands for standard output.
    path: Option<PathBuf>,
    stream: Stream,
}

enum Stream {
    Printed(BufWriter<Stdout>),
    File(OutputFile),
    Compressed(Box<GzEncoder<OutputFile>>),
}

pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl Sink {
    pub fn open(path: Option<PathBuf>) -> Result<Self> {
        let stream = match &path {
            Some(path) if is_compressed(path) => {
                let encoder = GzEncoder::new(OutputFile::create(path)?, Compression::default());
                Stream::Compressed(Box::new(encoder))
            }
            Some(path) => Stream::File(OutputFile::create(path)?),
            None => {
                if io::stdout().is_terminal() {
                    progress::hide();
                }
                Stream::Printed(BufWriter::new(io::stdout()))
            }
        };
        Ok(Self { path, stream })
    }

    /// Puts the file in its place. Without this the target is left untouched.
    pub fn commit(self) -> Result<()> {
        match self.stream {
            Stream::Printed(mut stdout) => stdout.flush()?,
            Stream::File(file) => file.commit()?,
            Stream::Compressed(encoder) => encoder.finish()?.commit()?,
        }
        Ok(())
    }

    /// Does `work` on the stream, and names the file if it fails.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let outcome = match &mut self.stream {
            Stream::Printed(stdout) => work(stdout),
            Stream::File(file) => work(file),
            Stream::Compressed(encoder) => work(encoder),
        };
        outcome.map_err(|error| match &self.path {
            Some(path) => io::Error::new(error.kind(), format!("{}: {error}", path.display())),
            None => error,
        })
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.flush())
    }
}
