//! What `speed` times on a curve.

use std::hint::black_box;
use std::rc::Rc;

use bincurve::{
    Curve, Point, PointForm, PublicKey, Result, Scheme, SecretKey, SignOptions, SignatureFormat,
    SigningKey, VerifyingKey,
};
use clap::ValueEnum;

use crate::failure::{self, Failure};

/// How many keys and messages to rotate through, so that the branch predictor cannot learn them.
pub const INPUTS: usize = 64;

/// The items of a batch.
pub const BATCH: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Op {
    /// Make a key pair
    Keygen,
    /// Agree on a secret with a loaded key
    Ecdh,
    /// Hash and sign 32 bytes
    Sign,
    /// Hash 32 bytes and verify their signature
    Verify,
    /// The same, with one prepared public key
    VerifyPrepared,
    /// Agree on a secret with one prepared public key
    EcdhPrepared,
    /// Read and check an uncompressed point
    Decode,
    /// Read and check a compressed point
    DecodeCompressed,
    /// Multiply a point by a secret scalar
    Mul,
    /// Multiply the generator by a secret scalar
    MulBase,
    /// Make a key pair, as one of 512
    KeygenBatch,
    /// Agree on a secret, as one of 512 with different keys
    EcdhBatch,
    /// Hash and sign 32 bytes, as one of 512 with one key
    SignBatch,
    /// Hash and verify, as one of 512 with different keys
    VerifyBatch,
    /// On gls254: decode, multiply and encode an element, as one of 512
    MulBatch,
}

impl Op {
    pub const DEFAULT: [Self; 4] = [Self::Keygen, Self::Ecdh, Self::Sign, Self::Verify];

    /// The items in one call.
    pub fn items(self) -> usize {
        use Op::*;
        match self {
            KeygenBatch | EcdhBatch | SignBatch | VerifyBatch | MulBatch => BATCH,
            _ => 1,
        }
    }

    /// The name on the command line.
    pub fn name(self) -> String {
        let value = self.to_possible_value().expect("none is skipped");
        value.get_name().to_owned()
    }
}

/// Runs an operation on the input of this number, which is below [`INPUTS`].
pub type Call = Box<dyn FnMut(usize) -> Result<()>>;

/// A call whose result the optimiser must compute.
pub fn call<T>(operation: impl Fn(usize) -> Result<T> + 'static) -> Call {
    Box::new(move |i| black_box(operation(i)).map(drop))
}

/// One value for each input.
pub fn inputs<T>(make: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
    (0..INPUTS).map(make).collect()
}

/// A call on a batch, which fails if an item does.
pub fn batch<T>(operation: impl Fn(usize) -> Vec<Result<T>> + 'static) -> Call {
    Box::new(move |i| {
        let results = black_box(operation(i));
        let failure = results.iter().find_map(|result| result.as_ref().err());
        failure.cloned().map_or(Ok(()), Err)
    })
}

pub fn message(i: usize) -> [u8; 32] {
    let mut message = [i as u8; 32];
    message[0] = (i >> 8) as u8;
    message
}

/// Enough messages for a batch to start at each input.
pub fn messages() -> Vec<[u8; 32]> {
    (0..BATCH + INPUTS).map(message).collect()
}

fn raw() -> SignOptions {
    SignOptions::new().format(SignatureFormat::Raw)
}

/// Verifies each message under its key, which `pair` gives with the key that signs it.
fn verifying<'a>(pair: impl Fn(usize) -> (&'a SigningKey, VerifyingKey)) -> Result<Call> {
    let options = raw();
    let signed = inputs(|i| {
        let (signer, key) = pair(i);
        Ok((key, signer.sign(&message(i), &options)?))
    })?;
    Ok(call(move |i| {
        let (key, signature) = &signed[i];
        key.verify(&message(i), signature, &options)
    }))
}

fn verifying_batch(curve: &Curve) -> Result<Call> {
    let signers = SigningKey::generate_many(Scheme::for_curve(curve), curve, BATCH + INPUTS)?;
    let sign = |(key, message): (&SigningKey, [u8; 32])| {
        Ok((key.verifying_key(), message, key.sign(&message, &raw())?))
    };
    let signed = signers.iter().zip(messages()).map(sign);
    let signed = signed.collect::<Result<Vec<_>>>()?;
    Ok(batch(move |i| {
        let items = signed[i..][..BATCH].iter();
        let items = items.map(|(key, message, signature)| (key, &message[..], &signature[..]));
        VerifyingKey::verify_many(&items.collect::<Vec<_>>(), &raw())
    }))
}

/// A call for each operation. Signatures are of the curve's own scheme.
pub fn calls(curve: &Curve, ops: &[Op]) -> failure::Result<Vec<Call>> {
    let keys: Rc<[_]> = inputs(|_| SecretKey::generate(curve))?.into();
    let signers: Rc<[_]> =
        inputs(|_| SigningKey::generate(Scheme::for_curve(curve), curve))?.into();
    let make = |op: &Op| {
        let (curve, keys, signers) = (curve.clone(), keys.clone(), signers.clone());
        let scalars = || inputs(|i| Ok(keys[i].to_scalar()));
        Ok(match op {
            Op::Keygen => call(move |_| SecretKey::generate(&curve)),
            Op::Ecdh => call(move |i| keys[i].derive(keys[(i + 1) % INPUTS].public_key())),
            Op::Sign => {
                let options = raw();
                call(move |i| signers[i].sign(&message(i), &options))
            }
            Op::Verify => verifying(|i| (&signers[i], signers[i].verifying_key()))?,
            Op::VerifyPrepared => {
                let key = signers[0].verifying_key().prepare();
                verifying(|_| (&signers[0], key.clone()))?
            }
            Op::EcdhPrepared => {
                let peer = keys[0].public_key().prepare();
                call(move |i| keys[i].derive(&peer))
            }
            Op::Decode | Op::DecodeCompressed => {
                let form = match op {
                    Op::Decode => PointForm::Uncompressed,
                    _ => PointForm::Compressed,
                };
                let encoded = inputs(|i| Ok(keys[i].public_key().to_bytes(form)))?;
                call(move |i| PublicKey::from_bytes(&curve, &encoded[i]))
            }
            Op::Mul => {
                let (scalars, points) =
                    (scalars()?, inputs(|i| Ok(keys[i].public_key().to_point()))?);
                call(move |i| points[(i + 1) % INPUTS].mul(&scalars[i]))
            }
            Op::MulBase => {
                let scalars = scalars()?;
                call(move |i| Point::mul_base(&scalars[i]))
            }
            Op::KeygenBatch => call(move |_| SecretKey::generate_many(&curve, BATCH)),
            Op::EcdhBatch => {
                let keys = SecretKey::generate_many(&curve, BATCH + INPUTS)?;
                batch(move |i| {
                    let peers = keys[i..].iter().map(SecretKey::public_key);
                    bincurve::derive_many(&keys[..BATCH].iter().zip(peers).collect::<Vec<_>>())
                })
            }
            Op::SignBatch => {
                let messages = messages();
                batch(move |i| {
                    let items = messages[i..][..BATCH].iter().map(|m| (&signers[i], &m[..]));
                    SigningKey::sign_many(&items.collect::<Vec<_>>(), &raw())
                })
            }
            Op::VerifyBatch => verifying_batch(&curve)?,
            Op::MulBatch => {
                let message = format!("{} is for gls254, and {curve} has none", op.name());
                return Err(Failure::unusable(message).hint("time ecdh-batch on this curve"));
            }
        })
    };
    ops.iter().map(make).collect()
}
