//! A file that is being written, before it has its final name.
//!
//! On Linux it has no name at all (`O_TMPFILE`), so the system removes it however the process ends.
//! Elsewhere, and on file systems without that, it has a hidden name until it is dropped.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

#[derive(Debug)]
pub(super) enum Temporary {
    Unnamed(File),
    Named(NamedTempFile),
}

impl Temporary {
    /// As for any new file, the umask decides who may read it.
    pub(super) fn create_in(folder: &Path) -> io::Result<Self> {
        match create_unnamed_in(folder) {
            Some(file) => Ok(Self::Unnamed(file)),
            None => create_named_in(folder).map(Self::Named),
        }
    }

    pub(super) fn file(&self) -> &File {
        match self {
            Self::Unnamed(file) => file,
            Self::Named(file) => file.as_file(),
        }
    }

    /// Gives the file the name `target` in one step, if it is unnamed and that name is free.
    pub(super) fn try_link(&self, target: &Path) -> bool {
        matches!(self, Self::Unnamed(file) if link(file, target).is_ok())
    }

    /// Gives the file a hidden name in `folder`, where it was created. Renaming needs one.
    pub(super) fn into_named(self, folder: &Path) -> io::Result<NamedTempFile> {
        let mut file = match self {
            Self::Named(file) => return Ok(file),
            Self::Unnamed(file) => file,
        };
        if let Ok(name) = hidden_names().make_in(folder, |path| link(&file, path)) {
            return Ok(NamedTempFile::from_parts(file, name.into_temp_path()));
        }
        // A sandbox may allow unnamed files but forbid links.
        let mut copy = create_named_in(folder)?;
        copy_owner_and_permissions(&file.metadata()?, copy.as_file());
        file.rewind()?;
        io::copy(&mut file, copy.as_file_mut())?;
        sync(copy.as_file())?;
        Ok(copy)
    }
}

fn hidden_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".sparselife-");
    builder
}

fn create_named_in(folder: &Path) -> io::Result<NamedTempFile> {
    let create =
        |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    hidden_names().make_in(folder, create)
}

/// Waits until `file` is on the disk, if its file system has a way to do that.
pub(super) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // There the above is `F_FULLFSYNC`, which network shares refuse.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|_| Ok::<_, io::Error>(rustix::fs::fsync(file)?));
    synced.or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// Tells whether `new` now has the owner and group of `old`.
pub(super) fn copy_owner_and_permissions(old: &Metadata, new: &File) -> bool {
    // A change of owner clears some permissions, so it comes first.
    let has_owner = copy_owner(old, new);
    // Some file systems have no permissions to set, which is no reason to lose a result.
    let _ = new.set_permissions(old.permissions());
    has_owner
}

#[cfg(unix)]
fn copy_owner(old: &Metadata, new: &File) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()))
        || fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> bool {
    true
}

/// `None` also if `/proc` is not mounted, since the file could then never be given a name.
#[cfg(target_os = "linux")]
fn create_unnamed_in(folder: &Path) -> Option<File> {
    use rustix::fs::{Mode, OFlags, open};

    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
    path_in_proc(&file).exists().then_some(file)
}

/// It is an error if `name` is taken.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};

    Ok(linkat(CWD, path_in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(target_os = "linux")]
fn path_in_proc(file: &File) -> std::path::PathBuf {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)).into()
}

#[cfg(not(target_os = "linux"))]
fn create_unnamed_in(_: &Path) -> Option<File> {
    None
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
