//! Cuts cells into objects, in one of two ways:
//!
//! | Way | Cells belong together if | It needs |
//! | --- | --- | --- |
//! | [`groups`] | They affect each other. This defines an object | Some generations of stepping |
//! | [`clusters`] | They are near each other, which is enough to guess a ship or to part an ash | One pass |
//!
//! A periodic group may yet be split into [`pieces`]. Objects are held as sorted lists of [`points`], or if they are small as a [`Bitboard`].

pub(crate) mod bitboard;
mod blocks;
mod clusters;
mod groups;
mod long_range;
mod pieces;
mod points;
mod union_find;

pub(crate) use bitboard::Bitboard;
pub(crate) use blocks::neighbourhood;
pub(crate) use clusters::clusters;
pub(crate) use groups::{GroupTracker, evolution};
pub(crate) use pieces::splits;
pub(crate) use points::*;

pub(crate) use crate::geometry::around;
pub(crate) use crate::rule::Point;
