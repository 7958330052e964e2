//! The reports of a run: generation, population and bounds, as JSON, as CSV or for people.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use sparselife::{Engine, Universe};

use super::preview;
use crate::console::{self, counted, grouped};
use crate::json::Object;
use crate::progress;

/// Reports that come closer together than this share a write.
const FLUSHED_EVERY: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Json,
    Csv,
    /// For people: a line a report.
    Lines,
    /// For people: the only report, at more length.
    Summary,
}

pub struct Reports {
    style: Style,
    uses_stderr: bool,
    is_on_screen: bool,
    unwritten: Vec<u8>,
    /// `None` until the first report.
    last_flush: Option<Instant>,
}

impl Reports {
    /// Reports go to standard error if an output has taken standard output.
    pub fn new(style: Style, uses_stderr: bool) -> Self {
        let is_on_screen =
            if uses_stderr { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        Self { style, uses_stderr, is_on_screen, unwritten: Vec::new(), last_flush: None }
    }

    pub fn is_on_screen(&self) -> bool {
        self.is_on_screen
    }

    pub fn add(&mut self, universe: &Universe) -> io::Result<()> {
        if self.style == Style::Csv && self.last_flush.is_none() {
            writeln!(self.unwritten, "generation,population,x,y,width,height")?;
        }
        let report = match self.style {
            Style::Json => json(universe),
            Style::Csv => csv(universe),
            Style::Lines => line(universe),
            Style::Summary => summary(universe),
        };
        writeln!(self.unwritten, "{report}")?;
        if self.last_flush.is_none_or(|moment| moment.elapsed() >= FLUSHED_EVERY) {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        if self.is_on_screen {
            progress::hide();
        }
        self.last_flush = Some(Instant::now());
        let text = std::mem::take(&mut self.unwritten);
        if self.uses_stderr {
            // As with any message, losing it does not spoil the results.
            let _ = io::stderr().write_all(&text);
            return Ok(());
        }
        io::stdout().write_all(&text)
    }

    /// Writes what is left, and then a picture for a person at a terminal.
    pub fn close(&mut self, universe: &Universe) -> io::Result<()> {
        progress::hide();
        let is_for_people = matches!(self.style, Style::Lines | Style::Summary);
        let has_reported = self.last_flush.is_some();
        if is_for_people && has_reported && !self.uses_stderr && console::is_screen(&io::stdout()) {
            self.unwritten.extend(preview::draw(universe).unwrap_or_default().into_bytes());
        }
        self.flush()
    }
}

fn json(universe: &Universe) -> String {
    Object::new()
        .with("generation", universe.generation())
        .with("population", universe.population())
        .with("bounds", universe.bounds())
        .with("rule", universe.rule())
        .with("engine", universe.engine())
        .to_string()
}

fn csv(universe: &Universe) -> String {
    let bounds = universe.bounds().map_or_else(
        || ",,,".into(),
        |bounds| format!("{},{},{},{}", bounds.x(), bounds.y(), bounds.width(), bounds.height()),
    );
    format!("{},{},{bounds}", universe.generation(), universe.population())
}

fn line(universe: &Universe) -> String {
    let bounds = universe.bounds().map(|bounds| format!(" in {bounds}")).unwrap_or_default();
    let cells = counted(&universe.population(), "cell");
    format!("generation {}: {cells}{bounds}", grouped(universe.generation()))
}

fn summary(universe: &Universe) -> String {
    let mut rows = vec![
        ("generation", grouped(universe.generation())),
        ("population", grouped(&universe.population())),
        ("bounds", universe.bounds().map_or_else(|| "empty".into(), |bounds| bounds.to_string())),
        ("rule", universe.rule().to_string()),
    ];
    if universe.engine() != Engine::Auto {
        rows.push(("engine", universe.engine().to_string()));
    }
    let rows: Vec<_> = rows.iter().map(|(label, value)| format!("{label:<12}{value}")).collect();
    rows.join("\n")
}
