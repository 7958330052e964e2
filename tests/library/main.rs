//! Tests of the library, through its public interface.

mod image;
mod pictures;
