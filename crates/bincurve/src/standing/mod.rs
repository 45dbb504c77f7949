//! A signer's standing, from its time-stamps and its path; the verdict and the report. Nothing here
//! knows a format.

mod certificate;
mod render;
pub(crate) mod report;

pub use self::report::{Level, Report, SignerReport};
