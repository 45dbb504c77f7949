//! Tests that reach what the public interface does not: the timed code paths, and loops over whole
//! fields and curves, which would be slow with counting.

mod curves;
mod fields;
