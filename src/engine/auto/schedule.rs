//! Who runs when, in the race on the infinite board. It is arithmetic on readings, and has no clock.
//!
//! The *leader* is the engine that would finish first at its recent speed. The other, its *rival*,
//! runs beside it in *stints*. Whichever reaches the target first has the answer.
//!
//! ```text
//! leader   ==========================================>
//! rival     ======              ============              Each stint adds half to all before it.
//! ```
//!
//! What that can lose is bounded, whatever the speeds seem to say:
//!
//! - The leader has half of the machine, after a short start, so a run takes at most about twice its time.
//! - The rival gets [`LEAST_SHARE`] of the time, in ever longer stints, so it is found in the end. Where
//!   the leader has no use for the threads, `hashlife` gets most, and wins if it is clearly faster.

/// The share of a run in which a distant rival runs too. That slows the leader by 3% at most.
const LEAST_SHARE: f64 = 1.0 / 16.0;
/// The share of `hashlife` where that costs the leader nothing, or the pattern is repetitive.
const FREE_SHARE: f64 = 0.75;
/// Shares are given in advance, of a run of up to so many seconds. `hashlife` may show no promise and
/// then end any run at once, but an endless run should soon have all the cores.
const FORESIGHT: f64 = 32.0;
/// For the same reason it has most turns to itself in this first part of a run,
const HEAD_START: f64 = 1.0 / 32.0;
/// once `tiles` has had the seconds in which it ends a methuselah.
const METHUSELAH: f64 = 0.015;
/// In seconds. A shorter turn is mostly spent on waking threads. After a longer one the speeds are stale.
const TURNS: [f64; 2] = [0.3e-3, 1.0];

/// How the race stands. Times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Readings {
    /// To the target, for the leader and for a rival that is loaded.
    pub(super) leader_needs: f64,
    pub(super) rival_needs: Option<f64>,
    /// Whether the leader is not expected to gain speed, so that the rest of its run can be counted on.
    pub(super) is_steady: bool,
    /// Whether the leader would be as fast on half of the threads.
    pub(super) has_spare_threads: bool,
    /// Whether the pattern repeats itself so much that `hashlife` is a good bet.
    pub(super) is_repetitive: bool,
    /// Whether the rival gains speed as it runs. If not, whether it has shown its speed by now.
    pub(super) rival_learns: bool,
    pub(super) rival_is_measured: bool,
    /// Whether the rival would rather have the leader's cells than its own, and what that would take.
    pub(super) is_far_behind: bool,
    pub(super) copy_takes: f64,
    /// Whether the pattern has become another since the rival was given it.
    pub(super) has_changed: bool,
}

/// What to do about the rival before the next turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    None,
    /// Give it the leader's cells, unless that turns out to take longer than this.
    Copy(f64),
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    Leader,
    Rival,
    Both,
}

