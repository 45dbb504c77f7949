//! The operations of GLS254. Results are encoded, and key agreement starts from the peer's bytes.

use bincurve::Result;
use bincurve::gls254::{self, Element, PublicKey, SecretKey, SecretScalar};

use super::{BATCH, Work, each, last, message, stream};

/// With `has_batches` unset, a batch is so many single calls.
pub fn work(op: &str, has_batches: bool) -> Result<Work> {
    let bytes = stream(32 * BATCH);
    let key = |i: usize| SecretKey::from_scalar(&SecretScalar::reduce(&bytes[32 * i..][..32]));
    let keys = each(key)?;
    let peers = (0..BATCH).map(|i| Ok(key(BATCH - 1 - i)?.public_key().to_bytes()));
    let peers = peers.collect::<Result<Vec<_>>>()?;
    let points = peers.iter().map(|peer| Element::from_bytes(peer));
    let points = points.collect::<Result<Vec<_>>>()?;
    Ok(match op {
        "mul" => Box::new(move |i| Ok(last(&(points[i] * keys[i].as_scalar()).to_bytes()))),
        "mul-base" => {
            Box::new(move |i| Ok(last(&Element::mul_base(keys[i].as_scalar())?.to_bytes())))
        }
        "ecdh" => Box::new(move |i| Ok(last(&keys[i].derive(&PublicKey::from_bytes(&peers[i])?)))),
        "sign" => Box::new(move |i| Ok(keys[i].sign(&message(i))[16])),
        "verify" => {
            let signatures = each(|i| Ok(keys[i].sign(&message(i))))?;
            Box::new(move |i| {
                keys[i]
                    .public_key()
                    .verify(&message(i), &signatures[i])
                    .map(|()| 1)
            })
        }
        _ => Box::new(move |i| {
            let (k, mut out) = (keys[i].as_scalar(), [[0; 32]; BATCH]);
            match has_batches {
                true => gls254::mul_many(k, peers.as_flattened(), out.as_flattened_mut())?,
                false => out = std::array::from_fn(|j| (points[j] * k).to_bytes()),
            }
            Ok(out.iter().fold(0, |sum, product| sum ^ product[0]))
        }),
    })
}
