//! Runs a pattern in `bgolly`, and reads back its cells at their absolute positions.

use std::fs;
use std::process::{Command, Stdio};

use sparselife::Pattern;

use crate::CellSet;

/// No test's cells get so far from the origin.
const REACH: i64 = 1000;

/// The cells that Golly has after it loads `pattern`, saved with this extension, and steps it.
pub fn run(pattern: &Pattern, extension: &str, generations: u32) -> CellSet {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("pattern.{extension}");
    pattern.save(folder.path().join(&file)).unwrap();
    // The files that bgolly writes hold no position, so a script lists the cells. On a bounded board
    // its `step` takes one generation, whatever the count.
    let steps = "step 1\n".repeat(generations as usize);
    let list = format!("copy -{REACH} -{REACH} {REACH} {REACH}\nshowcut\n");
    fs::write(folder.path().join("script"), format!("load {file}\n{steps}{list}quit\n")).unwrap();
    let algorithm = if extension.starts_with("mc") { "HashLife" } else { "QuickLife" };
    let output = Command::new("bgolly")
        .args(["--algorithm", algorithm, "--exec", "script"])
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output()
        .expect("bgolly is installed");
    let text = String::from_utf8_lossy(&output.stdout);
    let Some((before, listing)) = text.split_once(" pixels copied.") else {
        panic!("bgolly failed: {text}{}", String::from_utf8_lossy(&output.stderr));
    };
    let cell = |line: &str| {
        let (x, y) = line.split_once(' ')?;
        Some((x.parse::<i64>().ok()? - REACH, y.parse::<i64>().ok()? - REACH))
    };
    let cells: CellSet = listing.lines().filter_map(cell).collect();
    assert_eq!(before.lines().last(), Some(cells.len().to_string().as_str()));
    cells
}
