//! Golly's notation for a board, which follows a rule and a colon: `T30+5,20`.

use std::fmt;

use super::board::{Axis, Board, Topology};
use crate::error::{Error, Result, quoted};

const EXAMPLES: &str = "write it like :P30,20, :T30,20, :K30*,20, :C30,20 or :S30";

/// What is said of the width or of the height.
#[derive(Clone, Copy, Default)]
struct Side {
    size: u32,
    twisted: bool,
    /// Smaller than the size, unless that is zero.
    shift: i32,
}

impl Board {
    /// Reads what follows the colon, without spaces.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut rest = text.chars();
        let Some(letter) = rest.next() else { return Ok(Self::INFINITE) };
        let (width, height, topology) = describe(letter, rest.as_str()).map_err(|reason| {
            Error::invalid(format!("{} is not a board: {reason}", quoted(&format!(":{text}"))))
        })?;
        Self::new(width, height, topology)
    }
}

fn describe(letter: char, sides: &str) -> Result<(u32, u32, Topology), &'static str> {
    let (first, second) = sides.split_once(',').unwrap_or((sides, ""));
    let width = Side::parse(first).ok_or(EXAMPLES)?;
    let square = Side { size: width.size, ..Side::default() };
    let height = if second.is_empty() { square } else { Side::parse(second).ok_or(EXAMPLES)? };
    let (shifted, twisted) =
        (width.shift != 0 || height.shift != 0, width.twisted || height.twisted);
    let endless = width.size == 0 || height.size == 0;
    let topology = match letter.to_ascii_uppercase() {
        'P' | 'T' | 'C' | 'S' if twisted => return Err("only a Klein bottle (:K) takes a *"),
        'P' | 'C' | 'S' if shifted => return Err("only :T and :K take a shift"),
        'K' | 'C' | 'S' if endless => return Err("only :P and :T can have a side of 0"),
        'T' if shifted && endless => return Err("a torus with a side of 0 takes no shift"),
        'S' if !second.is_empty() => return Err("a sphere has one size, like :S30"),
        'P' => Topology::Plane,
        'T' => match (width.shift, height.shift) {
            (0, 0) => Topology::Torus,
            (shift, 0) => Topology::ShiftedTorus { along: Axis::X, shift },
            (0, shift) => Topology::ShiftedTorus { along: Axis::Y, shift },
            _ => return Err("only one side can have a shift"),
        },
        'K' => klein_bottle(width, height)?,
        'C' => Topology::CrossSurface,
        'S' => Topology::Sphere,
        _ => return Err(EXAMPLES),
    };
    Ok((width.size, height.size, topology))
}

fn klein_bottle(width: Side, height: Side) -> Result<Topology, &'static str> {
    let (twisted, side, other) =
        if width.twisted { (Axis::X, width, height) } else { (Axis::Y, height, width) };
    if other.twisted {
        return Err("only one side can have a *: use :C to twist both");
    }
    if other.shift != 0 {
        return Err("the shift goes on the side with the *");
    }
    // All that a shift can change is whether the mirror passes through cells or between them.
    Ok(Topology::KleinBottle { twisted, shifted: side.shift != 0 && side.size % 2 == 0 })
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (size, twisted) = size.strip_suffix('*').map_or((size, false), |size| (size, true));
        // A size that saturates is refused later, as too large.
        let size = size.chars().try_fold(0_u32, |size, digit| {
            Some(size.saturating_mul(10).saturating_add(digit.to_digit(10)?))
        })?;
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let shift = shift.checked_rem(size.into()).unwrap_or(shift.signum());
        Some(Self { size, twisted, shift: shift as i32 })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width().unwrap_or(0), self.height().unwrap_or(0));
        let (letter, marked, mark) = match self.topology() {
            Topology::Plane => ('P', Axis::X, String::new()),
            Topology::Torus => ('T', Axis::X, String::new()),
            Topology::ShiftedTorus { along, shift } => ('T', along, format!("{shift:+}")),
            Topology::KleinBottle { twisted, shifted: false } => ('K', twisted, "*".into()),
            Topology::KleinBottle { twisted, shifted: true } => ('K', twisted, "*+1".into()),
            Topology::CrossSurface => ('C', Axis::X, String::new()),
            Topology::Sphere => return write!(f, "S{width}"),
        };
        match marked {
            Axis::X => write!(f, "{letter}{width}{mark},{height}"),
            Axis::Y => write!(f, "{letter}{width},{height}{mark}"),
        }
    }
}
