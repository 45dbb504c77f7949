//! The arithmetic core of bincurve. **Internal:** any release may reshape it. Use the `bincurve`
//! crate.
//!
//! The layers look only downward: [`cpu`], [`field`], scalars ([`Order`]), points, multiplications,
//! and [`Group`], which picks the code for a curve and a CPU once for each operation.
//!
//! Nothing branches on, or indexes by, a scalar, a coordinate or a field element unless its name
//! says `vartime` or its documentation calls the value public. Curve parameters are always public.

#![no_std]
// Helpers that only the algorithms with tables call are left over without them.
#![cfg_attr(not(feature = "table-code"), allow(dead_code))]
// With GLS254 alone, the code for the other fields is left over.
#![cfg_attr(
    not(any(feature = "general", f163, f233, f251, f257, f283, f409, f431, f571)),
    allow(unused)
)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod batch;
#[allow(unsafe_code)]
pub mod cpu;
pub mod ct;
mod engine;
mod error;
#[macro_use]
pub mod field;
mod fraction;
#[cfg(feature = "gls254")]
pub mod gls254;
mod group;
#[cfg(any(feature = "alloc", feature = "gls254"))]
mod inverses;
#[cfg(kept_tables)]
mod kept;
mod mul;
#[cfg(all(feature = "alloc", feature = "table-code"))]
mod multiples;
mod params;
mod point;
#[cfg(feature = "alloc")]
mod prepared;
mod scalar;
#[cfg(eight_lanes)]
mod wide;
pub mod words;

pub use error::ParamError;
pub use fraction::Fraction;
pub use params::{Affine, Group, Modulus, Order, Tables};
#[cfg(feature = "alloc")]
pub use prepared::Prepared;

/// The largest field degree of any build.
pub const MAX_DEGREE: usize = 576;
pub use params::int::{MAX_WORDS, Words};

/// The named curves. Each is `None` when its feature is off.
pub mod curves {
    include!(concat!(env!("OUT_DIR"), "/curves.rs"));
}
