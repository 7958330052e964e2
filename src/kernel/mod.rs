//! The bit-sliced step, written once and shared by `packed`, `tiles` and `hashlife`.
//!
//! A vector holds 256 cells, a bit each. Given the vectors that hold each cell's neighbours at the
//! same bit positions, a rule is a Boolean circuit, and one pass through it steps all 256 cells.
//! How the neighbours come to be lined up is the caller's business: [`window`] does it with shifts,
//! and `packed` with a layout in which they are simply the next vectors in memory.
//!
//! The circuit is a [`Logic`]. Life has one of its own, other counting rules share one that is
//! steered by data, and any other rule is looked up with byte shuffles. [`with_kernel`] picks
//! the instruction set and the logic once, outside the hot loop. Everything under it must be
//! `#[inline(always)]`, or it would be compiled for the baseline instruction set.

mod life;
mod lookup;
#[cfg(test)]
mod tests;
mod totalistic;
pub(crate) mod window;

use fearless_simd::{Level, Simd, u32x8};

use self::life::Life;
use self::lookup::Lookup;
use self::totalistic::Totalistic;
use crate::rule::{Rule, Transitions};

/// 256 cells.
pub(crate) type Vector<S> = u32x8<S>;
/// The 32-bit words in a [`Vector`].
pub(crate) const LANES: usize = 8;

/// What a logic needs to know about a row of cells with their west and east neighbours. It is
/// computed once, and serves the row itself and those above and below.
pub(crate) type Summary<S> = [Vector<S>; 3];

/// A rule as a circuit.
pub(crate) trait Logic<S: Simd> {
    /// Unless a logic needs more: the ones and twos of the sum of the three, and the cell itself.
    #[inline(always)]
    fn summarise(west: Vector<S>, centre: Vector<S>, east: Vector<S>) -> Summary<S> {
        let (ones, twos) = add(west, centre, east);
        [ones, twos, centre]
    }

    /// The next state of the inner four of six rows. `odd` is the parity of their generation, on
    /// which B0 rules depend.
    fn step(&self, rows: [Summary<S>; 6], odd: bool) -> [Vector<S>; 4];
}

/// A rule, made ready for one instruction set.
pub(crate) struct Kernel {
    pub(crate) simd: Level,
    pub(crate) circuit: Box<Circuit>,
    /// Whether even and odd generations are stepped differently.
    pub(crate) alternates: bool,
}

#[expect(clippy::large_enum_variant, reason = "it lives in a box")]
pub(crate) enum Circuit {
    Life(Life),
    Totalistic(Totalistic),
    Lookup(Lookup),
}

impl Kernel {
    pub(crate) fn new(rule: &Rule, simd: Level) -> Self {
        Self::for_steps(rule.steps(), simd)
    }

    /// For a caller whose columns are the kernel's rows.
    pub(crate) fn transposed(rule: &Rule, simd: Level) -> Self {
        Self::for_steps(&rule.steps().map(|step| step.transposed()), simd)
    }

    fn for_steps(steps @ [even, odd]: &[Transitions; 2], simd: Level) -> Self {
        let circuit = match (even.counts(), odd.counts()) {
            (Some(life::COUNTS), Some(life::COUNTS)) => Circuit::Life(Life),
            (Some(even), Some(odd)) => Circuit::Totalistic(Totalistic::new([even, odd])),
            _ => Circuit::Lookup(Lookup::new(steps)),
        };
        Self { simd, circuit: Box::new(circuit), alternates: even != odd }
    }

    /// Roughly how many times slower than Life this rule is, to judge when threads pay.
    pub(crate) fn cost(&self) -> usize {
        match *self.circuit {
            Circuit::Life(_) => 1,
            Circuit::Totalistic(_) => 2,
            Circuit::Lookup(_) => 8,
        }
    }
}

/// Evaluates `$body` with `$logic` bound to a circuit's [`Logic`]. It is compiled once for each.
macro_rules! with_logic {
    ($circuit:expr, $logic:ident => $body:expr) => {
        match $circuit {
            $crate::kernel::Circuit::Life($logic) => $body,
            $crate::kernel::Circuit::Totalistic($logic) => $body,
            $crate::kernel::Circuit::Lookup($logic) => $body,
        }
    };
}

/// As [`with_logic`], with `$simd` bound to the kernel's instruction set as well.
macro_rules! with_kernel {
    ($kernel:expr, $simd:ident, $logic:ident => $body:expr) => {{
        let kernel: &$crate::kernel::Kernel = $kernel;
        $crate::kernel::with_logic!(&*kernel.circuit, $logic => fearless_simd::dispatch!(kernel.simd, $simd => $body))
    }};
}
pub(crate) use {with_kernel, with_logic};

/// The sum of three bits: its ones and its twos.
#[inline(always)]
fn add<S: Simd>(a: Vector<S>, b: Vector<S>, c: Vector<S>) -> (Vector<S>, Vector<S>) {
    let either = a ^ b;
    (either ^ c, (a & b) | (either & c))
}
