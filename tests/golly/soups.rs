//! Every engine reaches Golly's cells, under every family of rules and on every kind of board.

use proptest::prelude::*;
use sparselife::Engine;

use crate::notation::{board_texts, rule_texts, seeded};
use crate::{advanced, bgolly, cell_set, soup};

fn boards() -> impl Strategy<Value = String> {
    prop_oneof![1 => Just(String::new()), 1 => board_texts(1..=4), 3 => board_texts(5..=70)]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    #[ignore = "needs bgolly"]
    fn random_soups_agree(
        rule in rule_texts(),
        board in boards(),
        side in 1..60_u32,
        seed: u64,
        generations in 1..40_u32,
    ) {
        let pattern = soup(&(rule + &board), side, seed);
        let expected = bgolly::run(&pattern, "rle", generations);
        for &engine in Engine::ALL.iter().filter(|engine| engine.supports(pattern.rule().board())) {
            let cells = cell_set(&advanced(&pattern, engine, generations));
            prop_assert!(cells == expected, "`{}` differs from Golly", engine);
        }
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_hensel_letter_agrees() {
    // A birth on the letter and a survival on all others, in a soup that holds every arrangement.
    for count in 1..8 {
        for letter in "aceijknqrtwyz".chars() {
            let rule = format!("B{count}{letter}/S{count}-{letter}");
            if rule.parse::<sparselife::Rule>().is_ok() {
                let pattern = soup(&rule, 200, 1);
                let cells = cell_set(&advanced(&pattern, Engine::Sparse, 1));
                assert!(cells == bgolly::run(&pattern, "rle", 1), "{rule}");
            }
        }
    }
}
