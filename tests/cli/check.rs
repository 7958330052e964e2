//! `check`. That it finds a faulty engine is shown in the library, which can supply one.

use serde_json::json;

use crate::run::CLASSIC_BOARD;
use crate::support::{Folder, sparselife};

#[test]
fn all_engines_agree_on_the_r_pentomino() {
    let report = sparselife("check r-pentomino -g 1200 --json").succeeds().json();
    assert_eq!((&report["agree"], &report["generations"]), (&json!(true), &json!(1200)));
    for engine in ["sparse", "dense", "tiles", "hashlife"] {
        assert!(report["engines"].as_array().unwrap().contains(&json!(engine)), "{report}");
    }
}

#[test]
fn the_border_of_the_classic_board_first_matters_at_generation_3() {
    let check = |flags| {
        Folder::new().run_with_input(&format!("check - -g 8 {flags}"), CLASSIC_BOARD).succeeds()
    };
    let line = r#"{"agree":true,"engines":["sparse","dense","packed"],"generations":8,"border_generation":3}"#;
    assert_eq!(check("--json").stdout.trim_end(), line);
    assert_eq!(check("--json --infinite").json()["border_generation"], json!(null));
    assert!(check("").stdout.ends_with("at generation 3\n"));
}

#[test]
fn the_engines_can_be_chosen() {
    for (flags, engines) in [
        ("--engines sparse,dense", json!(["sparse", "dense"])),
        ("--engine dense", json!(["sparse", "dense"])),
        ("--engine tiles", json!(["sparse", "dense", "tiles"])),
    ] {
        assert_eq!(
            sparselife(&format!("check glider -g 8 --json {flags}")).json()["engines"],
            engines
        );
    }
}

#[test]
fn fewer_than_two_engines_are_never_an_agreement() {
    for engines in ["sparse", "sparse,sparse", "sparse,packed"] {
        assert_eq!(
            sparselife(&format!("check glider -g 8 --engines {engines}")).exits(1).stdout,
            ""
        );
    }
}
