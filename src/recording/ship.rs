//! Picks out the ship that a person points at, and finds its track.

use std::time::Duration;

use crate::analysis::{Analysis, AnalysisReport};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::host::Instant;
use crate::int::Int;
use crate::pattern::{Pattern, Quota};
use crate::picture::{Camera, Track};
use crate::rule::{Board, Topology};
use crate::universe::Options;

/// A ship is near a place if it has a cell within this distance.
const NEAR: i64 = 16;
/// The parts of one ship, such as a Cordership's engines, can be far apart. So gaps of these many
/// times the rule's reach are bridged in turn, until the cells make a ship.
const GAPS: [i64; 6] = [1, 2, 3, 4, 8, 16];
/// A ship may lie across an edge of a torus by this many cells.
const OVERHANG: i64 = 256;
/// For all the analyses together.
const TIME_TO_FIND: Duration = Duration::from_secs(5);
/// An object that is still growing after so many rounds is taken as far as it has got.
const MOST_ROUNDS: usize = 200;

impl Camera {
    /// A camera that travels with one spaceship or puffer, whatever else happens: the one that has
    /// the cell of `pattern` that is nearest to (`x`, `y`). It keeps its velocity if the ship is
    /// destroyed.
    ///
    /// It is an error if there is no cell within 16, or if that is part of something else.
    pub fn following_ship(
        pattern: &Pattern,
        x: impl Into<Int>,
        y: impl Into<Int>,
        options: &Options,
    ) -> Result<Self> {
        let (place, board) = (Rect::new(x, y, 1, 1), pattern.rule.board());
        let failure = |why: String| {
            let (x, y) = (place.x(), place.y());
            Error::invalid(format!("there is no ship to follow at ({x}, {y}): {why}"))
        };
        let quota = Quota::new(options.budget(), "finding the ship");
        let seen =
            pattern.with_cells(pattern.cells.with_margin(board, &OVERHANG.into(), &quota)?);
        let Some(mut bounds) = object_near(&seen, &place, &NEAR.into()) else {
            let all = pattern.bounds().map_or("empty".into(), |bounds| bounds.to_string());
            return Err(failure(format!(
                "no cell is within {NEAR} of it, and the pattern is {all}"
            )));
        };
        let deadline =
            options.stop.deadline.into_iter().fold(Instant::now() + TIME_TO_FIND, Ord::min);
        let (options, mut nearest) = (options.clone().deadline(deadline), None);
        for gap in GAPS {
            let wider = with_neighbours(&seen, bounds.clone(), gap * pattern.rule.reach());
            if nearest.is_none() || wider != bounds {
                bounds = wider;
                match track_of(&seen.crop(&bounds), &options)? {
                    Ok(track) => return Ok(Self::on_track(track)),
                    Err(report) => nearest = nearest.or(Some(report)),
                }
            }
        }
        let nearest = nearest.map(|report| report.to_string()).unwrap_or_default();
        Err(failure(format!("give a cell of a ship that is clear of other things. {nearest}")))
    }
}

/// The box of the cells that are nearest to `near`, grown until no other cell can affect them in
/// one generation. `None` if there are none within `radius`.
pub(crate) fn object_near(board: &Pattern, near: &Rect, radius: &Int) -> Option<Rect> {
    bounds_within(board, near, radius)?;
    // The greatest distance with no cell, found a bit at a time.
    let clear = (0..radius.bits() as u32 + 1).rev().fold(Int::from(-1), |clear, bit| {
        let further = &clear + Int::pow2(bit);
        if bounds_within(board, near, &further).is_none() { further } else { clear }
    });
    let found = bounds_within(board, near, &(clear + 1))?;
    // Cells on opposite sides may be equally near, so only one is taken.
    let top_row = Rect::new(found.x(), found.y(), found.width(), 1);
    let found = Rect::new(bounds_within(board, &top_row, &Int::ZERO)?.x(), found.y(), 1, 1);
    Some(with_neighbours(board, found, board.rule.reach()))
}

/// `bounds`, grown until no other cell is within `gap` of them.
fn with_neighbours(board: &Pattern, mut bounds: Rect, gap: i64) -> Rect {
    for _ in 0..MOST_ROUNDS {
        match bounds_within(board, &bounds, &gap.into()) {
            Some(larger) if larger != bounds => bounds = larger,
            _ => break,
        }
    }
    bounds
}

fn bounds_within(board: &Pattern, rect: &Rect, margin: &Int) -> Option<Rect> {
    board.cells.cropped(&rect.grown(margin, margin)).bounds()
}

/// The track of a spaceship or a puffer, or else what the pattern is.
pub(crate) fn track_of(ship: &Pattern, options: &Options) -> Result<Result<Track, AnalysisReport>> {
    let torus = match ship.rule.board().topology() {
        Topology::Plane => Board::INFINITE,
        Topology::Torus => ship.rule.board(),
        _ => {
            return Err(Error::unsupported(
                "a ship cannot be followed across a twisted or shifted edge: use a plain torus",
            ));
        }
    };
    // A ship that will hit an edge is still a ship until then.
    let free = Pattern { rule: ship.rule.clone().with_board(Board::INFINITE), ..ship.clone() };
    let report = Analysis::new().options(options.clone().engine(Engine::Auto)).run(&free)?;
    let motion = report.motion().filter(|motion| !motion.is_stationary());
    let Some((bounds, motion)) = ship.bounds().zip(motion) else { return Ok(Err(report)) };
    let velocity = <[i64; 2]>::from(motion.shift).map(|by| (by.into(), motion.period.into()));
    Ok(Ok(Track::new(ship.generation.clone(), bounds, velocity, torus)))
}
