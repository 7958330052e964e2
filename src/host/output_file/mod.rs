//! A file that appears whole or not at all: written beside its target, then renamed over it.

mod replace;
mod temporary;

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use replace::{Commit, Replacement, folder_of};

/// A file being written. Its target is untouched until [`Self::commit`], so a failure, a kill or a
/// power cut never leaves half a file. Dropping it abandons what was written.
///
/// It follows symbolic links, and keeps the owner and permissions of a file that it replaces. A
/// device or a pipe is written directly. Writes are buffered, and their errors name the file.
///
/// A file that can be written but not replaced, such as a bind mount, is overwritten by the commit.
/// If that is cut short, the whole new file is left under a name that starts with `.sparselife-`.
///
/// ```no_run
/// use std::io::Write;
///
/// let mut file = sparselife::OutputFile::create("notes.txt")?;
/// writeln!(file, "all or nothing")?;
/// file.commit()?;
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    sink: BufWriter<Sink>,
}

#[derive(Debug)]
enum Sink {
    Replacement(Replacement),
    Direct(File),
    /// Opening a named pipe waits for its reader and closing it sends that reader away, so it is
    /// only opened once there is something to say.
    Unopened(PathBuf),
}

impl OutputFile {
    /// Starts a file for `path`. It is an error if `path` is a folder or a read-only file, or is
    /// new and its folder is missing or cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let sink = Sink::open(path).map_err(|error| Error::from(error).in_file(path))?;
        Ok(Self { path: path.to_owned(), sink: BufWriter::new(sink) })
    }

    /// Waits until the file is on the disk, and puts it in place, replacing any that is there.
    pub fn commit(self) -> Result<()> {
        self.finish(Commit::Synced)
    }

    /// As [`Self::commit`], without waiting for the disk: for a long series of small files. A power
    /// cut soon afterwards may cost both this file and the one that it replaces.
    pub fn commit_unsynced(self) -> Result<()> {
        self.finish(Commit::Unsynced)
    }

    /// Puts the file in place unless one is there already. That is an error whose source is
    /// [`std::io::ErrorKind::AlreadyExists`].
    pub fn commit_new(self) -> Result<()> {
        self.finish(Commit::New)
    }

    fn finish(self, how: Commit) -> Result<()> {
        let sink = self.sink.into_inner().map_err(io::IntoInnerError::into_error);
        let done = sink.and_then(|sink| match sink {
            Sink::Replacement(replacement) => replacement.commit(how),
            mut direct => direct.file().map(drop),
        });
        done.map_err(|error| Error::from(error).in_file(&self.path))
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), Error::from(error).in_file(&self.path))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().map_err(|error| self.blame(error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        // Windows has no metadata for `NUL`, `CON` or a pipe, which it puts in this namespace.
        if cfg!(windows) && std::path::absolute(path)?.to_string_lossy().starts_with(r"\\.\") {
            return Ok(Self::Unopened(path.to_owned()));
        }
        // Windows may call a name that is too long merely missing, and refuse it only at the end.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if cfg!(windows) && name.encode_utf16().count() > 255 {
            let message = "the name is too long: shorten it";
            return Err(io::Error::new(ErrorKind::InvalidFilename, message));
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if existing.as_ref().is_some_and(Metadata::is_dir) || ends_as_folder || name.is_empty() {
            let message = "this names a folder: give the name of a file in it";
            return Err(io::Error::new(ErrorKind::IsADirectory, message));
        }
        if existing.as_ref().is_some_and(is_pipe) {
            return Ok(Self::Unopened(path.to_owned()));
        }
        // Renaming would replace even a file that its owner has made read-only.
        if existing.as_ref().is_some_and(Metadata::is_file) {
            OpenOptions::new().write(true).open(path)?;
        }
        match link_target(path).filter(|_| existing.as_ref().is_none_or(Metadata::is_file)) {
            Some(target) => Replacement::new(target, existing.as_ref()).map(Self::Replacement),
            None => open_directly(path).map(Self::Direct),
        }
    }

    fn file(&mut self) -> io::Result<&File> {
        match self {
            Self::Replacement(replacement) => Ok(replacement.file()),
            Self::Direct(file) => Ok(file),
            Self::Unopened(path) => {
                *self = Self::Direct(open_directly(path)?);
                self.file()
            }
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn open_directly(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).open(path)
}

/// Where the symbolic links from `path` end, whether or not a file is there. `None` if they lead to
/// an open descriptor, as `/dev/stdout` does: whatever is behind that must not be replaced.
fn link_target(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if cfg!(unix) && (path.starts_with("/dev/fd") || path.starts_with("/proc")) {
            return None;
        }
        let Ok(next) = fs::read_link(&path) else { return Some(path) };
        path = folder_of(&path).join(next);
    }
    None
}

#[cfg(unix)]
fn is_pipe(metadata: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &Metadata) -> bool {
    false
}
