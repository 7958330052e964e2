//! Seeks the period of a large pattern on threads of its own.
//!
//! The other questions take snapshots, and for a large pattern those cost many times what running it
//! does. Asked alone, whether it is back goes at nearly the speed of the run.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::log::RunLog;
use super::probe::LEAST_NODES;
use super::recurrence::{Recurrence, compare_with_start};
use super::subject::Subject;
use crate::error::Result;
use crate::host::Workers;
use crate::rule::Board;
use crate::ships::Motion;

/// Doubling steps pay soon or never, and meanwhile take a share of the cores from the other searches.
const DOUBLING_TIME: Duration = Duration::from_secs(10);

/// Runs `search`, and meanwhile seeks a period above the first of `periods` and up to the last. It gives
/// the answer of the search, or else the motion that was found sooner.
pub(super) fn beside<T>(
    subject: &Subject,
    periods: Range<u64>,
    search: &mut dyn FnMut(&Subject) -> Result<T>,
) -> Result<Result<T, Motion>> {
    let is_over = Arc::new(AtomicBool::new(false));
    let is_large = subject.start.tree().node_count() >= LEAST_NODES;
    let Some([main, scout]) = is_large.then(|| subject.divided(&is_over)).flatten() else {
        return search(subject).map(Ok);
    };
    let seek = |helper| match helper {
        0 => Recurrence::new(&scout, periods.start).seek(&mut RunLog::new(&scout)?, periods.end),
        _ => power_of_two(&scout.on_hashlife_for(DOUBLING_TIME), periods.end),
    };
    let (found, mut answer) = (OnceLock::new(), None);
    let help = |helper| {
        // Any failure that matters is the search's too, which will report it.
        if let Ok(Some(motion)) = seek(helper) {
            found.get_or_init(|| motion);
            is_over.store(true, Ordering::Relaxed);
        }
    };
    Workers::new(2).alongside(2, help, || {
        let own = search(&main);
        answer = (!is_over.swap(true, Ordering::Relaxed)).then_some(own);
    });
    answer.map_or_else(|| Ok(Err(*found.wait())), |answer| answer.map(Ok))
}

/// The period, if it is a power of two up to `longest`. Machines are built to have such a period, so
/// that HashLife runs them in long steps. The first to show a return is the least, as that divides it.
fn power_of_two(subject: &Subject, longest: u64) -> Result<Option<Motion>> {
    if subject.board() != Board::INFINITE {
        return Ok(None);
    }
    let mut log = RunLog::new(subject)?;
    for period in (0..u64::BITS).map(|bits| 1 << bits).take_while(|&period| period <= longest) {
        log.look_at(period)?;
        if let motion @ Some(_) = compare_with_start(subject, &mut log)? {
            return Ok(motion);
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    #[test]
    fn doubling_finds_the_least_period_if_it_is_a_power_of_two() {
        let found = |name, longest| {
            let subject = Subject::new(&Pattern::builtin(name).unwrap(), &Options::new());
            let motion = power_of_two(&subject.on_hashlife_for(Duration::from_secs(3600)), longest);
            motion.unwrap().map(|motion| (motion.period, motion.shift))
        };
        assert_eq!(found("block", 64), Some((1, (0, 0))));
        assert_eq!(found("glider", 64), Some((4, (1, 1))));
        assert_eq!(found("figure eight", 8), Some((8, (0, 0))));
        assert_eq!(found("figure eight", 7), None);
        assert_eq!(found("pulsar", u64::MAX), None);
    }

    #[test]
    fn a_period_that_is_found_first_ends_the_search() {
        // Set unevenly, so that few squares repeat.
        let glider = Pattern::builtin("glider").unwrap().cells;
        let copy = |at: i64| {
            glider.iter().map(move |(x, y)| (x + at * at % 1009, y + 50 * at + at * at % 17))
        };
        let pattern = Pattern::from_cells((0..3000).flat_map(copy));
        let subject = Subject::new(&pattern, &Options::new().memory(4 << 30));
        let has_threads = crate::host::cores() > 1;
        let mut endless = |own: &Subject| {
            while has_threads && own.check_cancelled().is_ok() {
                std::thread::yield_now();
            }
            Ok(())
        };
        let found = beside(&subject, 0..100, &mut endless).unwrap();
        assert_eq!(found.err(), has_threads.then_some(Motion { period: 4, shift: (1, 1) }));
    }
}
