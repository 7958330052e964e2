//! Puts a finished file in the place of its target.
//!
//! The usual way is to sync it and then rename it, so that even after a power cut the target is the
//! old file or the new one. Some targets can be written but not replaced: a bind-mounted file, one
//! in a read-only folder, and one whose owner we could not give to a new file. Those are
//! overwritten from the finished file, which keeps a name of its own until that is done.

use std::env;
use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::temporary::{Temporary, copy_owner_and_permissions, sync};
use crate::error::printable;

/// Which of the three ways to commit was called.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commit {
    Synced,
    Unsynced,
    New,
}

/// The new contents of a regular file.
#[derive(Debug)]
pub(super) struct Replacement {
    temporary: Temporary,
    /// Where `temporary` is.
    folder: PathBuf,
    target: PathBuf,
    can_rename: bool,
}

impl Replacement {
    /// `existing` describes the file at `target`, which has been found writable.
    pub(super) fn new(target: PathBuf, existing: Option<&Metadata>) -> io::Result<Self> {
        let folder = folder_of(&target).to_owned();
        let (temporary, folder, is_beside) = match Temporary::create_in(&folder) {
            Ok(temporary) => (temporary, folder, true),
            Err(error) if existing.is_some() && is_forbidden(&error) => {
                let temporary = Temporary::create_in(&env::temp_dir());
                (temporary.map_err(|_| unwritable_folder(&folder, &error))?, env::temp_dir(), false)
            }
            Err(error) => return Err(unwritable_folder(&folder, &error)),
        };
        let has_owner =
            existing.is_none_or(|old| copy_owner_and_permissions(old, temporary.file()));
        Ok(Self { temporary, folder, target, can_rename: is_beside && has_owner })
    }

    pub(super) fn file(&self) -> &File {
        self.temporary.file()
    }

    pub(super) fn commit(self, how: Commit) -> io::Result<()> {
        let (folder, is_synced) = (self.folder.clone(), how != Commit::Unsynced);
        if is_synced {
            sync(self.file())?;
        }
        self.put_in_place(how)?;
        if is_synced {
            // The name is stored in the folder. Not every system can open or sync one.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    fn put_in_place(self, how: Commit) -> io::Result<()> {
        if self.can_rename && self.temporary.try_link(&self.target) {
            return Ok(());
        }
        let named = self.temporary.into_named(&self.folder)?;
        match (how, self.can_rename) {
            (Commit::New, true) => Ok(named.persist_noclobber(&self.target).map(drop)?),
            (Commit::New, false) => Err(ErrorKind::AlreadyExists.into()),
            (_, false) => overwrite(&self.target, named),
            (_, true) => match named.persist(&self.target) {
                Ok(_) => Ok(()),
                Err(refused) if is_forbidden(&refused.error) && self.target.is_file() => {
                    overwrite(&self.target, refused.file)
                }
                Err(refused) => Err(refused.error),
            },
        }
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a change to a folder was refused, which says nothing about writing to a file in it.
fn is_forbidden(error: &io::Error) -> bool {
    use ErrorKind::{CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy | CrossesDevices)
}

fn unwritable_folder(folder: &Path, error: &io::Error) -> io::Error {
    let folder = printable(&folder.to_string_lossy());
    let message = match error.kind() {
        ErrorKind::NotFound => format!("the folder `{folder}` does not exist: create it first"),
        kind => format!("cannot write in the folder `{folder}`: {kind}"),
    };
    io::Error::new(error.kind(), message)
}

/// Copies `source` over `target`. If that fails, `source` is kept, and the error names it.
fn overwrite(target: &Path, source: NamedTempFile) -> io::Result<()> {
    let opened = OpenOptions::new().write(true).open(target);
    let Err(error) = opened.and_then(|target| copy_over(source.as_file(), &target)) else {
        return Ok(());
    };
    let Ok((_, kept)) = source.keep() else { return Err(error) };
    let message = format!("{error}: the new file is `{}`", printable(&kept.to_string_lossy()));
    Err(io::Error::new(error.kind(), message))
}

fn copy_over(source: &File, target: &File) -> io::Result<()> {
    let copy = |start: u64, end: u64| {
        let (mut source, mut target) = (source, target);
        source.seek(SeekFrom::Start(start))?;
        target.seek(SeekFrom::Start(start))?;
        io::copy(&mut source.take(end - start), &mut target)
    };
    let (new_length, old_length) = (source.metadata()?.len(), target.metadata()?.len());
    let shared = new_length.min(old_length);
    // What lengthens the file goes first, so that a full disk is met while the old bytes are whole.
    copy(shared, new_length).inspect_err(|_| drop(target.set_len(old_length)))?;
    copy(0, shared)?;
    target.set_len(new_length)?;
    sync(target)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    fn unrenamable(target: &Path, text: &str) -> Replacement {
        let replacement = Replacement::new(target.to_owned(), None).unwrap();
        replacement.file().write_all(text.as_bytes()).unwrap();
        Replacement { can_rename: false, ..replacement }
    }

    #[test]
    fn a_target_that_cannot_be_replaced_is_overwritten_with_any_length() {
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        // A rename would leave this second name with the old contents.
        fs::hard_link(&target, &link).unwrap();
        for text in ["much longer", "same length", "short", ""] {
            unrenamable(&target, text).commit(Commit::Synced).unwrap();
            assert_eq!(fs::read_to_string(&link).unwrap(), text);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        }
    }

    #[test]
    fn a_failed_overwrite_keeps_the_new_file_and_names_it() {
        let folder = tempfile::tempdir().unwrap();
        let replacement = unrenamable(&folder.path().join("gone"), "new");
        let message = replacement.commit(Commit::Synced).unwrap_err().to_string();
        assert_eq!(fs::read_to_string(message.split('`').nth(1).unwrap()).unwrap(), "new");
    }
}
