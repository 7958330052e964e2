//! Spaceships: how one is recognised, where it is at any generation, and when two meet.
//!
//! A still life or an oscillator is treated as a ship that does not move, so all are an [`Object`].
//!
//! | Question | Answered by |
//! | --- | --- |
//! | Is it periodic, and how does it move? | [`Object::recognise`], giving a [`Motion`] |
//! | Where is it at a generation? | [`Object::phase_at`] |
//! | When are two near each other? | [`Track`], from their boxes |
//! | Which of very many meet? | [`Encounters`], which nests their tracks |
//! | When does one first hit another on a torus, after any number of laps? | [`Targets`] |

mod encounters;
mod motion;
mod object;
mod targets;
mod track;

pub(crate) use encounters::{Encounters, Generations};
pub(crate) use motion::{Motion, is_unbounded_along, translation};
pub(crate) use object::{Object, Phase, all_at, common_period, population_at};
pub(crate) use targets::Targets;
pub(crate) use track::Track;
