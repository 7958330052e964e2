//! Tests of the binary, as its users meet it.
#![cfg(feature = "cli")]

mod support;

mod soup;
mod streams;
mod usage;
