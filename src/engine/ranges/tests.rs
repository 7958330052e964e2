//! The engines under rules of longer range, against `sparse` at absolute positions.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::dense::Dense;
use crate::engine::fast_tests::{agree_with_sparse, setups, union};
use crate::engine::state_tests::state_soup;
use crate::error::ErrorKind;
use crate::host::Instant;
use crate::rule::{Board, Rule};
use crate::testing::{instruction_sets, seeded};
use crate::{Options, Pattern, Universe};

const NAMED: [&str; 13] = ["M", "N", "C", "2", "B", "D", "+", "X", "*", "#", "H", "A", "3"];

fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<RangeTiles> {
    RangeTiles::load(cells, generation, setup, setup.rule.long_range().unwrap())
}

/// A rule whose births and survivals are at these percentages of the greatest count.
fn rule(range: u32, states: u32, shape: &str, percentages: [i32; 6], board: &str) -> Rule {
    let barren: Rule = format!("R{range},C2,S,B,N{shape}").parse().unwrap();
    let most = *barren.long_range().unwrap().weights.limits().end();
    let list = |limits: &[i32]| {
        let count = |share: i32| (most * share / 100).max(1);
        let interval = |two: &[i32]| format!("{}-{}", count(two[0]), count(two[0] + two[1]));
        limits.chunks(2).filter(|_| most > 0).map(interval).collect::<Vec<_>>().join(",")
    };
    let (survival, birth) = (list(&percentages[..4]), list(&percentages[4..]));
    format!("R{range},C{states},S{survival},B{birth},N{shape}{board}").parse().unwrap()
}

/// Every kind of neighbourhood and board. A side may be the least, or just over a tile's.
fn rules() -> impl Strategy<Value = Rule> {
    let with_range = |range: u32| {
        let places = (2 * range as usize + 1).pow(2);
        let digits = |prefix: &str, count: usize| {
            proptest::string::string_regex(&format!("{prefix}[0-9a-f]{{{count}}}")).unwrap()
        };
        let shape = prop_oneof![
            13 => select(&NAMED[..]).prop_map(String::from),
            2 => digits("@", places / 4),
            2 => digits("W", places),
            1 => digits("W", 2 * places),
        ];
        let side =
            || prop_oneof![Just(0), Just(2 * range), 2 * range..70, 65..67_u32, 257..259_u32];
        let board = (select(&["T", "T", "P"][..]), side(), side());
        let board = board.prop_map(|(kind, width, height)| format!(":{kind}{width},{height}"));
        let states = prop_oneof![Just(2), 3..6_u32, Just(256)];
        let percentages = [0..30, 0..30, 30..60, 0..30, 5..35, 0..25];
        (shape, states, percentages, prop_oneof![1 => Just(String::new()), 2 => board])
            .prop_map(move |(shape, states, at, board)| rule(range, states, &shape, at, &board))
    };
    prop_oneof![3 => 2..5_u32, 1 => 5..10_u32].prop_flat_map(with_range)
}

