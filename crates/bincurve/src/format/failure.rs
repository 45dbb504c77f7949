//! Why a job gave no result.

use alloc::vec::Vec;
use core::fmt;
use std::io;

use crate::Error;
use crate::asn1::ber::Fault;
use crate::path::Finding;

/// Why a job gave no result. What it wrote before it failed must be thrown away.
#[derive(Debug)]
pub enum Failure {
    /// An input cannot be used.
    Input(Error),
    /// A reader, a writer or a function of the caller's failed, with this very error.
    Io(io::Error),
    /// The inputs are sound, and the job must not or cannot be done with them.
    Refused(Refusal),
}

impl Failure {
    /// A stable name for the cause: that of [`Error::code`], or `io`, or `refused`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Input(error) => error.code(),
            Self::Io(_) => "io",
            Self::Refused(_) => "refused",
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self::Refused(finding.into())
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Io(error) => Self::Io(error),
            Fault::Format(error) => Self::Input(error),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
            Self::Refused(refusal) => refusal.fmt(f),
        }
    }
}

impl core::error::Error for Failure {}

/// Why a job was not done, though its inputs could be read.
#[derive(Clone, Debug)]
pub struct Refusal(pub(crate) Vec<Finding>);

impl Refusal {
    /// The reasons, the weightiest first. There is at least one.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }
}

impl From<Finding> for Refusal {
    fn from(finding: Finding) -> Self {
        Self([finding].into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Finding::unusable(&error).into()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = [""].into_iter().chain(core::iter::repeat("; "));
        (separators.zip(&self.0))
            .try_for_each(|(separator, each)| write!(f, "{separator}{each}"))?;
        // No option of any front end settles this one.
        let mut early = self
            .0
            .iter()
            .filter(|each| each.code() == crate::path::Code::DataTooOld);
        (early.next().and_then(Finding::remedy)).map_or(Ok(()), |remedy| write!(f, "; {remedy}"))
    }
}

impl core::error::Error for Refusal {}
