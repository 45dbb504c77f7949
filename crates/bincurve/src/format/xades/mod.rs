//! XML signatures (XMLDSig, and ETSI EN 319 132).
//!
//! The text of a document is only ever added to, so all else in it keeps its bytes.

pub(crate) mod beside;
pub(super) mod canonical;
pub(super) mod claims;
pub(super) mod evidence;
pub(crate) mod files;
mod jobs;
pub(super) mod markup;
pub(super) mod names;
mod proof;
pub(super) mod raise;
pub(super) mod reference;
pub(super) mod sign;
pub(super) mod signature;
pub(super) mod text;
pub(super) mod tree;

#[cfg(feature = "asic")]
pub(super) use self::jobs::{add_signer, raise_all};
pub(crate) use self::jobs::{claims, extend, sign};
