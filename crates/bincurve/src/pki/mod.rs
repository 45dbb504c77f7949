//! Deciding whether to trust a signed document or a certificate: paths (RFC 5280), revocation,
//! time-stamps and the levels of CAdES.
//!
//! Nothing here reads a clock or opens a connection. The anchors, the time and the client are
//! arguments, so a verdict can be reproduced.
//!
//! ```no_run
//! use bincurve::Time;
//! use bincurve::pki::{Message, Trust};
//!
//! let mut trust = Trust::new();
//! trust.load_anchors(&std::fs::read("root.cer")?)?;
//! trust.load_certificates(&std::fs::read("CACertificates.p7b")?)?;
//!
//! let (mut message, _) = Message::load(&std::fs::read("contract.pdf.p7s")?)?;
//! message.update(&std::fs::read("contract.pdf")?);
//! let report = trust.verify_cms(&message, Time::try_from(std::time::SystemTime::now())?, None);
//! println!("{report}");
//! assert!(report.is_valid());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod crl;
mod finding;
mod message;
mod network;
pub(crate) mod ocsp;
mod online;
mod path;
mod pool;
mod raise;
mod references;
mod render;
mod report;
mod responder;
mod revocation;
mod rules;
mod run;
mod signer;
mod stamping;
pub(crate) mod time_stamp;
mod trust;

pub use self::code::{Code, Effect};
pub use self::finding::{Finding, Role, Verdict};
pub use self::message::Message;
pub use self::network::{Fetch, Network, Purpose, Replay, Request};
pub use self::ocsp::OcspResponse;
pub use self::raise::{Refusal, add_time_stamp};
pub use self::report::{Level, Report, SignerReport};
pub use self::time_stamp::TimeStamp;
pub use self::trust::Trust;
use crate::Hash;

/// How far apart two honest clocks may be, in seconds.
const SKEW: i64 = 5 * 60;

/// Whether `hash` is one that Ukrainian servers work with.
fn is_ukrainian(hash: Hash) -> bool {
    matches!(
        hash,
        Hash::Gost34311 | Hash::Kupyna256 | Hash::Kupyna384 | Hash::Kupyna512
    )
}
