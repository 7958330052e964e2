//! A sort that is compiled once, for lists outside hot loops. The standard one adds some 10 kB of
//! machine code for each type and key.

use std::cmp::Ordering;

/// Items with equal keys keep their order.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    for (at, other) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])).into_iter().enumerate() {
        items.swap(at, other);
    }
}

/// For each place in turn, the place to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for at in 0..count {
        // An item from an earlier place has been swapped away from there.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[test]
fn it_agrees_with_the_standard_sort() {
    let mut items: Vec<_> = (0..500).map(|at| (at * at % 37, at)).collect();
    let mut expected = items.clone();
    expected.sort_by_key(|item| item.0);
    sort_by_key(&mut items, |item| item.0);
    assert_eq!(items, expected);
}
