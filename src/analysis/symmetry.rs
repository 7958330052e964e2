//! The rotations and reflections that a rule cannot tell apart.

use super::points::Point;
use crate::rule::Rule;

/// A rotation or reflection about the origin.
pub(super) type Orientation = fn(Point) -> Point;

const ORIENTATIONS: [Orientation; 8] = [
    |(x, y)| (x, y),
    |(x, y)| (-x, y),
    |(x, y)| (x, -y),
    |(x, y)| (-x, -y),
    |(x, y)| (y, x),
    |(x, y)| (-y, x),
    |(x, y)| (y, -x),
    |(x, y)| (-y, -x),
];

/// The orientations in which a pattern behaves the same under `rule`.
pub(super) fn symmetries(rule: &Rule) -> Vec<Orientation> {
    let keeps_rule = |orient: &Orientation| {
        let turned = |block: usize| -> usize {
            let bits = (0..9).filter(|at| block >> at & 1 == 1);
            let cells = bits.map(|at| orient((1 - at % 3, 1 - at / 3)));
            cells.map(|(x, y)| 1 << (4 - x - 3 * y)).sum()
        };
        (0..512).all(|block| {
            rule.steps().iter().all(|step| step.next(block) == step.next(turned(block)))
        })
    };
    ORIENTATIONS.into_iter().filter(keeps_rule).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_have_their_own_symmetries() {
        for (rule, count) in
            [("B3/S23", 8), ("B2a/S1e", 8), ("B03/S23", 8), ("B2/S34H", 4), ("W90", 2), ("W30", 1)]
        {
            assert_eq!(symmetries(&rule.parse().unwrap()).len(), count, "{rule}");
        }
    }
}
