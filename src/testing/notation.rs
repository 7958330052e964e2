//! Random rules and boards as text. The comparisons with Golly include this file too, so it uses
//! nothing from the crate.

use std::ops::RangeInclusive;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// A rule of any family, without a board. About a quarter have B0.
pub(crate) fn rule_texts() -> impl Strategy<Value = String> {
    prop_oneof![
        2 => select(&["B3/S23", "B36/S23", "B3678/S34678"][..]).prop_map(String::from),
        3 => totalistic(8, ""),
        1 => totalistic(6, "H"),
        1 => totalistic(4, "V"),
        3 => (hensel(), hensel()).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")),
        2 => map(86),
        1 => map(6),
        1 => (0..128).prop_map(|half| format!("W{}", 2 * half)),
    ]
}

fn totalistic(neighbours: usize, suffix: &'static str) -> impl Strategy<Value = String> {
    let digits = move |odds| {
        vec(weighted(odds), neighbours + 1).prop_map(|chosen| {
            let counts = chosen.into_iter().enumerate().filter(|&(_, chosen)| chosen);
            counts.map(|(count, _)| count.to_string()).collect::<String>()
        })
    };
    (digits(0.3), digits(0.5))
        .prop_map(move |(birth, survival)| format!("B{birth}/S{survival}{suffix}"))
}

fn hensel() -> impl Strategy<Value = String> {
    const LETTERS: [&str; 5] = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz"];
    vec((weighted(0.4), any::<bool>(), any::<u16>()), 9).prop_map(|counts| {
        let mut text = String::new();
        for (count, &(_, minus, mask)) in counts.iter().enumerate().filter(|(_, given)| given.0) {
            let letters = LETTERS[count.min(8 - count)].char_indices();
            let chosen = letters.filter(|(at, _)| mask >> at & 1 == 1);
            let letters: String = chosen.map(|(_, letter)| letter).collect();
            let minus = if minus && !letters.is_empty() { "-" } else { "" };
            text += &format!("{count}{minus}{letters}");
        }
        text
    })
}

fn map(length: usize) -> impl Strategy<Value = String> {
    let base64: Vec<char> =
        ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    // The last character holds two bits.
    (vec(select(base64), length - 1), select(&['A', 'Q', 'g', 'w'][..]))
        .prop_map(|(digits, last)| format!("MAP{}{last}", String::from_iter(digits)))
}

/// The suffix, colon and all, of a board of any kind with sides in this range. It is empty for the
/// infinite board.
pub(crate) fn board_texts(sides: RangeInclusive<u32>) -> impl Strategy<Value = String> {
    (0..15, sides.clone(), sides, -20..=20_i32).prop_map(|(kind, w, h, shift)| match kind {
        0 => String::new(),
        1 => format!(":P{w},{h}"),
        2 => format!(":P{w},0"),
        3 => format!(":P0,{h}"),
        4 => format!(":T{w},{h}"),
        5 => format!(":T{w},0"),
        6 => format!(":T0,{h}"),
        7 => format!(":T{w}{shift:+},{h}"),
        8 => format!(":T{w},{h}{shift:+}"),
        9 => format!(":K{w}*,{h}"),
        10 => format!(":K{w},{h}*"),
        11 => format!(":K{w}*{shift:+},{h}"),
        12 => format!(":K{w},{h}*{shift:+}"),
        13 => format!(":C{w},{h}"),
        _ => format!(":S{w}"),
    })
}

/// About two in five of these cells, the same ones for the same seed.
pub(crate) fn random_cells(
    columns: RangeInclusive<i64>,
    rows: RangeInclusive<i64>,
    mut seed: u64,
) -> impl Iterator<Item = (i64, i64)> {
    rows.flat_map(move |y| columns.clone().map(move |x| (x, y))).filter(move |_| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % 5 < 2
    })
}
