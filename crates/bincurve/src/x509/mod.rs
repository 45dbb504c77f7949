//! Certificates and names. Nothing here decides on trust.

pub(crate) mod algorithm;
pub(crate) mod certificate;
