//! Saves what would otherwise be lost, under a name that nobody asked for and so never over a file.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sparselife::{Format, OutputFile, Result, Universe};

use crate::failure::Failure;
use crate::output::numbers::{abridged, grouped};
use crate::output::paths::{file_stem, is_device};

/// The result of work this long is saved elsewhere if its own save fails.
pub const WORTH_RESCUING: Duration = Duration::from_secs(1);

/// Longer numbers are abridged, to stay within what a file's name can hold.
const MOST_DIGITS_IN_A_NAME: usize = 100;

/// Writes `STEM.EXTENSION`, or if that is taken `STEM-2.EXTENSION` and so on, in the first of
/// `folders` that allows it. There must be at least one.
pub fn write_new(
    folders: &[&Path],
    stem: &str,
    extension: &str,
    write: &dyn Fn(&mut OutputFile) -> Result<()>,
) -> Result<PathBuf> {
    let write_in = |folder: &Path| {
        let (mut path, mut copy) = (folder.join(format!("{stem}.{extension}")), 1);
        while path.symlink_metadata().is_ok() {
            copy += 1;
            path = folder.join(format!("{stem}-{copy}.{extension}"));
        }
        let mut file = OutputFile::create(&path)?;
        write(&mut file)?;
        file.commit_new().map(|()| path)
    };
    let elsewhere = || folders[1..].iter().find_map(|folder| write_in(folder).ok());
    write_in(folders[0]).or_else(|error| elsewhere().ok_or(error))
}

/// Saves the present generation as `STEM.GENERATION.mc`.
pub fn rescue(universe: &Universe, stem: &str, folders: &[&Path]) -> Result<PathBuf> {
    let (snapshot, mut number) = (universe.snapshot()?, universe.generation().to_string());
    if number.len() > MOST_DIGITS_IN_A_NAME {
        number = abridged(universe.generation());
    }
    write_new(folders, stem, &(number + ".mc"), &|file| snapshot.write(file, Format::Macrocell))
}

/// Saves what `failure` left unsaved, beside the file that was asked for if it can, and notes where.
/// The name is that file's, or else `stem`.
pub fn rescue_after(failure: Failure, universe: &Universe, stem: &str) -> Failure {
    let (here, temporary) = (Path::new(""), env::temp_dir());
    let asked_for = failure.path.as_deref().filter(|path| !is_device(path));
    let folders = [asked_for.and_then(Path::parent).unwrap_or(here), here, &temporary];
    let generation = grouped(universe.generation());
    let note = match rescue(universe, asked_for.and_then(file_stem).unwrap_or(stem), &folders) {
        Ok(path) => format!("generation {generation} is saved as {} instead", path.display()),
        Err(error) => format!("it could not be saved anywhere else either: {error}"),
    };
    failure.with_note(note)
}
