//! Sets of soup indices.

use std::ops::Range;

use crate::sort::sort_by_key;

/// Ranges in order, none empty, and no two touching.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub(super) fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    /// The number of indices.
    pub(super) fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub(super) fn contains(&self, index: u64) -> bool {
        self.overlap(&(index..index.saturating_add(1))).is_some()
    }

    /// The first stretch of `range` that is in the set.
    pub(super) fn overlap(&self, range: &Range<u64>) -> Option<Range<u64>> {
        let own = self.0.get(self.0.partition_point(|own| own.end <= range.start))?;
        Some(own.start.max(range.start)..own.end.min(range.end)).filter(|both| !both.is_empty())
    }

    pub(super) fn insert(&mut self, range: Range<u64>) {
        self.add(&[range]);
    }

    /// Adds ranges that are in order. It costs a pass over them, and over those that follow the first.
    pub(super) fn add(&mut self, more: &[Range<u64>]) {
        let Some(first) = more.first() else { return };
        let mut later = self.0.split_off(self.0.partition_point(|own| own.end < first.start));
        later.extend_from_slice(more);
        // This sort merges two sorted runs in one pass.
        sort_by_key(&mut later, |range| range.start);
        for range in later.into_iter().filter(|range| !range.is_empty()) {
            match self.0.last_mut() {
                Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
                _ => self.0.push(range),
            }
        }
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        let mut kept = Vec::new();
        for mut rest in self.0.iter().cloned() {
            while let Some(both) = other.overlap(&rest) {
                kept.push(rest.start..both.start);
                rest.start = both.end;
            }
            kept.push(rest);
        }
        Self(kept.into_iter().filter(|range| !range.is_empty()).collect())
    }

    pub(super) fn is_within(&self, other: &Self) -> bool {
        self.without(other).0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(200))]

        #[test]
        fn it_acts_as_a_set(edits in proptest::collection::vec((any::<bool>(), 0..30_u64, 0..8_u64), 0..12)) {
            let (mut ranges, mut set) = (Ranges::default(), BTreeSet::new());
            for (is_insertion, start, length) in edits {
                let range = start..start + length;
                let first = set.range(range.clone()).next().copied();
                prop_assert_eq!(ranges.overlap(&range).map(|both| both.start), first);
                if is_insertion {
                    ranges.insert(range.clone());
                    set.extend(range);
                } else {
                    let mut removed = Ranges::default();
                    removed.insert(range.clone());
                    ranges = ranges.without(&removed);
                    set.retain(|index| !range.contains(index));
                }
                prop_assert!(ranges.0.iter().cloned().flatten().eq(set.iter().copied()));
                prop_assert!(ranges.0.iter().all(|range| !range.is_empty()));
                prop_assert!(ranges.0.windows(2).all(|pair| pair[0].end < pair[1].start));
            }
        }
    }
}
