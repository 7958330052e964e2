//! Saves snapshots and unsaved edits, never over another file.

use std::env;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use sparselife::editor::{Command, Editor};
use sparselife::{ErrorKind, Format, Pattern};

use super::runner::Runner;
use crate::failure::Result;
use crate::output::console;
use crate::output::numbers::abridged;
use crate::save::write_new;

pub struct Saver {
    folder: PathBuf,
    stem: String,
    /// Each ends with a line for the user.
    under_way: Vec<JoinHandle<String>>,
    finished: Vec<String>,
}

impl Saver {
    /// Files are named `stem`, and then the generation.
    pub fn new(folder: PathBuf, stem: &str) -> Self {
        Self { folder, stem: stem.to_owned(), under_way: Vec::new(), finished: Vec::new() }
    }

    /// Begins to save the board in the background.
    pub fn start(&mut self, runner: &Runner) -> Result<()> {
        let (pattern, revision) = runner.ask(|editor| (editor.snapshot(), editor.revision()))?;
        let (folder, stem, runner) = (self.folder.clone(), self.stem.clone(), runner.clone());
        let work = move || match pattern.and_then(|pattern| save(&pattern, &folder, &stem)) {
            Ok(path) => {
                let _ = runner.send(0, Command::Saved(revision));
                format!("saved {}", path.display())
            }
            Err(error) => format!("not saved: {error}"),
        };
        self.under_way.push(thread::Builder::new().spawn(work)?);
        Ok(())
    }

    /// What became of a save that has just ended.
    pub fn outcome(&mut self) -> Option<String> {
        let ended = self.under_way.iter().position(JoinHandle::is_finished)?;
        let outcome = self.under_way.remove(ended).join().ok()?;
        self.finished.push(outcome.clone());
        Some(outcome)
    }

    /// Waits for every save, saves any edits that are in none of them, and says where they all are.
    pub fn finish(self, runner: &Runner) -> Result<()> {
        let late = self.under_way.into_iter().flat_map(JoinHandle::join);
        self.finished.into_iter().chain(late).for_each(console::note);
        for (pattern, what) in &runner.ask(Editor::unsaved)?? {
            let path = save(pattern, &self.folder, &self.stem)
                .or_else(|error| save(pattern, &env::temp_dir(), &self.stem).map_err(|_| error))?;
            console::note(format_args!("{what} is saved as {}", path.display()));
        }
        Ok(())
    }
}

fn save(pattern: &Pattern, folder: &Path, stem: &str) -> sparselife::Result<PathBuf> {
    let name = format!("{stem}-{}", abridged(pattern.generation()).replace(',', ""));
    let save_as = |format, extension| {
        write_new(&[folder], &name, extension, &|file| pattern.write(file, format))
    };
    match save_as(Format::Rle, "rle") {
        // Only Macrocell holds a pattern of any size.
        Err(error) if error.kind() == ErrorKind::TooLarge => save_as(Format::Macrocell, "mc"),
        saved => saved,
    }
}
