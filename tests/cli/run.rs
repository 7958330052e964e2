//! `run`: its answers, its reports, and the ways to name a pattern, a rule and a board.

use serde_json::json;

use crate::support::{Folder, sparselife};

pub const CLASSIC_BOARD: &str = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n";

#[test]
fn the_classic_board_steps_in_place() {
    let run = Folder::new()
        .run_with_input("run - -g 1 --engine dense -o - --format matrix", CLASSIC_BOARD);
    assert_eq!(run.succeeds().says("population").stdout, "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n");
}

#[test]
fn the_classic_glider_flies_on_without_its_window() {
    let run = |flags| {
        Folder::new().run_with_input(&format!("run - -g 400 --json {flags}"), CLASSIC_BOARD).json()
    };
    assert_eq!(run("")["population"], 4);
    assert_eq!(run("--infinite")["bounds"], json!({"x": 99, "y": 98, "width": 3, "height": 3}));
}

#[test]
fn the_r_pentomino_settles_as_116_cells() {
    let summary = sparselife("run r-pentomino -g 1,103").succeeds().stdout;
    assert!(summary.starts_with("generation  1103\npopulation  116\n"), "{summary}");
}

#[test]
fn far_generations_are_exact() {
    for zeros in [30, 300] {
        let (far, quarter) = ("0".repeat(zeros), format!("25{}", "0".repeat(zeros - 2)));
        let line = sparselife(&format!("run glider -g 1e{zeros} --json")).succeeds().stdout;
        let expected = format!(
            r#"{{"generation":1{far},"population":5,"bounds":{{"x":{quarter},"y":{quarter},"width":3,"height":3}},"rule":"B3/S23","engine":""#
        );
        assert!(line.starts_with(&expected), "{line}");
    }
    let gun = sparselife("run gosper-gun -g 3e18 --json").json();
    assert_eq!(gun["population"], 500_000_000_000_000_036_u64);
}

#[test]
fn reports_come_at_the_start_at_each_interval_and_at_the_end() {
    for (options, generations) in [
        ("-g 10 --every 4", vec!["0", "4", "8", "10"]),
        ("-g 8 --every 4", vec!["0", "4", "8"]),
        ("-g 3 --every 100", vec!["0", "3"]),
        ("--every 4", vec!["0"]),
        ("-g 10", vec!["10"]),
    ] {
        let table = sparselife(&format!("run glider --csv {options}")).succeeds().stdout;
        let column: Vec<_> =
            table.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
        assert_eq!(column, generations, "{options}");
    }
}

#[test]
fn generations_count_from_those_of_the_file() {
    let file = "#CXRLE Pos=-7,2 Gen=101\nx = 3, y = 1\n3o!";
    let run = Folder::new().run_with_input("run - -g 3 --every 2", file).succeeds();
    let expected = "generation 101: 3 cells in 3x1 at (-7, 2)\n\
                    generation 103: 3 cells in 3x1 at (-7, 2)\n\
                    generation 104: 3 cells in 1x3 at (-6, 1)\n";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_file_wins_over_a_name_but_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("glider", "x = 2, y = 2\n2o$2o!");
    std::fs::create_dir(folder.path("acorn")).unwrap();
    assert_eq!(folder.run("run glider --json").json()["population"], 4);
    assert_eq!(folder.run("run acorn --json").json()["population"], 7);
}

#[test]
fn an_apgcode_is_a_pattern() {
    assert_eq!(sparselife("run xq4_153 -g 100 --json").json()["population"], 5);
}

#[test]
fn flags_replace_the_rule_or_the_board_and_keep_the_other() {
    let folder = Folder::new();
    folder.write("torus.rle", "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!");
    for (flags, rule) in [
        ("--rule HighLife", "B36/S23:T8,8"),
        ("--rule b36s23:P9,9", "B36/S23:P9,9"),
        ("--window 20x10", "B3/S23:P20,10"),
        ("--torus 12x6 --rule 23/36", "B36/S23:T12,6"),
        ("--infinite", "B3/S23"),
    ] {
        assert_eq!(folder.run(&format!("run torus.rle --json {flags}")).json()["rule"], rule);
    }
}

#[test]
fn a_flag_never_drops_cells() {
    sparselife("run gosper-gun --window 10x10").exits(1).says("36x9");
}

#[test]
fn the_warnings_of_a_reader_are_passed_on() {
    let file = "x = 6, y = 1, rule = B3/S23:P4,4\n6o!";
    let run = Folder::new().run_with_input("run - --json", file).succeeds().says("warning: ");
    assert_eq!(run.json()["population"], 4);
}

#[test]
fn a_named_engine_is_used_or_refused() {
    assert_eq!(
        sparselife("run glider -g 4 --engine dense --threads 1 --json").json()["engine"],
        "dense"
    );
    sparselife("run glider -g 4 --engine packed").exits(1).says("sparse, dense, tiles, hashlife");
}
