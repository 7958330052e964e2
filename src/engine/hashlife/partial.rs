//! Advancing by any number of generations in one descent.
//!
//! A square of level L advances by at most 2^(L-2), in two halves. To advance by n, the first half
//! runs if bit L-3 of n - 1 is set, and the second is left the rest. Squares whose share is all that
//! they can do get their own results, which are valid for every length of step.
//!
//! Any other result holds only for this n. It is kept by the square's *proxy*: a branch that no pattern
//! can hold, since its children are of two kinds. So all threads share it, as they do any result.
//!
//! ```text
//! | the square | a leaf that numbers the length of step | empty | empty |
//! ```

use bytemuck::Zeroable;

use super::node::NodeId;
use super::table::Record;
use crate::int::Int;

/// A number of generations.
#[derive(Default)]
pub(super) struct PartialStep {
    less_one: Int,
    /// Whether the first generation is odd, which matters for B0. Then the count must be one.
    pub(super) odd: bool,
    /// Squares up to this level advance by all that they can.
    pub(super) full_level: u32,
    /// It changes with the length, and is 0 before there is one.
    number: u64,
}

impl PartialStep {
    pub(super) fn set_length(&mut self, generations: &Int, odd: bool) {
        let less_one = generations - 1;
        if self.number == 0 || (&less_one, odd) != (&self.less_one, self.odd) {
            let full_level = generations.trailing_zeros().unwrap_or(0) as u32 + 2;
            *self = Self { less_one, odd, full_level, number: self.number + 1 };
        }
    }

    /// The leaf in its proxies.
    pub(super) fn label<L: Record>(&self) -> L::Key {
        let mut leaf = L::Key::zeroed();
        bytemuck::bytes_of_mut(&mut leaf)[..8].copy_from_slice(&self.number.to_le_bytes());
        leaf
    }

    pub(super) fn has_first_half(&self, level: u32) -> bool {
        self.less_one.bit(level - 3)
    }

    /// What is left for squares that can advance by at most `full_step`, a power of two.
    pub(super) fn share_of(&self, full_step: u32) -> u32 {
        self.less_one.low_bits(full_step.ilog2()).saturating_u64() as u32 + 1
    }
}

/// The children of a square's proxy. The empty square is its own.
#[inline(always)]
pub(super) fn proxy(square: NodeId, label: NodeId) -> [NodeId; 4] {
    let label = if square == NodeId::EMPTY { square } else { label };
    [square, label, NodeId::EMPTY, NodeId::EMPTY]
}

pub(super) fn is_proxy([first, second, ..]: [NodeId; 4]) -> bool {
    second.is_leaf() && !first.is_leaf() && first != NodeId::EMPTY
}
