//! A pattern's cells at other generations: later ones by running it, and earlier ones by its period.

use super::board;
use crate::analysis::{Analysis, PatternKind};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::int::Int;
use crate::pattern::{Cells, Pattern, Quota};
use crate::rule::{Board, Rule};
use crate::ships::Motion;
use crate::universe::{Options, Universe};

/// A period is sought for so many generations in turn, until there is an answer.
const SEARCH_LENGTHS: [i64; 5] = [64, 512, 4096, 32_768, 262_144];
/// No longer search follows one whose generations times cells come to this, which takes seconds.
const MAX_SEARCH_WORK: i64 = 1 << 24;
/// The largest ships have periods of a few hundred, so that much is tried whatever it costs.
const MIN_SEARCH_LENGTH: i64 = 512;
/// A pattern that reaches this many times its cells, width or height, plus the margin, is taken to
/// have no period.
const MAX_GROWTH_FACTOR: i64 = 16;
const GROWTH_MARGIN: i64 = 1024;

/// The motion of a still life, an oscillator or a spaceship. The search is bounded by counts and not
/// by time, so its answer is the same on every machine.
pub(super) fn motion_of(pattern: &Pattern, options: &Options) -> Result<Option<Motion>> {
    for length in SEARCH_LENGTHS {
        // A plain run costs far less than an analysis, and rules out most patterns.
        if has_grown(pattern, &run(pattern, &length.into(), options)?) {
            break;
        }
        let report = Analysis::new().generations(length).options(options.clone()).run(pattern)?;
        match report.kind() {
            PatternKind::StillLife | PatternKind::Oscillator | PatternKind::Spaceship => {
                return Ok(report.motion());
            }
            // An analysis that is out of time says `Unknown` too.
            PatternKind::Unknown => options.stop.reason().map_or(Ok(()), Err)?,
            _ => break,
        }
        if length >= MIN_SEARCH_LENGTH && pattern.population() * length >= MAX_SEARCH_WORK {
            break;
        }
    }
    Ok(None)
}

fn has_grown(pattern: &Pattern, later: &Cells) -> bool {
    let exceeds = |now: &Int, before: &Int| *now > before * MAX_GROWTH_FACTOR + GROWTH_MARGIN;
    // On a bounded board, a small ship that lies across an edge has a large box.
    let boxes = later.bounds().zip(pattern.bounds());
    let boxes = boxes.filter(|_| pattern.rule.board() == Board::INFINITE);
    exceeds(&later.population(), &pattern.population())
        || boxes.is_some_and(|(now, before)| {
            exceeds(now.width(), before.width()) || exceeds(now.height(), before.height())
        })
}

/// The cells of `pattern` under `rule`, but on the infinite board, and options that can run them.
pub(super) fn unbounded(pattern: &Pattern, rule: &Rule, options: &Options) -> (Pattern, Options) {
    let rule = rule.clone().with_board(Board::INFINITE);
    let engine = options.engine.require(&rule).map_or(Engine::Auto, |()| options.engine);
    (Pattern { rule, ..pattern.clone() }, options.clone().engine(engine))
}

/// The cells `count` generations later, or earlier if it is negative.
pub(super) fn cells_after(pattern: &Pattern, count: &Int, options: &Options) -> Result<Cells> {
    if !count.is_negative() {
        return run(pattern, count, options);
    }
    if pattern.cells.is_empty() {
        return Ok(Cells::default());
    }
    let board = pattern.rule.board();
    let quota = &Quota::new(options.budget(), "rewinding the pattern");
    if let Some(cells) = rewound(pattern, count, options)? {
        return board::wrapped(&cells, board, quota);
    }
    // A ship that is heading for an edge has no cycle on its board, but may have a past there.
    if board != Board::INFINITE {
        let (free, free_options) = unbounded(pattern, &pattern.rule, options);
        if let Some(cells) = rewound(&free, count, &free_options)? {
            let mut earlier = pattern.with_checked_cells(board::wrapped(&cells, board, quota)?)?;
            earlier.generation += i64::from(count.is_odd());
            if run(&earlier, &-count, options)?.equals(&pattern.cells, quota)? {
                return Ok(earlier.cells);
            }
        }
    }
    Err(Error::invalid(
        "only an oscillator or a spaceship can be run backwards, and no period was found for this \
         pattern: rewind each of its objects, or give a count of zero or more",
    ))
}

/// Goes back by whole periods, and forward for the remainder. `None` if there is no period.
fn rewound(pattern: &Pattern, count: &Int, options: &Options) -> Result<Option<Cells>> {
    let Some(Motion { period, shift: (dx, dy) }) = motion_of(pattern, options)? else {
        return Ok(None);
    };
    let (periods, rest) = count.div_mod_floor(&period.into()).expect("a period is at least 1");
    Ok(Some(run(pattern, &rest, options)?.translated(&(&periods * dx), &(&periods * dy))))
}

fn run(pattern: &Pattern, count: &Int, options: &Options) -> Result<Cells> {
    let mut universe = Universe::with_options(pattern.clone(), options.clone())?;
    universe.advance(count)?;
    Ok(universe.snapshot()?.cells)
}
