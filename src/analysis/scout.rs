//! Seeks the period of a large pattern on threads of its own.
//!
//! The other questions take snapshots, and for a large pattern those cost many times what running it
//! does. Asked alone, whether it is back goes at nearly the speed of the run.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::log::RunLog;
use super::probe::LEAST_NODES;
use super::recurrence::Recurrence;
use super::subject::Subject;
use crate::error::Result;
use crate::host::Workers;
use crate::ships::Motion;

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
    let seek =
        || Recurrence::new(&scout, periods.start).seek(&mut RunLog::new(&scout)?, periods.end);
    let (found, mut answer) = (OnceLock::new(), None);
    let help = |_| {
        // Any failure is the search's too, which will report it.
        if let Ok(Some(motion)) = seek() {
            found.get_or_init(|| motion);
            is_over.store(true, Ordering::Relaxed);
        }
    };
    Workers::new(1).alongside(1, help, || {
        let own = search(&main);
        answer = (!is_over.swap(true, Ordering::Relaxed)).then_some(own);
    });
    answer.map_or_else(|| Ok(Err(*found.wait())), |answer| answer.map(Ok))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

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
