//! Holds the fields, scalars and groups to a plain bit-by-bit reference, on every back end.

extern crate alloc;

mod batches;
mod fields;
mod groups;
mod reference;
mod scalars;
mod tiny;

// The build script's own code, which makes fixed-base tables for the tiny curves too.
mod kept {
    pub type Home = ();
}
#[path = "../../src/inverses.rs"]
mod inverses;
#[path = "../../src/multiples.rs"]
mod multiples;
#[allow(dead_code, unused_imports)]
#[path = "../../src/params/mod.rs"]
mod params;
#[allow(dead_code)]
#[path = "../../build/tables.rs"]
mod tables;
