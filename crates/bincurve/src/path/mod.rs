//! A certificate's standing at a time: paths (RFC 5280), constraints and revocation, with the
//! findings that say why. Nothing here knows a signed message.

mod cache;
mod cause;
mod code;
mod crl;
pub(crate) mod finding;
mod links;
mod lister;
mod names;
pub(crate) mod network;
pub(crate) mod online;
mod policy;
pub(crate) mod pool;
pub(crate) mod question;
mod responder;
mod revocation;
pub(crate) mod rules;
pub(crate) mod run;
pub(crate) mod search;
mod trust;

pub use self::cause::Cause;
pub use self::code::{Code, Effect};
pub use self::finding::{Finding, Role, Verdict};
pub use self::network::{Fetch, FetchPurpose, FetchRequest, Network, Replay};
pub use self::trust::Trust;
use crate::x509::ocsp::{self, OcspResponse};

/// How far apart two honest clocks may be, in seconds.
pub(crate) const SKEW: i64 = 5 * 60;
