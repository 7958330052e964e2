//! What a check found.

use std::fmt;

use crate::engine::Engine;
use crate::int::Int;
use crate::pattern::{Cells, Operation};
use crate::sort::sort_by_key;

/// The outcome of a [`Check`](crate::Check).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckReport {
    pub(super) engines: Vec<Engine>,
    pub(super) generations: Int,
    pub(super) border_generation: Option<Int>,
    pub(super) difference: Option<Difference>,
}

impl CheckReport {
    /// Whether all the engines gave the same cells throughout.
    pub fn agree(&self) -> bool {
        self.difference.is_none()
    }

    /// The engines that were compared: two or more.
    pub fn engines(&self) -> &[Engine] {
        &self.engines
    }

    /// How many generations were run: all that were asked for, or as far as the difference.
    pub fn generations(&self) -> &Int {
        &self.generations
    }

    /// The first generation at which the board's edges made the cells differ from those on the
    /// infinite board, if they did.
    pub fn border_generation(&self) -> Option<&Int> {
        self.border_generation.as_ref()
    }

    /// The first disagreement, if there was one.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }
}

/// Where two engines first disagreed. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    generation: Int,
    /// How many generations the second engine had just taken at once.
    jump: Int,
    engines: [Engine; 2],
    count: Int,
    cells: Vec<(Int, Int)>,
}

impl Difference {
    pub(super) fn new(generation: &Int, jump: Int, engines: [Engine; 2], of: [&Cells; 2]) -> Self {
        let mismatch = of[0].combined(Operation::Mismatch, of[1]);
        let mut cells: Vec<(Int, Int)> = mismatch.iter().take(100).collect();
        sort_by_key(&mut cells, |(x, y)| (y.clone(), x.clone()));
        Self { generation: generation.clone(), jump, engines, count: mismatch.population(), cells }
    }

    /// The generation at which the cells differ.
    pub fn generation(&self) -> &Int {
        &self.generation
    }

    /// The first engine of the check, and the one that differs from it. They are the same engine if
    /// its jump differs from its own single steps.
    pub fn engines(&self) -> &[Engine] {
        &self.engines
    }

    /// Up to 100 of the cells, as (x, y), whose states differ.
    pub fn cells(&self) -> &[(Int, Int)] {
        &self.cells
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let Self { generation, jump, engines: [first, second], count, cells } = self;
        write!(f, "`{first}` and `{second}` differ at generation {generation}")?;
        if *jump > 1 {
            write!(f, ", after `{second}` jumped {jump} generations")?;
        }
        let shown: Vec<_> = cells.iter().take(SHOWN).map(|(x, y)| format!("({x}, {y})")).collect();
        let plural = if *count == 1 { "" } else { "s" };
        let more = if cells.len() > SHOWN { ", ..." } else { "" };
        write!(f, ", in {count} cell{plural}: {}{more}", shown.join(", "))
    }
}
