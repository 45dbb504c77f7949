//! OpenSSL's keys, made ready to be timed.

use openssl::derive::Deriver;
use openssl::ec::{EcGroup, EcKey};
use openssl::error::ErrorStack;
use openssl::nid::Nid;
use openssl::pkey::{PKey, Private};

use crate::INPUTS;

/// [`INPUTS`] fresh keys.
pub fn openssl_keys(curve: Nid) -> Result<Vec<PKey<Private>>, ErrorStack> {
    let group = EcGroup::from_curve_name(curve)?;
    (0..INPUTS)
        .map(|_| PKey::from_ec_key(EcKey::generate(&group)?))
        .collect()
}

/// Each key, ready to derive with the next.
pub fn derivers(keys: &[PKey<Private>]) -> Result<Vec<Deriver<'_>>, ErrorStack> {
    let prepare = |i: usize| {
        let mut deriver = Deriver::new(&keys[i])?;
        deriver.set_peer(&keys[(i + 1) % INPUTS])?;
        Ok(deriver)
    };
    (0..INPUTS).map(prepare).collect()
}
