//! `sparselife analyze`: its JSON for each kind of answer, its sentences and its exit statuses.

use crate::support::{Folder, sparselife};

#[test]
fn each_kind_prints_the_json_that_it_always_has() {
    let folder = Folder::new();
    folder.write("empty.rle", "x = 0, y = 0\n!\n");
    let mut fixture = include_str!("../fixtures/output/analyze.jsonl").lines();
    for (arguments, status) in [
        ("empty.rle -g 100", 0),
        ("xs10_0drz32 -g 100", 0),
        ("pulsar -g 100", 0),
        ("glider -g 100", 0),
        ("diehard -g 1000", 0),
        ("r-pentomino -g 2000", 0),
        ("gosper-gun -g 2000", 0),
        ("puffer-train -g 1e4", 0),
        ("acorn -g 100", 4),
    ] {
        let printed = folder.run(&format!("analyze {arguments} --json")).exits(status).stdout;
        assert_eq!(Some(printed.trim_end()), fixture.next(), "{arguments}");
    }
}

#[test]
fn people_get_a_sentence() {
    let printed = sparselife("analyze diehard -g 1000").succeeds().stdout;
    assert_eq!(printed, "Dies out after 130 generations.\n");
}

#[test]
fn the_rule_and_board_flags_apply() {
    let kind = |flags| {
        sparselife(&format!("analyze glider -g 1000 --json {flags}")).json()["kind"].clone()
    };
    assert_eq!(kind("--window 8x8"), "settles");
    assert_eq!(kind("--rule B/S"), "dies");
}

#[test]
fn the_time_limit_gives_unknown_and_a_way_on() {
    let finished = sparselife("analyze acorn --rule B2/S --time-limit 0.2s --json");
    assert_eq!(finished.exits(4).says("--time-limit").json()["kind"], "unknown");
}
