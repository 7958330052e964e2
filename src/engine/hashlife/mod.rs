//! `hashlife`: a quadtree in which each distinct square is stored once, with its future.
//!
//! The algorithm is Bill Gosper's ("Exploiting regularities in large cellular spaces", 1984). Bitmaps
//! as leaves follow Tomas Rokicki's version in Golly, and Adam P. Goucher's in lifelib.
//!
//! A square of level L has side 2^L, and is four squares of level L - 1. Nothing travels faster than
//! a cell a generation, so the square alone decides its centre, half as wide, for the next 2^(L-2)
//! generations. That centre is the square's *result*. Each half of that time asks for results of the
//! level below, whose squares have half the side:
//!
//! ```text
//!   the square, as its           the results of the           the results of the
//!   16 grandchildren             9 overlapping "ninths"       4 overlapping "quarters"
//!
//!   +---+---+---+---+
//!   |   |   |   |   |              +---+---+---+
//!   +---+---+---+---+              | a | b | c |                +---+---+
//!   |   |   |   |   |  2^(L-3)     +---+---+---+   2^(L-3)      |   |   |  from a b d e, b c e f,
//!   +---+---+---+---+  ------>     | d | e | f |   ------>      +---+---+       d e g h, e f h i
//!   |   |   |   |   |              +---+---+---+                |   |   |
//!   +---+---+---+---+              | g | h | i |                +---+---+
//!   |   |   |   |   |              +---+---+---+
//!   +---+---+---+---+
//! ```
//!
//! Results are remembered. So a pattern that repeats itself in space or in time costs only its
//! distinct squares, and one step can be as long as the tree is wide.
//!
//! What always holds:
//!
//! - Equal squares have the same [`NodeId`](node::NodeId), so comparing two is comparing numbers.
//! - A square never changes, but for gaining its result, which is the same whoever computes it.
//! - Tables grow, and squares are freed or renumbered, only while no descent is running.
//! - The root is replaced only by a finished step, so the pattern is whole however a step ends.
//!
//! | File | Its job |
//! | --- | --- |
//! | `run` | The engine: chooses the steps, and makes room between descents |
//! | `solver`, `descent`, `partial` | The recursion, each thread's part in it, and steps of any length |
//! | `live` | Counts, draws and paints the pattern in the store |
//! | `collect` | Frees squares when memory is full |
//! | `store`, `node`, `table` | The squares, and the hash tables that find them |
//! | `base`, `two_states`, `many_states` | What a leaf means, and how four of them are stepped |

mod base;
mod collect;
mod descent;
mod live;
mod many_states;
mod node;
mod partial;
mod run;
mod solver;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod two_states;

/// HashLife for rules with two states.
pub(super) type HashLife = run::HashLife<two_states::TwoStates>;

/// HashLife for rules with more.
pub(super) type HashLifeStates = run::HashLife<many_states::ManyStates>;
