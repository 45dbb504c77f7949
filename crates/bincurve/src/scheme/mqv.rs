//! Elliptic-curve MQV key agreement (SEC 1, section 3.4; NIST SP 800-56A, section 5.7.2.3).
//!
//! ```
//! use bincurve::{Curve, SecretKey, mqv};
//!
//! let key = || SecretKey::generate(&Curve::K283);
//! let (u, u_once, v, v_once) = (key()?, key()?, key()?, key()?);
//!
//! // Full: each side has an ephemeral key.
//! assert_eq!(
//!     mqv::derive(&u, &u_once, v.public_key(), v_once.public_key())?,
//!     mqv::derive(&v, &v_once, u.public_key(), u_once.public_key())?,
//! );
//! // One-pass: V's static key stands in for its ephemeral one.
//! assert_eq!(
//!     mqv::derive(&u, &u_once, v.public_key(), v.public_key())?,
//!     mqv::derive(&v, &v, u.public_key(), u_once.public_key())?,
//! );
//! # Ok::<(), bincurve::Error>(())
//! ```

use bincurve_arith::{Words, words};

use crate::base::bytes::SecretWords;
use crate::base::wiping::Work;
use crate::{Error, PublicKey, Result, SecretKey, SharedSecret};

/// The associate value: x cut to w = ⌈bits(n)/2⌉ bits, plus 2^w.
fn associate_value(key: &PublicKey) -> Words {
    let w = key.curve().order_bits().div_ceil(2);
    let mut value = words::low_bits(&key.point.affine.x, w);
    value[w / 64] |= 1 << (w % 64);
    value
}

/// The shared secret Z, with the cofactor. Use each ephemeral key once.
///
/// Fails if the curves differ, or if the keys were chosen to cancel each other.
pub fn derive(
    key: &SecretKey,
    ephemeral: &SecretKey,
    peer: &PublicKey,
    peer_ephemeral: &PublicKey,
) -> Result<SharedSecret> {
    key.curve().depth(Work::Multiply).run(|| {
        let curve = key.curve();
        for other in [ephemeral.curve(), peer.curve(), peer_ephemeral.curve()] {
            curve.same(other)?;
        }
        let (group, backend) = (curve.group(), peer.point.backend);
        let order = group.order();

        let sum = group.mul_add_vartime(
            backend,
            &words::ONE,
            &peer_ephemeral.point.affine,
            &associate_value(peer_ephemeral),
            &peer.point.affine,
        );
        let product = order.mul(&associate_value(&ephemeral.public), &key.times_cofactor());
        let k = SecretWords(order.add(&SecretWords(product), &ephemeral.times_cofactor()));
        // Declassified: the error reports it.
        if (sum.is_infinity() | words::is_zero(&k)).declassify() {
            return Err(Error::PointAtInfinity);
        }
        let x = SecretWords(group.shared_x(backend, &k, &sum));
        Ok(SharedSecret::new(curve, &x))
    })
}
