//! The 3x3 blocks around a list of cells: what each place sees under a rule of range 1.

use super::points::{Group, Member};
use crate::rule::{CENTRE, Family, Point, Rule, Transitions};

/// The cells of a block, indexed like the bits of a block in [`Transitions`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Seen {
    pub(super) states: [u8; 9],
    pub(super) groups: [Group; 9],
    /// A bit for each state that is not 0. The other groups mean nothing.
    pub(super) occupied: usize,
    /// A bit for each that is 1.
    pub(super) alive: usize,
}

impl Seen {
    /// The bits of the cells whose group is `wanted`.
    pub(super) fn members(&self, wanted: impl Fn(Group) -> bool) -> usize {
        let bit = |(at, &group): (usize, &Group)| usize::from(wanted(group)) << at;
        self.groups.iter().enumerate().map(bit).sum::<usize>() & self.occupied
    }

    /// The next state of the middle cell if only the cells of these `bits` were there, when the step
    /// numbered `parity` applies.
    pub(super) fn next(&self, bits: usize, rule: &Rule, parity: usize) -> u8 {
        if !rule.has_states() {
            return rule.steps()[parity].next(bits).into();
        }
        // Under Generations a birth depends on the live cells alone.
        if matches!(rule.family(), Family::Generations(_)) && bits & CENTRE == 0 {
            return rule.steps()[0].next(bits & self.alive).into();
        }
        let state = |at: usize| if bits >> at & 1 == 1 { self.states[at] } else { 0 };
        rule.next_state(&std::array::from_fn(|place| state(8 - place)))
    }
}

/// The bits of a block that the rule looks at, and its centre.
pub(crate) fn neighbourhood(rule: &Rule) -> usize {
    if rule.has_states() && !matches!(rule.family(), Family::Generations(_)) {
        return rule.inputs();
    }
    let matters = |bit: &usize| {
        let decides = |step: &Transitions| (0..512).any(|b| step.next(b) != step.next(b ^ bit));
        rule.steps().iter().any(decides)
    };
    (0..9).map(|at| 1 << at).filter(matters).sum::<usize>() | CENTRE
}

/// Visits, in order, every 3x3 block that holds one of the sorted `cells`.
pub(super) fn each_block(cells: &[Member], mut visit: impl FnMut(Point, &Seen)) {
    let mut columns = cells.chunk_by(|a, b| a.at.0 == b.at.0).peekable();
    let (mut x, mut three): (i64, [&[Member]; 3]) = (0, [&[]; 3]);
    loop {
        x = match columns.peek() {
            _ if !three[1].is_empty() || !three[2].is_empty() => x + 1,
            Some(column) => column[0].at.0 - 1,
            None => return,
        };
        let east = columns.next_if(|column| column[0].at.0 == x + 1).unwrap_or_default();
        three = [three[1], three[2], east];
        each_block_down(three, |y, block| visit((x, y), block));
    }
}

/// Slides a block down three adjacent columns, skipping the empty stretches.
fn each_block_down(mut columns: [&[Member]; 3], mut visit: impl FnMut(i64, &Seen)) {
    let (mut y, mut block) = (0, Seen::default());
    loop {
        [block.occupied, block.alive] = [block.occupied, block.alive].map(|bits| bits << 3 & 0o770);
        if block.occupied != 0 {
            y += 1;
        } else if let Some(next) = columns.iter().filter_map(|rest| Some(rest.first()?.at.1)).min()
        {
            y = next - 1;
        } else {
            return;
        }
        block.states.copy_within(..6, 3);
        block.groups.copy_within(..6, 3);
        for (rest, south) in columns.iter_mut().zip([2, 1, 0]) {
            block.states[south] = 0;
            if let Some((cell, later)) = rest.split_first().filter(|(cell, _)| cell.at.1 == y + 1) {
                (block.states[south], block.groups[south], *rest) = (cell.state, cell.group, later);
                block.occupied |= 1 << south;
                block.alive |= usize::from(cell.state == 1) << south;
            }
        }
        visit(y, &block);
    }
}
