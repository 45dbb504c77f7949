//! What `speed` times on GLS254, which is no `Curve`.

use std::rc::Rc;
use std::str::FromStr;

use bincurve::Curve;
use bincurve::gls254::{Element, PublicKey, SecretKey};

use super::operations::{Call, INPUTS, Op, call, inputs, message};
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

/// A call for each operation. Key agreement starts from the peer's bytes, and a product is encoded.
pub fn calls(ops: &[Op]) -> Result<Vec<Call>> {
    let keys: Rc<[_]> = inputs(|_| SecretKey::generate())?.into();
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
            Op::VerifyPrepared | Op::EcdhPrepared => {
                let message = format!("{NAME} has no prepared keys, so no {}", op.name());
                return Err(Failure::unusable(message).hint("time it without that --op"));
            }
        })
    };
    ops.iter().map(make).collect()
}
