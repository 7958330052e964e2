//! A chart's axis: where a count of any size falls on it, and its labelled ticks.

use super::sampler::{div_ceil, div_floor};
use crate::int::Int;

/// An axis has at most this many steps between ticks.
const MOST_STEPS: u32 = 8;

pub(super) enum Axis {
    Linear {
        from: Int,
        to: Int,
    },
    /// Between two powers of ten. If it starts at 1, zero may have a place before that.
    Logarithmic {
        from: u32,
        to: u32,
        zero: bool,
    },
}

impl Axis {
    /// An axis that holds the counts from `least` to `most`, neither of which is negative.
    pub(super) fn new(least: &Int, most: &Int, logarithmic: bool) -> Self {
        if !logarithmic {
            return Self::Linear { from: least.clone(), to: most.clone().max(least + 1) };
        }
        let digits = |count: &Int| count.to_string().len() as u32;
        let from = digits(least) - 1;
        let to = digits(&(most - 1).max(Int::ZERO)).max(from + 1);
        Self::Logarithmic { from, to, zero: least.is_zero() }
    }

    /// The same axis, lengthened to end on a tick.
    pub(super) fn rounded_up(self) -> Self {
        let Self::Linear { from, to } = self else { return self };
        let step = round_step(&(&to - &from));
        Self::Linear { from, to: div_ceil(&to, &step) * step }
    }

    /// How far along `count` is, from 0 to 1.
    pub(super) fn place(&self, count: &Int) -> f64 {
        match self {
            Self::Linear { from, to } => {
                let span = to - from;
                let excess = excess_bits(&span);
                ((count - from) >> excess).to_f64() / (span >> excess).to_f64()
            }
            Self::Logarithmic { .. } if count.is_zero() => 0.0,
            Self::Logarithmic { from, to, zero } => {
                let excess = excess_bits(count);
                let log = (count >> excess).to_f64().log10() + f64::from(excess) * 2_f64.log10();
                let start = if *zero { 0.05 } else { 0.0 };
                start + (1.0 - start) * (log - f64::from(*from)) / f64::from(to - from)
            }
        }
    }

    /// The place and the label of each tick.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let counts: Vec<Int> = match self {
            Self::Linear { from, to } => {
                let step = round_step(&(to - from));
                let first = div_ceil(from, &step) * &step;
                let all = std::iter::successors(Some(first), |count| Some(count + &step));
                all.take_while(|count| count <= to).collect()
            }
            Self::Logarithmic { from, to, zero } => {
                let step = round_step(&(to - from).into()).saturating_u64() as u32;
                let powers = (*from..=*to).filter(|power| power % step == 0);
                let zero = zero.then_some(Int::ZERO);
                zero.into_iter().chain(powers.map(|power| Int::from(10).pow(power))).collect()
            }
        };
        let short = counts.last().is_some_and(|last| *last > 1_000_000);
        let label =
            |count: &Int| if short && *count > 10 { scientific(count) } else { grouped(count) };
        counts.iter().map(|count| (self.place(count), label(count))).collect()
    }
}

/// The low bits to drop from a count so that it fits an `f64`.
fn excess_bits(count: &Int) -> u32 {
    count.bits().saturating_sub(64) as u32
}

/// The least of 1, 2, 5, 10, 20, ... that crosses `span` in few enough steps.
fn round_step(span: &Int) -> Int {
    let least = div_ceil(span, &MOST_STEPS.into());
    let power = Int::from(10).pow(least.to_string().len() as u32 - 1);
    let round = [1, 2, 5].into_iter().map(|digit| &power * digit).find(|step| *step >= least);
    round.unwrap_or(power * 10)
}

/// As `1,234,567`.
fn grouped(count: &Int) -> String {
    let thousand = Int::from(1000);
    if *count < thousand {
        return count.to_string();
    }
    let thousands = div_floor(count, &thousand);
    format!("{},{:03}", grouped(&thousands), count - &thousands * thousand)
}

/// As `2.5×10³⁰`, cut after six digits.
fn scientific(count: &Int) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let digits = count.to_string();
    let raise = |digit: u8| RAISED[usize::from(digit - b'0')];
    let power: String = (digits.len() - 1).to_string().bytes().map(raise).collect();
    match digits.trim_end_matches('0').split_at(1) {
        ("1", "") => format!("10{power}"),
        (first, "") => format!("{first}×10{power}"),
        (first, rest) if rest.len() <= 5 => format!("{first}.{rest}×10{power}"),
        (first, rest) => format!("{first}.{}…×10{power}", &rest[..5]),
    }
}

/// A count in a title: in full if that is short.
pub(super) fn readable(count: &Int) -> String {
    if count.bits() <= 50 { grouped(count) } else { scientific(count) }
}
