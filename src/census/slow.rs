//! The analysis, with the limits of a census. It defines what a soup leaves.

use super::kinds::{Kind, Kinds};
use crate::analysis::{Analysis, AnalysisReport, PatternKind};
use crate::engine::Engine;
use crate::error::{ErrorKind, Result};
use crate::limits::StopCondition;
use crate::pattern::{Cells, Pattern};
use crate::rule::{Board, Rule};
use crate::universe::Options;

/// A soup is unsettled if it outlasts this. That is about twice the longest known in Life.
pub(super) const MOST_GENERATIONS: u64 = 100_000;
/// So is one that is seen with more live cells than this, which bounds the cost of an explosion.
pub(super) const MOST_CELLS: u64 = 50_000;
/// The longest period that is sought in the pieces which the fast path finds.
pub(super) const LONGEST_PERIOD: u64 = 256;
/// The memory limit of each thread. It is fixed, because it bounds the periods that are found.
pub(super) const MEMORY: u64 = 128 << 20;

/// What a soup settles into.
pub(super) struct Settled {
    pub(super) lifespan: u64,
    pub(super) objects: Vec<Kind>,
}

#[derive(Clone)]
pub(super) struct SlowPath {
    rule: Rule,
    analysis: Analysis,
    /// Another engine may need more memory than it has even for a soup that settles.
    is_auto: bool,
    stop: StopCondition,
}

impl SlowPath {
    pub(super) fn new(rule: &Rule, options: &Options) -> Self {
        let options = options.clone().threads(1).memory(MEMORY);
        let analysis = Analysis::new().generations(MOST_GENERATIONS).most_cells(MOST_CELLS);
        Self {
            rule: rule.clone(),
            is_auto: options.engine == Engine::Auto,
            stop: options.stop.clone(),
            analysis: analysis.options(options),
        }
    }

    pub(super) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// `None` if the soup does not settle within the limits.
    pub(super) fn run(&self, soup: Pattern, kinds: &mut Kinds) -> Result<Option<Settled>> {
        let board = self.rule.board();
        let soup = if board == Board::INFINITE { soup } else { soup.moved_to(board)? };
        let report = self.analysis.run(&Pattern { rule: self.rule.clone(), ..soup });
        self.require_uninterrupted()?;
        let report = match report {
            // An explosion can fill the memory between two looks at its population.
            Err(error) if error.kind() == ErrorKind::OutOfMemory && self.is_auto => {
                return Ok(None);
            }
            report => report?,
        };
        let lifespan = report.lifespan().map_or(0, |lifespan| lifespan.saturating_u64());
        Ok(objects(&report, kinds).map(|objects| Settled { lifespan, objects }))
    }

    /// The objects that some periodic cells of an even generation consist of.
    pub(super) fn objects_in(&self, cells: Cells, kinds: &mut Kinds) -> Result<Option<Vec<Kind>>> {
        let pattern = Pattern { cells, rule: self.rule.clone(), ..Pattern::default() };
        let census = self.analysis.split(&pattern, LONGEST_PERIOD)?;
        self.require_uninterrupted()?;
        Ok(census.map(|census| kinds.of_census(&census)))
    }

    /// At a deadline the analysis reports what it has found so far, which must not be counted.
    pub(super) fn require_uninterrupted(&self) -> Result<()> {
        self.stop.reason().map_or(Ok(()), Err)
    }
}

fn objects(report: &AnalysisReport, kinds: &mut Kinds) -> Option<Vec<Kind>> {
    match (report.kind(), report.apgcode()) {
        (PatternKind::Empty | PatternKind::Dies, _) => Some(Vec::new()),
        (_, Some(apgcode)) => Some(vec![kinds.number(apgcode, report.name())]),
        _ => report.census().map(|census| kinds.of_census(census)),
    }
}
