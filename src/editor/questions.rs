//! What a person can ask about the board.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use super::reply::Reply;
use crate::analysis::Analysis;
use crate::edit::{Edit, Search};
use crate::error::Result;
use crate::geometry::Rect;
use crate::host::Instant;
use crate::pattern::Pattern;
use crate::universe::Options;

/// As long as a person will wait for an answer.
const TIME_TO_ANALYZE: Duration = Duration::from_secs(5);
/// No more matches are pointed out, though all are counted.
const MOST_PLACES: usize = 10_000;

/// What is this?
pub(super) fn analyze(pattern: &Pattern, options: &Options) -> Result<Reply> {
    let options = options.clone().deadline(Instant::now() + TIME_TO_ANALYZE);
    let report = Analysis::new().rule_range(true).options(options).run(pattern)?;
    Ok(Reply { text: report.to_string(), ..Reply::default() })
}

/// Where else is it? The reply's text is the count.
pub(super) fn find(needle: &Pattern, board: &Pattern, options: &Options) -> Result<Reply> {
    let matches = Search::new(needle.clone()).options(options.clone()).run(board)?;
    let (mut boxes, mut places) = (BTreeMap::new(), Vec::new());
    for found in matches.iter().take(MOST_PLACES) {
        let bounds = match boxes.entry(found.phase()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(needle.edit(&Edit::Rephase(found.phase().into()), options)?.bounds())
            }
        };
        let turned = bounds.as_ref().map(|bounds| found.transform().of_rect(bounds));
        places.extend(turned.map(|it| Rect::new(found.x(), found.y(), it.width(), it.height())));
    }
    Ok(Reply { text: matches.count().to_string(), places, ..Reply::default() })
}
