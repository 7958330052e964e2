//! The bit-sliced step, written once and shared by `packed`, `tiles` and `hashlife`.
//!
//! A vector holds 256 cells, a bit each. Given the vectors that hold each cell's neighbours at the
//! same bit positions, a rule is a Boolean circuit, and one pass through it steps all 256 cells.
//! How the neighbours come to be lined up is the caller's business: [`window`] does it with shifts,
//! and `packed` with a layout in which they are simply the next words in memory.
//!
//! The circuit is a [`Logic`]. Life has one of its own, other counting rules share one that is
//! steered by masks, and any other rule is compiled to a decision diagram. [`with_kernel`] picks
//! the instruction set and the logic once, outside the hot loop. Everything under it must be
//! `#[inline(always)]`, or it would be compiled for the baseline instruction set.

mod diagram;
mod life;
#[cfg(test)]
mod tests;
mod totalistic;
pub(crate) mod window;

use fearless_simd::{Level, Simd, u32x8};

use self::diagram::Diagram;
pub(crate) use self::diagram::DiagramLogic;
pub(crate) use self::life::Life;
use self::totalistic::Totalistic;
use crate::rule::Rule;

/// 256 cells.
pub(crate) type Vector<S> = u32x8<S>;
/// The 32-bit words in a [`Vector`].
pub(crate) const LANES: usize = 8;

/// What a logic needs to know about a row of cells with their west and east neighbours. It is
/// computed once, and serves the row itself and those above and below.
pub(crate) type Summary<S> = [Vector<S>; 3];

/// A rule as a circuit.
pub(crate) trait Logic<S: Simd> {
    fn summarise(west: Vector<S>, centre: Vector<S>, east: Vector<S>) -> Summary<S>;

    /// The next state of the inner four of six rows. `odd` is the parity of their generation, on
    /// which B0 rules depend.
    fn step(&mut self, rows: [Summary<S>; 6], odd: bool) -> [Vector<S>; 4];
}

/// A rule, made ready for one instruction set.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub(crate) simd: Level,
    pub(crate) circuit: Circuit,
    /// Whether even and odd generations are stepped differently.
    pub(crate) alternates: bool,
}

#[derive(Clone)]
pub(crate) enum Circuit {
    Life,
    Totalistic(Box<Totalistic>),
    Diagrams([Diagram; 2]),
}

impl Kernel {
    pub(crate) fn new(rule: &Rule, simd: Level) -> Self {
        let [even, odd] = rule.steps();
        let circuit = match (even.counts(), odd.counts()) {
            (Some(life::COUNTS), Some(life::COUNTS)) => Circuit::Life,
            (Some(even), Some(odd)) => Circuit::Totalistic(Box::new(Totalistic::new([even, odd]))),
            _ if even == odd => {
                let diagram = Diagram::new(even);
                Circuit::Diagrams([diagram.clone(), diagram])
            }
            _ => Circuit::Diagrams([even, odd].map(Diagram::new)),
        };
        Self { simd, circuit, alternates: even != odd }
    }

    /// Roughly how many times slower than Life this rule is, to judge when threads pay.
    pub(crate) fn cost(&self) -> usize {
        match &self.circuit {
            Circuit::Life => 1,
            Circuit::Totalistic(_) => 2,
            Circuit::Diagrams([even, _]) => 1 + even.len() / 6,
        }
    }
}

/// Evaluates `$body` with `$simd` bound to the kernel's instruction set and `$logic` to a mutable
/// reference to its [`Logic`]. The body is compiled once for each pair.
macro_rules! with_kernel {
    ($kernel:expr, $simd:ident, $logic:ident => $body:expr) => {{
        use $crate::kernel::{Circuit, DiagramLogic, Life};
        let kernel: &$crate::kernel::Kernel = $kernel;
        match &kernel.circuit {
            Circuit::Life => fearless_simd::dispatch!(kernel.simd, $simd => {
                let $logic = &mut Life;
                $body
            }),
            Circuit::Totalistic(counts) => fearless_simd::dispatch!(kernel.simd, $simd => {
                let $logic = &mut &**counts;
                $body
            }),
            Circuit::Diagrams(diagrams) => fearless_simd::dispatch!(kernel.simd, $simd => {
                let $logic = &mut DiagramLogic::new($simd, diagrams);
                $body
            }),
        }
    }};
}
pub(crate) use with_kernel;

/// The sum of three bits: its ones and its twos.
#[inline(always)]
fn add<S: Simd>(a: Vector<S>, b: Vector<S>, c: Vector<S>) -> (Vector<S>, Vector<S>) {
    let either = a ^ b;
    (either ^ c, (a & b) | (either & c))
}
