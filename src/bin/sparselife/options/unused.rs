//! An option acts, or it warns. One that never acts in a command is also left out of its help, but
//! is still accepted, since scripts may pass it.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use clap::Command;
use sparselife::Rule;

use super::typed;
use crate::output::console;

const READING: &[&str] = &["input-format", "alive"];
pub const ENGINE: &[&str] = &["engine", "threads"];
/// Every argument that is a pattern.
const PATTERNS: &str =
    "pattern patterns first second needle dead replace add subtract xor intersect";

/// A command, the options that never act in it, and why.
const NEVER_USED: [(&str, &[&str], &str); 7] = [
    ("soup", READING, "no pattern is read"),
    ("soup", ENGINE, "no pattern is run"),
    ("soup", &["infinite"], "a soup has no bounds to drop"),
    ("census", READING, "no pattern is read"),
    ("census", &["infinite"], "a soup has no bounds to drop"),
    ("census", &["marks"], "only the live cells are counted"),
    ("diff", ENGINE, "no pattern is run"),
];

/// Takes the options that never act in `command` out of its help and its completions.
pub fn hide(command: Command) -> Command {
    let rows: Vec<_> = NEVER_USED.iter().filter(|row| row.0 == command.get_name()).collect();
    command.mut_args(|option| {
        let is_unused = rows.iter().any(|row| row.1.contains(&option.get_long().unwrap_or("")));
        if is_unused { option.hide(true) } else { option }
    })
}

/// If they are `unused`, warns of each of these options that was typed, but only once.
pub fn warn_if(unused: bool, names: &[&str], why: &str) {
    for (name, _) in typed::among(names).filter(|_| unused) {
        warn_once(name, format!("--{name} has no effect, as {why}"));
    }
}

fn warn_once(name: &'static str, message: String) {
    static WARNED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut warned = WARNED.lock().unwrap_or_else(PoisonError::into_inner);
    if !warned.contains(&name) {
        warned.push(name);
        console::warning(message);
    }
}

/// Warns of what the arguments of `command` show by themselves.
pub fn warn_in(command: &str) {
    let rule = typed::among(&["rule"]).find_map(|(_, rule)| rule?.split_once(':'));
    if let Some((_, board)) = rule.filter(|(_, board)| !board.trim().is_empty()) {
        for (name, _) in typed::among(&["window", "torus", "infinite"]) {
            let why = format!("--{name} gives the board");
            warn_once(name, format!("the `:{board}` of --rule has no effect, as {why}"));
        }
    }
    for (owner, names, why) in NEVER_USED {
        warn_if(owner == command, names, why);
    }
    let patterns: Vec<_> = PATTERNS.split(' ').collect();
    // A member of a collection, or a name that is not Unicode, cannot be looked up here.
    let is_file =
        |text: &str| text == "-" || text.contains(['#', '\u{fffd}']) || Path::new(text).exists();
    let reads_file = typed::among(&patterns).any(|(_, text)| text.is_some_and(is_file));
    warn_if(!reads_file, READING, "no file is read");
    let needs_rule = matches!(command, "soup" | "census");
    warn_if(needs_rule && !typed::has("rule"), &["rules"], "there is no --rule to look for");
}

/// Warns of what the `rules` of a command's patterns show. The first is the one that is run.
pub fn warn_under(rules: &[&Rule]) {
    let has_marks = |rule: &&Rule| rule.state_count() > 2 && rule.to_string().contains("History");
    let (rule, board) = (rules[0], rules[0].board());
    warn_if(!rules.iter().any(has_marks), &["marks"], &format!("{rule} is not a History rule"));
    let is_finite = board.width().and(board.height()).is_some();
    warn_if(is_finite, &["drop-ships"], "no ship can leave a finite board");
}
