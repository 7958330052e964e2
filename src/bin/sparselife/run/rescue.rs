//! Saves a generation that would otherwise be lost, as `NAME.GENERATION.mc`, never over another file.

use std::path::{Path, PathBuf};

use sparselife::{Format, Int, OutputFile, Pattern, Result, Universe};

use crate::console::abridged;

/// Longer numbers are abridged, to stay within what a file's name can hold.
const MOST_DIGITS_IN_A_NAME: usize = 100;

/// Saves in the first of `folders` that allows it, of which there must be at least one.
pub fn rescue(
    universe: &Universe,
    stem: &str,
    folders: impl IntoIterator<Item = PathBuf>,
) -> Result<PathBuf> {
    let snapshot = universe.snapshot()?;
    let mut first_error = None;
    for folder in folders {
        let path = unused_path(&folder, stem, snapshot.generation());
        match save_new(&snapshot, &path) {
            Ok(()) => return Ok(path),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.expect("there is a folder to try"))
}

fn unused_path(folder: &Path, stem: &str, generation: &Int) -> PathBuf {
    let digits =
        Some(generation.to_string()).filter(|digits| digits.len() <= MOST_DIGITS_IN_A_NAME);
    let digits = digits.unwrap_or_else(|| abridged(generation));
    let (mut path, mut copy) = (folder.join(format!("{stem}.{digits}.mc")), 1);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = folder.join(format!("{stem}-{copy}.{digits}.mc"));
    }
    path
}

fn save_new(snapshot: &Pattern, path: &Path) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    snapshot.write(&mut file, Format::Macrocell)?;
    file.commit_new()
}
