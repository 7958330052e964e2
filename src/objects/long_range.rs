//! The counts around a list of cells, under a rule of longer range.
//!
//! Down a column, a run of live cells makes the counts rise, stay level and fall, in straight lines.
//! So only the *bends* are listed, which are few at any range, and the counts follow by adding up twice.

use super::points::Member;
use crate::rule::{Point, RangeRule};

pub(super) struct Counter {
    range: i64,
    least_birth: i32,
    /// How far apart places may be and still touch: the range, or twice that if a weight is negative,
    /// since some cells alone may then give a birth where the count of all is too low.
    pub(super) contact: i64,
    /// For each column of the neighbourhood from the left, the bend that the top of a run makes: how
    /// far above that top, and by how much the slope changes.
    bends: Vec<Vec<(i64, i32)>>,
}

impl Counter {
    pub(super) fn new(rule: &RangeRule) -> Self {
        let (range, weights) = (rule.range(), &rule.weights);
        let column = |dx| {
            let bend = |dy| (dy, weights.at(dx, dy) - weights.at(dx, dy + 1));
            (-range - 1..=range).map(bend).filter(|&(_, by)| by != 0).collect()
        };
        Self {
            range,
            least_birth: rule.least_birth(),
            contact: if *weights.limits().start() < 0 { 2 * range } else { range },
            bends: (-range..=range).map(column).collect(),
        }
    }

    /// Visits, in order, each place that holds one of the sorted `cells` or whose count could give
    /// birth, with its state and its count.
    pub(super) fn each_count(&self, cells: &[Member], mut visit: impl FnMut(Point, u8, i32)) {
        let is_run =
            |a: &Member, b: &Member| (a.at.0, a.at.1 + 1, a.state) == (b.at.0, b.at.1, b.state);
        let runs = cells.chunk_by(is_run).filter(|run| run[0].state == 1);
        let runs: Vec<_> = runs.map(|run| (run[0].at, run.len() as i64)).collect();
        let (mut cells, mut runs, mut bends) = (cells, &runs[..], Vec::new());
        let (mut x, mut sums) = (i64::MIN, Vec::new());
        loop {
            runs = &runs[runs.partition_point(|run| run.0.0 + self.range <= x)..];
            let next = runs.first().map(|run| (run.0.0 - self.range).max(x + 1));
            let Some(next) = next.into_iter().chain(cells.first().map(|cell| cell.at.0)).min()
            else {
                return;
            };
            x = next;
            bends.clear();
            for &((column, top), length) in runs.iter().take_while(|run| run.0.0 - self.range <= x)
            {
                for &(dy, by) in &self.bends[(column - x + self.range) as usize] {
                    bends.extend([(top - dy, by), (top + length - dy, -by)]);
                }
            }
            sort_and_merge(&mut bends, &mut sums);
            let column = cells.split_off(..cells.partition_point(|cell| cell.at.0 == x));
            self.down(column.unwrap_or_default(), &bends, |y, state, count| {
                visit((x, y), state, count)
            });
        }
    }

    fn down(
        &self,
        mut cells: &[Member],
        mut bends: &[(i64, i32)],
        mut visit: impl FnMut(i64, u8, i32),
    ) {
        let (mut y, mut slope, mut count) = (0, 0, 0);
        loop {
            let next = bends.first().map(|bend| bend.0).into_iter();
            y = match next.chain(cells.first().map(|cell| cell.at.1)).min() {
                None => return,
                Some(next) if slope == 0 && count < self.least_birth => next,
                Some(_) => y + 1,
            };
            while let [(at, by), later @ ..] = bends
                && *at == y
            {
                (slope, bends) = (slope + by, later);
            }
            count += slope;
            match cells {
                [cell, later @ ..] if cell.at.1 == y => {
                    visit(y, cell.state, count);
                    cells = later;
                }
                _ if count >= self.least_birth => visit(y, 0, count),
                _ => {}
            }
        }
    }
}

/// Puts bends in order. Those of one object are close together, and are sooner added up row by row.
fn sort_and_merge(bends: &mut Vec<(i64, i32)>, sums: &mut Vec<i32>) {
    let (top, bottom) = bends
        .iter()
        .fold((i64::MAX, i64::MIN), |(top, bottom), &(y, _)| (top.min(y), bottom.max(y)));
    if bends.is_empty() || bottom - top > 8 * bends.len() as i64 {
        return bends.sort_unstable_by_key(|bend| bend.0);
    }
    sums.clear();
    sums.resize((bottom - top) as usize + 1, 0);
    bends.drain(..).for_each(|(y, by)| sums[(y - top) as usize] += by);
    bends.extend((top..).zip(sums.iter().copied()).filter(|&(_, by)| by != 0));
}
