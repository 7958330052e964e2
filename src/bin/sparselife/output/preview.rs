//! The small picture under a summary, in half blocks: two square dots to a character.

use clap::builder::styling::Ansi256Color;
use sparselife::{Density, Universe};

use super::colours;
use super::console::{has_colour, screen_size};
use super::numbers::abridged;

const INDENT: &str = "  ";
const MOST_COLUMNS: u16 = 76;
const MOST_LINES: u16 = 16;
/// For the summary, the caption and the next prompt.
const LINES_LEFT_FREE: u16 = 9;

/// Scaled down to fit the terminal. `None` if there is nothing to show, or no room.
pub fn draw(universe: &Universe) -> Option<String> {
    let (columns, lines) = screen_size();
    let columns = columns.saturating_sub(2 * INDENT.len() as u16).min(MOST_COLUMNS);
    let lines = lines.saturating_sub(LINES_LEFT_FREE).min(MOST_LINES);
    let pattern = universe.snapshot().ok()?;
    let dots = Density::new(&pattern, &pattern.bounds()?, columns.into(), (2 * lines).into());
    let (dots, colours) = (dots.ok()?, colours::of_states(pattern.rule()));
    if colours.is_some() && !has_colour(&std::io::stdout()) {
        return Some(render(&dots, None) + INDENT + "(all states are drawn alike)\n");
    }
    Some(render(&dots, colours.as_deref()))
}

/// `colours` has the terminal's colour for each state.
fn render(dots: &Density, colours: Option<&[u8]>) -> String {
    let mut text = String::from("\n");
    for row in (0..dots.rows()).step_by(2) {
        let is_alive = |column, row| dots.get(column, row) > 0.0;
        let dot_pair = |column| match colours {
            None => half_block(is_alive(column, row), is_alive(column, row + 1)).into(),
            Some(colours) => {
                let colour = |row| Ansi256Color(colours[usize::from(dots.state(column, row))]);
                let style = colour(row).on(colour(row + 1));
                format!("{style}▀{style:#}")
            }
        };
        let line: String = (0..dots.columns()).map(dot_pair).collect();
        text.extend([format!("{INDENT}{line}").trim_end(), "\n"]);
    }
    if *dots.cells_per_dot() > 1 {
        text += &format!("{INDENT}(scale 1:{})\n", abridged(dots.cells_per_dot()));
    }
    text
}

/// The character for two dots, one above the other.
pub fn half_block(top: bool, bottom: bool) -> char {
    [[' ', '▄'], ['▀', '█']][usize::from(top)][usize::from(bottom)]
}

#[cfg(test)]
mod tests {
    use sparselife::Pattern;

    use super::*;

    #[test]
    fn a_small_pattern_is_exact_and_a_large_one_is_scaled() {
        let picture = |pattern: Pattern| {
            render(&Density::new(&pattern, &pattern.bounds().unwrap(), 4, 4).unwrap(), None)
        };
        assert_eq!(picture(Pattern::builtin("glider").unwrap()), "\n   ▀▄\n  ▀▀▀\n");
        assert_eq!(picture(Pattern::from_cells([(0, 0), (7, 3)])), "\n  ▀  ▄\n  (scale 1:2)\n");
    }

    #[test]
    fn each_half_of_a_character_has_the_colour_of_its_state() {
        let wire = Pattern::from_states([(0, 0, 2), (0, 1, 3)], "WireWorld".parse().unwrap());
        let wire = wire.unwrap();
        let dots = Density::new(&wire, &wire.bounds().unwrap(), 4, 4).unwrap();
        let picture = render(&dots, colours::of_states(wire.rule()).as_deref());
        assert_eq!(picture, "\n  \x1b[38;5;167m\x1b[48;5;179m▀\x1b[0m\n");
    }
}
