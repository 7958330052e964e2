//! Saves a generation that would otherwise be lost, as `NAME.GENERATION.mc`, never over another file.

use std::path::PathBuf;

use sparselife::{Format, Int, Result, Universe};

use crate::console::abridged;
use crate::new_file::save_new;

/// Longer numbers are abridged, to stay within what a file's name can hold.
const MOST_DIGITS_IN_A_NAME: usize = 100;

/// Saves in the first of `folders` that allows it, of which there must be at least one.
pub fn rescue(
    universe: &Universe,
    stem: &str,
    folders: impl IntoIterator<Item = PathBuf>,
) -> Result<PathBuf> {
    let snapshot = universe.snapshot()?;
    let (extension, mut first_error) = (extension_for(snapshot.generation()), None);
    for folder in folders {
        match save_new(&snapshot, Format::Macrocell, &folder, stem, &extension) {
            Ok(path) => return Ok(path),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.expect("there is a folder to try"))
}

fn extension_for(generation: &Int) -> String {
    let digits =
        Some(generation.to_string()).filter(|digits| digits.len() <= MOST_DIGITS_IN_A_NAME);
    digits.unwrap_or_else(|| abridged(generation)) + ".mc"
}
