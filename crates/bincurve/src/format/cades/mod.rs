//! CAdES (ETSI EN 319 122-1 and RFC 5126): signatures in a CMS message.

mod message;
mod raise;
mod references;
mod signer;
mod stamping;
mod verify;

pub use self::message::Message;
pub use self::raise::add_time_stamp;
use crate::cms::time_stamp::{self, TimeStamp};
use crate::path::{Code, Effect, Finding, Network, Purpose, Request, Role, SKEW, Trust, Verdict};
use crate::path::{finding, online, pool, revocation, rules, run, search};
use crate::standing::{Level, Report, SignerReport, report};
use crate::x509::ocsp::{self, OcspResponse};
