//! Garbage collection: choosing the squares to keep, and sliding them together.
//!
//! The pattern and the squares in progress must stay. Beyond those, what is worth keeping is what
//! will be asked for again, and the best guess at that is what has been already, newest first.

use std::io;

use super::leap::Leap;
use super::node::{self, Bitmap, Branch, Id, LEAF, MOST_RECORDS};
use super::store::{Store, bytes_for};
use super::table::{BLOCK, Record};

/// The share of the budget, in percent, that useful results may fill after a collection.
const USEFUL: usize = 45;
/// The share that the essential squares may fill. Beyond it, collections would take all the time.
const ESSENTIAL: usize = 40;

/// Which records stay: first a flag, and then the new number, for branches and for leaves.
struct Marks {
    kept: [Vec<u32>; 2],
    counts: [usize; 2],
    pending: Vec<Id>,
}

impl Marks {
    fn slot(id: Id) -> (usize, usize) {
        (usize::from(id & LEAF != 0), (id & !LEAF) as usize)
    }

    /// Keeps a square and all that it is made of.
    fn keep(&mut self, branches: &[Branch], square: Id) {
        self.pending.push(square);
        while let Some(id) = self.pending.pop() {
            let (kind, number) = Self::slot(id);
            if id != 0 && std::mem::replace(&mut self.kept[kind][number], 1) == 0 {
                self.counts[kind] += 1;
                if kind == 0 {
                    self.pending.extend(branches[number].key());
                }
            }
        }
    }

    fn keep_with_result(&mut self, branches: &[Branch], square: Id) {
        self.keep(branches, square);
        self.keep(branches, branches[square as usize].result().unwrap_or(0));
    }

    fn assign_numbers(&mut self) {
        for kept in &mut self.kept {
            for (mark, number) in kept.iter_mut().filter(|mark| **mark != 0).zip(1..) {
                *mark = number;
            }
        }
    }

    /// The new name of a square, if it stays.
    fn renamed(&self, id: Id) -> Option<Id> {
        let (kind, number) = Self::slot(id);
        let number = self.kept[kind][number];
        (id == 0 || number != 0).then(|| if kind == 0 { number } else { node::leaf_id(number) })
    }
}

/// Blank records, which threads claimed and did not use, only seem to have one.
fn has_result(branch: &Branch) -> bool {
    branch.result().is_some() && branch.key() != [0; 4]
}

/// Whether the store is large, and mostly of squares that have no result. Many short steps leave
/// it so, with the tops of old trees, and growing it would only make room for more of them.
pub(super) fn is_mostly_litter(store: &Store) -> bool {
    const LARGE: usize = 1 << 19;
    const SAMPLED: usize = 101;
    let branches = store.branches.records();
    branches.len() >= LARGE
        && branches.iter().step_by(SAMPLED).filter(|branch| has_result(branch)).count() * SAMPLED
            < branches.len() / 4
}

/// Frees all that is not needed or useful, renames `root`, and leaves room for `wanted` more records
/// of each kind. `false` if the essential squares leave too little of the budget to work in.
pub(super) fn collect(
    store: &mut Store,
    root: &mut Id,
    in_progress: &[Id],
    leap: &mut Leap,
    wanted: usize,
) -> io::Result<bool> {
    let (lens, budget, wanted) = (store.lens(), store.budget, wanted + BLOCK);
    store.branches.drop_index()?;
    store.leaves.drop_index()?;
    let (branches, leaves) = (store.branches.records(), store.leaves.records());
    let mut marks =
        Marks { kept: lens.map(|len| vec![0; len]), counts: [1; 2], pending: Vec::new() };
    marks.keep(branches, *root);
    for &square in in_progress {
        marks.keep_with_result(branches, square);
        marks.keep(branches, leap.results.get(&square).copied().unwrap_or(0));
    }
    let fills = |marks: &Marks, percent: usize| {
        bytes_for(marks.counts.map(|count| count + wanted)) > budget / 100 * percent
            || marks.counts.iter().any(|&count| count > MOST_RECORDS / 100 * percent)
    };
    let fits = !fills(&marks, ESSENTIAL);
    for reused_only in [true, false] {
        for (square, branch) in branches.iter().enumerate().rev() {
            if has_result(branch) && (branch.was_reused() || !reused_only) {
                if fills(&marks, USEFUL) {
                    break;
                }
                marks.keep_with_result(branches, square as Id);
            }
        }
    }

    marks.assign_numbers();
    for old in 1..lens[0] {
        if let Some(new) = marks.renamed(old as Id) {
            let (children, result) = (branches[old].key(), branches[old].result());
            branches[new as usize].reset(children.map(|child| marks.renamed(child).unwrap_or(0)));
            branches[new as usize].set_result(result.and_then(|result| marks.renamed(result)));
        }
    }
    for (old, &new) in marks.kept[1].iter().enumerate().filter(|(_, new)| **new != 0) {
        leaves[new as usize].copy_from(&leaves[old]);
    }
    *root = marks.renamed(*root).unwrap_or(0);
    let rename = |(square, result): (Id, Id)| marks.renamed(square).zip(marks.renamed(result));
    let needed =
        in_progress.iter().filter_map(|&square| Some((square, *leap.results.get(&square)?)));
    let mut results: Vec<_> = needed.filter_map(rename).collect();
    let half = leap.results.len() / 2;
    results.extend(std::mem::take(&mut leap.results).into_iter().filter_map(rename).take(half));
    leap.results.extend(results);

    // What is free is shared in the proportion in which the two tables filled. But a collection
    // that has freed plenty is no reason to grow.
    let needed = marks.counts.map(|count| count + wanted);
    drop(marks);
    let bytes = bytes_for(lens).max(3 * bytes_for(needed)).min(budget);
    let share = bytes.saturating_sub(bytes_for(needed)) as f64 / bytes_for(lens) as f64;
    let capacities =
        [0, 1].map(|kind| (needed[kind] + (lens[kind] as f64 * share) as usize).min(MOST_RECORDS));
    let reserves = [store.reserve::<Branch>(capacities[0]), store.reserve::<Bitmap>(capacities[1])];
    store.branches.relocate(needed[0] - wanted, capacities[0], reserves[0])?;
    store.leaves.relocate(needed[1] - wanted, capacities[1], reserves[1])?;
    store.branches.reindex(capacities[0], reserves[0], &store.workers)?;
    store.leaves.reindex(capacities[1], reserves[1], &store.workers)?;
    Ok(fits)
}
