//! Every circuit, at every instruction set, against the rule's table.

use proptest::prelude::*;

use super::*;
use crate::testing::{rules, seeded, simd_levels};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_window_steps_as_the_table_says(
        rule in prop_oneof![1 => Just(Rule::life()), 4 => rules()],
        rows: [u32; window::SIDE],
        odd: bool,
    ) {
        for level in simd_levels() {
            let next = with_kernel!(&Kernel::new(&rule, level), simd, logic => {
                window::to_rows(window::advance(logic, window::from_rows(simd, &rows), 1, odd))
            });
            for (x, y) in (1..31).flat_map(|y| (1..31).map(move |x| (x, y))) {
                let cells = (y - 1..=y + 1).flat_map(|y| (x - 1..=x + 1).map(move |x| rows[y] >> x & 1));
                let block = cells.fold(0, |block, cell| block << 1 | cell as usize);
                prop_assert_eq!(next[y] >> x & 1 == 1, rule.steps()[usize::from(odd)].next(block));
            }
        }
    }
}
