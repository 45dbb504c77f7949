//! PAdES (ETSI EN 319 142-1): CAdES signatures and time-stamps in the revisions of a PDF.

mod changes;
mod fields;
mod job;
mod pdf;
mod reach;
mod read;
mod strays;
mod write;

pub(crate) use self::job::{extend, harmlessly, sign};
pub(crate) use self::pdf::Pdf;
pub(crate) use self::read::Signed;
