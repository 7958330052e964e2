//! Splits a periodic group into as many pieces as go through the same phases apart.
//!
//! Where three *islands* crowd one empty cell, [`groups`](super::groups) joins them all, though two
//! may be enough. Catagolue counts this as two objects, since either block stops the birth at `x`:
//!
//! ```text
//! o o . o . o o
//! o . o o o . o
//! . . . x . . .
//! . o o . o o .
//! . o o . o o .
//! ```

use super::groups::GroupTracker;
use super::points::{Cell, Group};
use crate::error::Result;
use crate::pattern::set_bits;
use crate::rule::Rule;

/// Every set of islands is tried, so a group with more than this is left whole.
const MOST_ISLANDS: usize = 14;

/// A bit for each island.
type Set = usize;

/// The ways to split a group into the most pieces.
pub(crate) struct Splits {
    /// The sorted cells of each piece of any way.
    pub(crate) pieces: Vec<Vec<Cell>>,
    /// Each as indices of `pieces`.
    pub(crate) ways: Vec<Vec<usize>>,
}

/// How sorted `cells` split that are back after `period` steps, the first of which is numbered
/// `parity`. `None` if they are one piece. `go_on` is called before each step.
pub(crate) fn splits(
    cells: &[Cell],
    (rule, parity): (&Rule, usize),
    period: u64,
    go_on: &dyn Fn() -> Result<()>,
) -> Result<Option<Splits>> {
    let mut tracker = GroupTracker::new(cells, rule, parity);
    tracker.advance(period, go_on)?;
    // Each cell is its own successor, which ties a spark to the ship that will make it again.
    for first in 0..cells.len() {
        tracker.join(first as Group, tracker.cells()[first].group);
    }
    let groups: Vec<_> = (0..cells.len() as Group).map(|first| tracker.group(first)).collect();
    let islands: Vec<_> = (0..).zip(&groups).filter(|(at, group)| at == *group).collect();
    if !(3..=MOST_ISLANDS).contains(&islands.len()) {
        return Ok(None);
    }
    let bit = |group| 1 << islands.partition_point(|island| island.0 < group);
    let evolves_alike = tracker.test_of_parts();
    let is_stable = |set: Set| evolves_alike(&|group| set & bit(group) != 0);

    // For each set, the most stable pieces that it can be cut into, or 0 if there is no way.
    let (mut most, mut pieces) = (vec![0_u8; 1 << islands.len()], Vec::<Set>::new());
    for set in 1..most.len() {
        let counts = first_pieces(&pieces, set).map(|(_, piece)| most[set ^ piece]);
        most[set] = counts.filter(|&rest| rest > 0).max().map_or(0, |rest| rest + 1);
        if most[set] == 0 && is_stable(set) {
            most[set] = 1;
            pieces.push(set);
        }
    }
    let all = most.len() - 1;
    if most[all] < 2 {
        return Ok(None);
    }
    let (mut ways, mut begun) = (Vec::new(), vec![(Vec::new(), all)]);
    while let Some((way, rest)) = begun.pop() {
        for (index, piece) in first_pieces(&pieces, rest) {
            let way = [way.as_slice(), &[index]].concat();
            if piece == rest {
                ways.push(way);
            } else if most[rest ^ piece] + 1 == most[rest] && most[rest] > 1 {
                begun.push((way, rest ^ piece));
            }
        }
    }
    let cells_of = |&set: &Set| {
        let own = cells.iter().zip(&groups).filter(|&(_, &group)| set & bit(group) != 0);
        own.map(|(&cell, _)| cell).collect()
    };
    Ok(Some(Splits { pieces: pieces.iter().map(cells_of).collect(), ways }))
}

/// Those of the `pieces`, with their indices, that lie in `set` and hold its first island.
fn first_pieces(pieces: &[Set], set: Set) -> impl Iterator<Item = (usize, Set)> {
    let first = set_bits(set as u64).next().map_or(0, |bit| 1 << bit);
    pieces.iter().copied().enumerate().filter(move |(_, piece)| piece & (first | !set) == first)
}