/// In seconds.
pub(super) struct Schedule {
    /// The whole run so far, its stints, and the turns in those that the rival had to itself.
    pub(super) elapsed: f64,
    shared: f64,
    rival_alone: f64,
    /// How long the run is expected to be, as far as is foreseen.
    pub(super) expected: f64,
    /// What the rival may still have.
    credit: f64,
    /// When the last stint ended. `None` during one.
    rested_since: Option<f64>,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            elapsed: 0.0,
            shared: 0.0,
            rival_alone: 0.0,
            expected: 0.0,
            credit: 0.0,
            rested_since: Some(0.0),
        }
    }

    pub(super) fn is_in_stint(&self) -> bool {
        self.rested_since.is_none()
    }

    pub(super) fn begin_stint(&mut self) {
        self.rested_since = None;
    }

    pub(super) fn end_stint(&mut self) {
        self.rested_since = Some(self.elapsed);
    }

    /// Starts or ends a stint, as is due.
    pub(super) fn review(&mut self, now: Readings) -> Change {
        let rest =
            if now.is_steady { now.leader_needs } else { now.leader_needs.min(self.elapsed) };
        self.expected = (self.elapsed + rest).min(FORESIGHT);
        let least = LEAST_SHARE * self.expected.max(self.elapsed);
        let earned = if now.rival_learns {
            // A rival that is half as fast is likely to become faster still.
            let closeness = now.rival_needs.map_or(0.0, |needs| 2.0 * now.leader_needs / needs);
            let free = if (now.has_spare_threads || now.is_repetitive) && now.is_steady {
                FREE_SHARE
            } else {
                0.0
            };
            least.max(closeness.max(free).min(1.0) * self.expected)
        } else if self.is_in_stint() {
            if now.rival_is_measured { 0.0 } else { f64::INFINITY }
        } else if self.shared == 0.0 {
            // Its first stint is short, and need not wait for its share if the rest of the run is long.
            self.elapsed.min(2.0 * LEAST_SHARE * now.leader_needs)
        } else {
            least
        };
        self.credit = earned - self.shared;
        let (can_copy, can_resume) =
            (self.credit > now.copy_takes, self.credit > self.shared / 2.0);
        match self.rested_since {
            None if self.credit <= 0.0 => self.end_stint(),
            None if now.is_far_behind && now.has_changed && can_copy => {
                return Change::Copy(self.credit);
            }
            Some(since) if now.is_far_behind && self.elapsed >= 2.0 * since => {
                if !(can_copy && can_resume) {
                    return Change::Free;
                }
                self.begin_stint();
                return Change::Copy(self.credit);
            }
            Some(_) if now.rival_learns && now.rival_needs.is_some() && can_resume => {
                self.begin_stint()
            }
            _ => {}
        }
        Change::None
    }

    /// Who runs next, and for how long. `can_share` is whether the two can run at the same time.
    pub(super) fn next_turn(&self, can_share: bool) -> (Turn, f64) {
        let seconds = (self.elapsed / 4.0).clamp(TURNS[0], TURNS[1]);
        if !self.is_in_stint() {
            return (Turn::Leader, seconds);
        }
        let alone = match (METHUSELAH..HEAD_START * self.expected).contains(&self.elapsed) {
            true => 0.75,
            false if can_share => 0.0,
            false => 0.5,
        };
        let turn = match self.rival_alone < alone * self.shared {
            true => Turn::Rival,
            false if can_share => Turn::Both,
            false => Turn::Leader,
        };
        (turn, seconds.min(self.credit).max(TURNS[0]))
    }

    pub(super) fn record(&mut self, turn: Turn, seconds: f64) {
        self.elapsed += seconds;
        self.shared += if self.is_in_stint() { seconds } else { 0.0 };
        self.rival_alone += if turn == Turn::Rival { seconds } else { 0.0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of a race between a steady leader and a rival that shows no speed until it has finished,
    /// when each needs so many seconds alone. On half of the threads the leader is slower by `slowdown`.
    fn race([mut leader, rival]: [f64; 2], slowdown: f64, can_share: bool) -> f64 {
        let (mut schedule, mut rival_needs) = (Schedule::new(), None);
        while leader > 0.0 && rival_needs.is_none_or(|needs| needs > 0.0) {
            let now = Readings {
                leader_needs: leader,
                rival_needs: rival_needs.map(|_| f64::INFINITY),
                is_steady: true,
                has_spare_threads: slowdown == 1.0,
                rival_learns: true,
                is_far_behind: true,
                ..Readings::default()
            };
            match schedule.review(now) {
                Change::Copy(_) => rival_needs = Some(rival),
                Change::Free => rival_needs = None,
                Change::None => {}
            }
            let (turn, seconds) = schedule.next_turn(can_share);
            let (own, others) = match turn {
                Turn::Leader => (1.0, 0.0),
                Turn::Rival => (0.0, 1.0),
                Turn::Both => (1.0 / slowdown, 1.0),
            };
            let seconds =
                seconds.min(leader / own).min(rival_needs.unwrap_or(f64::MAX) / others) + 1e-9;
            leader -= own * seconds;
            rival_needs = rival_needs.map(|needs| needs - others * seconds);
            schedule.record(turn, seconds);
        }
        schedule.elapsed
    }

    #[test]
    fn a_hopeless_rival_costs_the_leader_little() {
        for seconds in [0.01, 0.3, 5.0, 100.0, 3000.0] {
            for (slowdown, can_share) in [(1.0, true), (2.0, true), (2.0, false)] {
                let time = race([seconds, 1e9], slowdown, can_share);
                assert!(time < 1.07 * seconds, "{time} for {seconds}");
            }
        }
    }

    #[test]
    fn a_rival_that_shows_no_promise_is_found() {
        assert!(race([5.0, 2.0], 1.0, true) < 2.1, "at once, if the leader has threads to spare");
        assert!(race([1e9, 1.0], 2.0, true) < 1.1, "at once, if the run looks long");
        for seconds in [3.0, 30.0, 300.0] {
            assert!(
                race([1e9, seconds], 2.0, true) < 100.0 * seconds,
                "in the end, whatever it needs"
            );
        }
    }
}
