//! The JSON, CSV and soups that every later version must still produce, as kept in `tests/fixtures`.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

use crate::support::sparselife;

/// Drops the last key of a report, `engine`, whose value is not promised.
fn without_engine(line: &str) -> String {
    match line.split_once(r#","engine":"#) {
        Some((promised, _)) => format!("{promised}}}\n"),
        None => format!("{line}\n"),
    }
}

fn fixture(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/output").join(name);
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn each_command_prints_what_it_always_has() {
    for (name, arguments) in [
        ("run.jsonl", "run diehard -g 130 --every 50 --json"),
        ("run.csv", "run diehard -g 130 --every 50 --csv"),
        ("run-far.jsonl", "run gosper-gun -g 1e30 --json"),
        ("run-torus.jsonl", "run glider -g 30 --torus 8x6 --json"),
        ("check.jsonl", "check glider -g 20 --window 8x8 --engines sparse,dense --json"),
        ("soup.rle", "soup 70x6 --seed 1"),
        ("soup-sparse.rle", "soup 9x9 --density 0.37 --seed 18446744073709551615"),
    ] {
        let printed = sparselife(arguments).succeeds().stdout;
        assert_eq!(
            printed.lines().map(without_engine).collect::<String>(),
            fixture(name),
            "{name}"
        );
    }
}

#[test]
fn no_built_in_pattern_goes_or_changes() {
    let listed = sparselife("patterns --json").succeeds().stdout;
    let parse = |line| serde_json::from_str::<Map<String, Value>>(line).unwrap();
    let listed: Vec<_> = listed.lines().map(parse).collect();
    let promised = fixture("patterns.jsonl");
    for promised in promised.lines().map(parse) {
        let now = listed.iter().find(|now| now["name"] == promised["name"]).unwrap();
        assert!(promised.iter().all(|(key, value)| now[key] == *value), "{now:?}");
        assert!(now["description"].is_string());
    }
}
