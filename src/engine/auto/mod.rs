//! `auto`: chooses among the other engines as it runs. Its choices depend on the clock, and so
//! differ from run to run; the cells never do.

mod bounded;
mod parked;
mod runner;
mod unbounded;

pub(super) use bounded::Bounded;
pub(super) use unbounded::Unbounded;
