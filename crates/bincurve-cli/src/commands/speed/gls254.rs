//! What `speed` times on GLS254, which is no `Curve`.

use std::rc::Rc;
use std::str::FromStr;

use bincurve::Curve;
use bincurve::gls254::{self, Element, PublicKey, SecretKey};

use super::operations::{BATCH, Call, INPUTS, Op, batch, call, inputs, message, messages};
use crate::failure::{Failure, Result};

pub const NAME: &str = "gls254";

/// A value of `--curve`.
#[derive(Clone)]
pub enum Subject {
    Curve(Curve),
    Gls254,
}

impl FromStr for Subject {
    type Err = bincurve::Error;

    fn from_str(name: &str) -> bincurve::Result<Self> {
        match name.eq_ignore_ascii_case(NAME) {
            true => Ok(Self::Gls254),
            false => name.parse().map(Self::Curve),
        }
    }
}

/// A call for each operation. A single key agreement starts from the peer's bytes, and a product is encoded.
pub fn calls(ops: &[Op]) -> Result<Vec<Call>> {
    let keys: Rc<[_]> = inputs(|_| SecretKey::generate())?.into();
    let many = || SecretKey::generate_many(BATCH + INPUTS);
    let make = |op: &Op| {
        let keys = keys.clone();
        let peers = inputs(|i| Ok(keys[(i + 1) % INPUTS].public_key().to_bytes()))?;
        Ok(match op {
            Op::Keygen => call(|_| SecretKey::generate()),
            Op::Ecdh => call(move |i| Ok(keys[i].derive(&PublicKey::from_bytes(&peers[i])?))),
            Op::Sign => call(move |i| Ok(keys[i].sign(&message(i)))),
            Op::Verify => {
                let signatures = inputs(|i| Ok(keys[i].sign(&message(i))))?;
                call(move |i| keys[i].public_key().verify(&message(i), &signatures[i]))
            }
            Op::Decode | Op::DecodeCompressed => call(move |i| PublicKey::from_bytes(&peers[i])),
            Op::Mul => {
                let elements = inputs(|i| Element::from_bytes(&peers[i]))?;
                call(move |i| Ok((elements[i] * keys[i].as_scalar()).to_bytes()))
            }
            Op::MulBase => call(move |i| Ok(Element::mul_base(keys[i].as_scalar())?.to_bytes())),
            Op::KeygenBatch => call(|_| SecretKey::generate_many(BATCH)),
            Op::EcdhBatch => {
                let keys = many()?;
                call(move |i| {
                    let peers = keys[i..].iter().map(SecretKey::public_key);
                    let pairs: Vec<_> = keys[..BATCH].iter().zip(peers).collect();
                    Ok(gls254::derive_many(&pairs))
                })
            }
            Op::SignBatch => {
                let messages = messages();
                call(move |i| {
                    let items = messages[i..][..BATCH].iter().map(|m| (&keys[i], m.into()));
                    Ok(gls254::sign_many(&items.collect::<Vec<_>>()))
                })
            }
            Op::VerifyBatch => {
                let sign =
                    |(key, m): (SecretKey, [u8; 32])| (key.public_key().clone(), m, key.sign(&m));
                let signed: Vec<_> = many()?.into_iter().zip(messages()).map(sign).collect();
                batch(move |i| {
                    let items = signed[i..][..BATCH].iter();
                    let items = items.map(|(key, m, signature)| (key, m.into(), &signature[..]));
                    gls254::verify_many(&items.collect::<Vec<_>>())
                })
            }
            Op::MulBatch => {
                let bytes = |key: &SecretKey| key.public_key().to_bytes();
                let elements: Vec<u8> = many()?[..BATCH].iter().flat_map(bytes).collect();
                call(move |i| {
                    let mut out = vec![0; elements.len()];
                    gls254::mul_many(keys[i].as_scalar(), &elements, &mut out).map(|()| out)
                })
            }
            Op::VerifyPrepared | Op::EcdhPrepared => {
                let message = format!("{NAME} has no prepared keys, so no {}", op.name());
                return Err(Failure::unusable(message).hint("time it without that --op"));
            }
        })
    };
    ops.iter().map(make).collect()
}
