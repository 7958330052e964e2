//! The colour of each shade in a picture: those of the theme, and then those of the rule's states.

use super::theme::{ALIVE, Colour, DEAD, GRID, HALO, SPARSEST, Shade, Theme};
use crate::rule::{Family, Rule};

/// One index is left for a GIF's transparent shade.
const MOST_SHADES: usize = 255;
/// A colour that is nearer than this to the board's would not be seen on it.
const LEAST_CONTRAST: u32 = 64;

#[derive(Clone)]
pub(crate) struct Palette {
    colours: Vec<Colour>,
    /// The shade of each state from 1 up. Empty under a two-state rule.
    states: Vec<Shade>,
}

impl Palette {
    pub(crate) fn new(theme: Theme, rule: &Rule) -> Self {
        let mut colours: Vec<_> = (DEAD..=ALIVE).map(|shade| theme.colour(shade)).collect();
        if let Some(board) = theme.board_of(rule) {
            colours[usize::from(DEAD)] = board;
            colours[usize::from(GRID)] = board.blended(Colour([128; 3]), 0.2);
        }
        if !rule.has_states() {
            if rule.colour(0).or(rule.colour(1)).is_some() {
                let (dead, alive) =
                    (colours[usize::from(DEAD)], Colour(theme.state_colour(rule, 1)));
                for shade in HALO..=ALIVE {
                    let density =
                        f32::from(shade.saturating_sub(SPARSEST)) / f32::from(ALIVE - SPARSEST);
                    colours[usize::from(shade)] = dead.blended(alive, 0.5 + density / 2.0);
                }
            }
            return Self { colours, states: Vec::new() };
        }
        let (first, mut states) = (colours.len(), vec![DEAD; rule.state_count() - 1]);
        // Coarse steps go first, so that any states left without a shade have a close neighbour.
        for state in (1..=states.len()).step_by(2).chain((2..=states.len()).step_by(2)) {
            let colour = Colour(theme.state_colour(rule, state as u8));
            if colours.len() < MOST_SHADES && !colours[first..].contains(&colour) {
                colours.push(colour);
            }
            let nearest = (first..colours.len()).min_by_key(|&at| colours[at].distance(colour));
            states[state - 1] = nearest.unwrap_or(first) as Shade;
        }
        Self { colours, states }
    }

    /// The number of shades, which is also the first index that is none.
    pub(super) fn count(&self) -> Shade {
        self.colours.len() as Shade
    }

    pub(super) fn colour(&self, shade: Shade) -> Colour {
        self.colours[usize::from(shade)]
    }

    pub(super) fn has_states(&self) -> bool {
        !self.states.is_empty()
    }

    /// The shade of a state that is not 0.
    pub(crate) fn of_state(&self, state: u8) -> Shade {
        self.states.get(usize::from(state - 1)).copied().unwrap_or(ALIVE)
    }

    /// Red, green and blue for each shade.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.colours.iter().flat_map(|colour| colour.0).collect()
    }
}

impl Theme {
    /// The red, green and blue in which a cell of this `state` is drawn under `rule`: the rule's
    /// [own colour](Rule::colour) if it has one, and else one that suits the theme.
    ///
    /// ```
    /// use sparselife::Theme;
    ///
    /// let rule = "WireWorld".parse()?;
    /// assert_eq!(Theme::Light.state_colour(&rule, 0), [255; 3]);
    /// assert_eq!(Some(Theme::Light.state_colour(&rule, 3)), rule.colour(3));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn state_colour(self, rule: &Rule, state: u8) -> [u8; 3] {
        let (dead, alive) = (self.colour(DEAD), self.colour(ALIVE));
        let board = self.board_of(rule);
        let hides_alive = |board: Colour| board.distance(alive) < 2 * LEAST_CONTRAST;
        let colour = match (state, rule.colour(state).map(Colour)) {
            (0, _) => board.unwrap_or(dead),
            (_, Some(own)) if board.is_some() || own.distance(dead) >= LEAST_CONTRAST => own,
            (_, Some(own)) => own.blended(alive, 0.5),
            (1, None) if board.is_some_and(hides_alive) => dead,
            (1, None) => alive,
            (_, None) => self.default_colour(rule, state),
        };
        colour.0
    }

    /// The rule's colour for state 0. It takes the place of the default theme's, and of no other.
    fn board_of(self, rule: &Rule) -> Option<Colour> {
        rule.colour(0).filter(|_| self == Self::default()).map(Colour)
    }

    /// For a state above 1.
    fn default_colour(self, rule: &Rule, state: u8) -> Colour {
        let hex = Colour::from_hex;
        match (rule.family(), state) {
            // Once alive, marked and alive, marked and dead, the start, and a boundary.
            (Family::History, 2) => self.colour(DEAD).blended(hex(0x2f81f7), 0.45),
            (Family::History, 3) => hex(0x3fb950),
            (Family::History, 4) => hex(0xe5484d),
            (Family::History, 5) => hex(0xe3b341),
            (Family::History, _) => hex(0x8b949e),
            (Family::Generations(count), _) => {
                let age = f32::from(state - 2) / (count - 3).max(1) as f32;
                hex(0xff9a3c).blended(hex(0x7a2a8c), age.min(1.0))
            }
            _ => {
                // Hues a golden angle apart never repeat, and those of near states are far apart.
                let hue = f32::from(state - 2) * 2.4;
                let channel =
                    |third: f32| 150.0 + 95.0 * (hue - third * std::f32::consts::TAU / 3.0).cos();
                Colour([0.0, 1.0, 2.0].map(|third| channel(third) as u8))
            }
        }
    }
}
