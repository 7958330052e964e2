//! Tests of the library, through its public interface.

mod formats;
mod image;
mod pictures;
