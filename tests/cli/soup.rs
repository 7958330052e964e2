//! `soup`.

use sparselife::{Pattern, Rect, Soup};

use crate::support::{Folder, sparselife};

#[test]
fn a_soup_goes_to_stdout_or_to_a_file() {
    let expected = Soup::new(70, 9).density(0.25).seed(5).generate().unwrap();
    let printed = sparselife("soup 70x9 --density 25% --seed 5").succeeds();
    assert_eq!(
        (printed.stdout.parse::<Pattern>().unwrap(), &*printed.stderr),
        (expected.clone(), "")
    );

    let folder = Folder::new();
    assert_eq!(folder.run("soup 70x9 --density 0.25 --seed 5 -o s.mc").succeeds().stdout, "");
    assert_eq!(folder.load("s.mc"), expected);
}

#[test]
fn a_soup_without_a_seed_is_new_and_can_be_made_again() {
    let first = sparselife("soup 32x32").stdout;
    assert_ne!(first, sparselife("soup 32x32").stdout);
    let seed = first.split_once("seed ").unwrap().1.split('.').next().unwrap();
    assert_eq!(first, sparselife(&format!("soup 32x32 --seed {seed}")).stdout);
}

#[test]
fn a_soup_fills_the_board_of_its_size() {
    let run = sparselife("soup 7x4 --density 1 --torus 7x4").succeeds();
    let soup: Pattern = run.stdout.parse().unwrap();
    assert_eq!(
        (soup.bounds(), soup.rule().to_string()),
        (Some(Rect::new(-3, -2, 7, 4)), "B3/S23:T7,4".into())
    );
    assert_eq!(run.stderr, "");
}

#[test]
fn an_absurd_soup_is_refused() {
    sparselife("soup 1e9x1e9").exits(1).says("32768x32768");
    sparselife("soup 8x8 --density 50").exits(2).says("from 0 to 1");
}

#[test]
fn the_options_of_a_run_are_refused() {
    let folder = Folder::new();
    for option in ["--plot p.svg", "--fps 10", "--follow"] {
        folder.run(&format!("soup 8x8 -o s.gif {option}")).exits(2).says("sparselife run -");
    }
    assert!(folder.names().is_empty());
}