/// A soup in the middle, and another across the corner of the board or of a tile.
fn soups(rule: &Rule, side: u32, seed: u64) -> Cells {
    let (soup, board) = (state_soup(rule, side, seed), rule.board());
    let [dx, dy] = [(board.width(), 256), (board.height(), 64)]
        .map(|(size, tile)| Int::from(size.map_or(tile / 2, |size| size / 2)));
    let (both, ways) =
        (union([soup.translated(&dx, &dy), soup]), crate::pattern::ways_round(board));
    let both = crate::pattern::unlimited(|quota| both.wrapped(board, &ways, quota));
    both.bounds()
        .map_or(both.clone(), |all| both.cropped(&crate::pattern::board_along(board, &all)))
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn tiles_agree_for_each_neighbourhood_and_board(setup in setups(rules()), side in 1..30_u32, seed: u64) {
        agree_with_sparse(load, &soups(&setup.rule, side, seed), 0, &[1, 1, 4], &setup);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn dense_agrees(setup in setups(rules()), side in 1..30_u32, seed: u64) {
        agree_with_sparse(Dense::load, &state_soup(&setup.rule, side, seed), 0, &[1, 2], &setup);
    }
}

#[test]
fn counts_are_right_on_both_sides_of_8_and_16_bits() {
    // A full square, less a few cells: the greatest counts occur, and only those survive.
    for (range, shape, bytes) in
        [(7, "M", 1), (8, "M", 2), (10, "N", 1), (11, "N", 2), (127, "M", 2), (128, "M", 4)]
    {
        let rule = rule(range, 2, shape, [99, 1, 30, 2, 45, 1], "");
        let side = 2 * i64::from(range) + 20;
        let cells: Cells =
            (0..side * side).filter(|at| at % 1013 != 0).map(|at| (at % side, at / side)).collect();
        let setup = Options::new().setup(&rule);
        let fastest = agree_with_sparse(load, &cells, 0, &[1], &setup);
        assert_eq!(fastest.kernel.bytes, bytes, "{rule}");
        assert_eq!(fastest.state(&(side / 2).into(), &(side / 2).into()), Some(1), "{rule}");
        for simd in instruction_sets() {
            let mut other = load(&cells, &Int::ZERO, &Setup { simd, ..setup.clone() }).unwrap();
            other.advance_to(&1.into(), &StopCondition::default()).unwrap();
            assert!(other.cells() == fastest.cells(), "{rule} {simd:?}");
        }
    }
}

#[test]
fn moore_has_the_same_taps_at_any_range_and_other_shapes_a_few_for_each_step_of_it() {
    let taps = |range, shape| {
        let rule = rule(range, 2, shape, [0; 6], "");
        taps::Taps::cheapest(&rule.long_range().unwrap().weights, 2, 0).all.len()
    };
    assert!(taps(20, "M") == taps(500, "M") && taps(500, "M") <= 8);
    assert!(NAMED.iter().all(|shape| taps(200, shape) <= 9 * 200));
}

#[test]
fn threads_share_a_large_generation() {
    let rule = rule(3, 2, "C", [25, 20, 25, 20, 30, 10], ":T520,260");
    let setup = Setup { threads: 3, ..Options::new().setup(&rule) };
    assert!(agree_with_sparse(load, &state_soup(&rule, 520, 1), 0, &[2], &setup).shared_steps > 0);
}

/// A ship of period 6 under Bosco's rule.
fn bug() -> Pattern {
    let ship: Pattern = "xq6_gsvvvvvvsgz37foggof73".parse().unwrap();
    ship.with_rule("Bosco".parse().unwrap()).unwrap()
}

#[test]
fn only_what_changes_is_stepped_and_only_what_is_occupied_is_kept() {
    let (bug, far) = (bug(), Int::from(10_i64.pow(12)));
    let block: Cells = (0..36).map(|at| (at % 6 - 5000, at / 6)).collect();
    let cells = union([bug.cells.translated(&far, &-&far), bug.cells.clone(), block.clone()]);
    let setup = Options::new().setup(&bug.rule);
    let tiles = agree_with_sparse(load, &cells, 0, &[300, 300], &setup);
    assert!(tiles.tiles.len() <= 9 && (2..=8).contains(&tiles.changes.len()));

    let mut still = load(&block, &Int::ZERO, &setup).unwrap();
    still.advance_to(&Int::pow2(100), &StopCondition::default()).unwrap();
    assert!(*still.generation() == Int::pow2(100) && still.cells() == block);
}

#[test]
fn a_lone_ship_or_oscillator_runs_for_ever_and_so_do_ships_that_part() {
    let after = |pattern: &Pattern, generations: Int, engine| {
        let mut universe =
            Universe::with_options(pattern.clone(), Options::new().engine(engine)).unwrap();
        universe.advance(generations).unwrap();
        universe.snapshot().unwrap().cells
    };
    let (bug, bosco, turns) =
        (bug(), Pattern::builtin("bosco").unwrap(), "1e30".parse::<Int>().unwrap());
    assert!(
        after(&bosco, &turns * 166 + 5, Engine::Auto) == after(&bosco, 5.into(), Engine::Sparse)
    );

    let (dx, dy) =
        crate::ships::translation(&bug.cells, &after(&bug, 6.into(), Engine::Sparse)).unwrap();
    let far = bug.cells.translated(&(&turns * &dx), &(&turns * &dy));
    assert!(far != bug.cells && after(&bug, &turns * 6, Engine::Auto) == far);

    let opposed = |cells: &Cells| {
        let ahead = cells.translated(&(&dx * 9), &(&dy * 9));
        union([ahead.iter().map(|(x, y)| (-&x, -&y)).collect(), ahead])
    };
    assert!(after(&bug.with_cells(opposed(&bug.cells)), &turns * 6, Engine::Auto) == opposed(&far));
}

#[test]
fn the_limits_hold_at_range_500_and_leave_the_cells_whole() {
    let rule = rule(500, 2, "C", [0, 9, 0, 9, 0, 9], "");
    let (cells, setup) = (state_soup(&rule, 60, 1), Options::new().setup(&rule));
    let mut small = load(&cells, &Int::ZERO, &Setup { memory: 8 << 20, ..setup.clone() }).unwrap();
    let error = small.advance_to(&1.into(), &StopCondition::default()).unwrap_err();
    assert!(error.kind() == ErrorKind::OutOfMemory && small.cells() == cells);

    let mut late = load(&cells, &Int::ZERO, &setup).unwrap();
    let deadline = Some(Instant::now());
    late.advance_to(&1.into(), &StopCondition { deadline, ..Default::default() }).unwrap();
    assert!(late.generation().is_zero() && late.cells() == cells);
}

#[test]
fn a_rule_of_range_1_goes_to_the_other_engines() {
    let rule: Rule = "R1,C0,M1,S3..4,B3..3,NM".parse().unwrap();
    assert!(rule.runs_as_life() && Engine::HashLife.runs(&rule));
    assert!(Engine::Packed.runs(&rule.with_board(Board::torus(8, 8).unwrap())));
}
