//! Talking to the user. Unlike `println!`, nothing here panics on a closed or full stream.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use ratatui::crossterm::terminal;
use sparselife::Int;

use crate::progress;

/// Writes a result and a line end to standard output.
pub fn print(text: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{text}\n").as_bytes())
}

pub fn error(message: impl Display) {
    say("error", AnsiColor::Red, message);
}

pub fn warning(message: impl Display) {
    say("warning", AnsiColor::Yellow, message);
}

pub fn note(message: impl Display) {
    say("note", AnsiColor::Cyan, message);
}

fn say(label: &str, colour: AnsiColor, message: impl Display) {
    let style = if has_colour(&io::stderr()) { colour.on_default().bold() } else { Style::new() };
    // A message may quote a file name, which must not drive the terminal.
    let message = message.to_string().replace(char::is_control, "\u{fffd}");
    progress::hide();
    // There is nowhere left to report a failure of this stream.
    let _ = io::stderr().write_all(format!("{style}{label}:{style:#} {message}\n").as_bytes());
}

/// Whether `stream` is a terminal that understands escape codes.
pub fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether `stream` is a terminal whose user has not set `NO_COLOR`.
pub fn has_colour(stream: &impl IsTerminal) -> bool {
    is_screen(stream) && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The terminal's columns and lines.
pub fn screen_size() -> (u16, u16) {
    terminal::size().ok().filter(|&(columns, _)| columns > 0).unwrap_or((80, 24))
}

/// A count in full, as people read it: `1103`, `29,055`.
pub fn grouped(count: &Int) -> String {
    let digits = count.to_string();
    if *count < 10_000 {
        return digits;
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count in at most 15 characters: `29,055`, `1e30`, `1.234e56`. The last form is rounded down.
pub fn abridged(count: &Int) -> String {
    let digits = count.to_string();
    if digits.len() <= 12 {
        return grouped(count);
    }
    let mantissa = format!("{}.{}", &digits[..1], &digits[1..4]);
    format!("{}e{}", mantissa.trim_end_matches('0').trim_end_matches('.'), digits.len() - 1)
}

/// A count with its noun: `1 cell`, `5 cells`.
pub fn counted(count: &Int, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if *count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_abridged() {
        for (count, long, short) in [
            ("1103", "1103", "1103"),
            ("29055", "29,055", "29,055"),
            ("1e12", "1,000,000,000,000", "1e12"),
            ("2^64", "18,446,744,073,709,551,616", "1.844e19"),
        ] {
            let count = count.parse().unwrap();
            assert_eq!((grouped(&count), abridged(&count)), (long.into(), short.into()));
        }
    }
}
