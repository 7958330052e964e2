//! Tests of the binary, as its users meet it.
#![cfg(feature = "cli")]

#[path = "../library/image.rs"]
mod image;
mod support;

mod pictures;
mod soup;
mod streams;
mod usage;
