//! A signer's standing, from its time-stamps and its path; the verdict and the report. Nothing here
//! knows a format: each says what it has as `claim::Claims`.

mod answer;
mod certificate;
pub(crate) mod claim;
pub(crate) mod gather;
pub(crate) mod judge;
mod references;
mod render;
pub(crate) mod report;
pub(crate) mod request;
mod signer;
mod stamping;
mod timeline;

pub use self::report::{Document, Format, Level, Report, SignerReport};
pub(crate) use self::stamping::other_attributes;
