//! Golly loads our snapshots, and goes on from them to the same cells as we do.

use proptest::prelude::*;
use sparselife::Engine;

use crate::notation::{board_texts, rule_texts, seeded};
use crate::{advanced, bgolly, cell_set, soup};

/// Golly's HashLife refuses a background that flashes, and version 3.3 runs a MAP rule from a
/// macrocell file upside down.
fn macrocell_rules() -> impl Strategy<Value = String> {
    rule_texts().prop_filter("Golly's HashLife runs it", |rule| {
        !rule.starts_with("B0") && !rule.starts_with("MAP")
    })
}

fn files() -> impl Strategy<Value = (String, &'static str)> {
    prop_oneof![
        (rule_texts(), prop_oneof![Just("rle"), Just("rle.gz")]),
        (macrocell_rules(), prop_oneof![Just("mc"), Just("mc.gz")]),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    #[ignore = "needs bgolly"]
    fn golly_resumes_from_a_snapshot(
        (rule, extension) in files(),
        board in prop_oneof![Just(String::new()), board_texts(5..=70)],
        side in 1..40_u32,
        seed: u64,
        (before, after) in (0..20_u32, 0..20_u32),
    ) {
        let pattern = soup(&(rule + &board), side, seed);
        let snapshot = advanced(&pattern, Engine::Auto, before);
        let expected = cell_set(&advanced(&pattern, Engine::Sparse, before + after));
        prop_assert!(bgolly::run(&snapshot, extension, after) == expected);
    }
}
