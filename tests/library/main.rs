//! Tests of the library, through its public interface.

mod builtin;
mod formats;
mod image;
mod pictures;
