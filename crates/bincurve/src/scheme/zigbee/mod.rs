//! Zigbee Smart Energy: implicit certificates and certificate-based key establishment (CBKE).
//!
//! Suite 1 is on sect163k1 and needs the `k163` feature. Suite 2 is on sect283k1 and needs `k283`.
//! Nothing here needs a heap. The `zigbee` example plays the authority and both devices.

mod cbke;
pub(crate) mod certificate;

pub use self::cbke::{Agreement, Device, Role};
pub use self::certificate::{Certificate, DIGITAL_SIGNATURE, Fields, KEY_AGREEMENT};
