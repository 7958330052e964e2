//! What a pattern is, and what becomes of it.
//!
//! `search` runs the pattern for ever longer (`log`), and asks three questions on the way:
//!
//! - Has it come back to where it began (`recurrence`, or `probe` and `scout` if it is large)? Then
//!   `periodic` gives its code and its `heat`, and `rule_range` the other rules that it works in.
//! - Is it only periodic objects that never meet (`survey`), and since when (`lifespan`)? Then
//!   `census` counts them.
//! - Does a repeating source make it grow (`growth`, `gun`), and what does it emit (`output`)?

mod census;
mod escape;
mod fingerprint;
mod growth;
mod gun;
mod heat;
mod identity;
mod lifespan;
mod log;
mod output;
mod periodic;
mod probe;
mod recurrence;
mod report;
mod rule_range;
mod scout;
mod search;
mod sentence;
mod separate;
mod subject;
mod survey;
mod torus;

use std::time::Duration;

pub use report::{AnalysisReport, CensusEntry, PatternKind, SettledObject};
pub use rule_range::RuleRange;

use crate::error::{Error, Result};
use crate::host::Instant;
use crate::int::Int;
use crate::objects::FARTHEST;
use crate::pattern::Pattern;
use crate::universe::Options;
use search::Request;
use subject::Subject;

/// How long a search may take if it is given neither generations nor a deadline.
const DEFAULT_TIME: Duration = Duration::from_secs(5);

/// Finds out what a pattern is, and what becomes of it.
///
/// ```
/// use sparselife::{Analysis, Pattern, PatternKind};
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// let report = Analysis::new().run(&glider)?;
/// assert_eq!(report.kind(), PatternKind::Spaceship);
/// assert_eq!(report.speed().as_deref(), Some("c/4"));
/// assert_eq!(report.name(), Some("glider"));
///
/// let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// assert_eq!(Analysis::new().generations(2000).run(&r_pentomino)?.lifespan(), Some(1103.into()));
/// assert_eq!(Analysis::new().generations(1000).run(&r_pentomino)?.kind(), PatternKind::Unknown);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Analysis {
    generations: Option<Int>,
    options: Options,
    lists_objects: bool,
    seeks_rule_range: bool,
    most_cells: Option<u64>,
}

impl Analysis {
    /// A search that gives up after a few seconds, unless it is given a number of
    /// [`generations`](Self::generations) or a [`deadline`](Options::deadline) instead.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up after this many generations. Confirming what is found by then may run past them.
    pub fn generations(mut self, generations: impl Into<Int>) -> Self {
        self.generations = Some(generations.into());
        self
    }

    /// Runs the pattern with this engine and these limits.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Whether the report of a pattern that settles lists its [objects](AnalysisReport::objects)
    /// one by one, with their places.
    ///
    /// ```
    /// use sparselife::{Analysis, Pattern, Rect};
    ///
    /// let three_cells = Pattern::from_cells([(10, 20), (11, 20), (10, 21)]);
    /// let report = Analysis::new().objects(true).run(&three_cells)?;
    /// let block = &report.objects().unwrap()[0];
    /// assert_eq!((block.name(), block.bounds()), (Some("block"), Rect::new(10, 20, 2, 2)));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn objects(mut self, lists_objects: bool) -> Self {
        self.lists_objects = lists_objects;
        self
    }

    /// Whether the report of a still life, oscillator or spaceship has its [`RuleRange`].
    pub fn rule_range(mut self, seeks_rule_range: bool) -> Self {
        self.seeks_rule_range = seeks_rule_range;
        self
    }

    /// Gives up once the pattern is seen with more live cells than this.
    pub(crate) fn most_cells(mut self, cells: u64) -> Self {
        self.most_cells = Some(cells);
        self
    }

    /// The separate objects of a pattern that is periodic, which [`Self::run`] would report as one.
    /// `None` if they are not shown to repeat within `span` generations.
    pub(crate) fn split(&self, pattern: &Pattern, span: u64) -> Result<Option<Vec<CensusEntry>>> {
        let subject = Subject::new(pattern, &self.options);
        let survey = survey::Survey::if_settled(&subject.at_start(), span)?;
        survey.as_ref().map(census::of).transpose()
    }

    /// Analyses `pattern` under its own rule and on its own board.
    ///
    /// Running out of generations or time is no error: the report is then of the kind
    /// [`PatternKind::Unknown`]. Cancellation and the memory limit are errors.
    pub fn run(&self, pattern: &Pattern) -> Result<AnalysisReport> {
        if self.generations.as_ref().is_some_and(Int::is_negative) {
            return Err(Error::invalid(
                "a search cannot run backwards: give zero or more generations",
            ));
        }
        self.options.engine.require(&pattern.rule)?;
        let mut options = self.options.clone();
        if self.generations.is_none() {
            options.stop.deadline.get_or_insert_with(|| Instant::now() + DEFAULT_TIME);
        }
        let request = Request {
            budget: self.generations.as_ref().map_or(u64::MAX, Int::saturating_u64).min(FARTHEST),
            most_cells: self.most_cells.unwrap_or(u64::MAX),
            lists_objects: self.lists_objects,
        };
        let subject = Subject::new(pattern, &options);
        let finding = search::search(&subject, request)?;
        let rule_range = self.seeks_rule_range.then(|| RuleRange::of(&subject, &finding, &options));
        Ok(AnalysisReport { finding, rule_range: rule_range.transpose()?.flatten() })
    }
}
