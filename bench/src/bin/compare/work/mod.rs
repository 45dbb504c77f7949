//! The operations that race the last release. `bench/run` compiles this module against that release
//! too, so it uses only what that offers.

pub mod batches;
mod gls254;

use std::hint::black_box;
use std::time::Instant;

use bincurve::{
    Curve, Hash, Point, PointForm, PublicKey, Result, Scalar, SecretKey, Standing, dstu,
};

/// How many keys and messages an operation rotates through.
const INPUTS: usize = 64;

/// Runs an operation on one input, and gives a byte of its result.
pub type Work = Box<dyn Fn(usize) -> Result<u8>>;

/// The items of a batch.
pub const BATCH: usize = 512;

fn last(bytes: &[u8]) -> u8 {
    bytes[bytes.len() - 1]
}

fn message(i: usize) -> [u8; 32] {
    let mut message = [i as u8; 32];
    message[0] = (i >> 8) as u8;
    message
}

/// The same bytes in every process.
fn stream(len: usize) -> Vec<u8> {
    let block = |i: usize| {
        Hash::Sha512
            .digest(&i.to_le_bytes())
            .expect("it is short")
            .to_vec()
    };
    (0..len.div_ceil(64)).flat_map(block).collect()
}

/// A byte that depends on every result.
fn checksum<T>(results: &[Result<T>], byte: impl Fn(&T) -> u8) -> Result<u8> {
    (results.iter()).try_fold(0, |sum, result| {
        Ok(sum ^ byte(result.as_ref().map_err(Clone::clone)?))
    })
}

fn each<T>(make: impl Fn(usize) -> Result<T>) -> Result<Vec<T>> {
    (0..INPUTS).map(make).collect()
}

/// The same scalar of full length in every process.
fn scalar(curve: &Curve, i: usize) -> Result<Scalar> {
    let digest = Hash::Sha512.digest(&i.to_le_bytes())?;
    Ok(Scalar::reduce(curve, &digest.repeat(2)))
}

/// DSTU 4145 with GOST 34.311. Its generator is stuck, so that signatures can be compared.
fn dstu_work(curve: &Curve, op: &str) -> Result<Work> {
    let keys = each(|i| dstu::SecretKey::from_bytes(curve, &scalar(curve, i)?.to_bytes()))?;
    let sign = |key: &dstu::SecretKey, i| {
        key.sign_with(Hash::Gost34311, &message(i), &mut |_: &mut [u8]| Ok(()))
    };
    if op == "sign" {
        let order = dstu::ByteOrder::Big;
        return Ok(Box::new(move |i| {
            Ok(last(&sign(&keys[i], i)?.to_raw(keys[i].curve(), order)?))
        }));
    }
    let one = (op == "verify-prepared").then(|| keys[0].public_key().prepare());
    let signed = each(|i| match &one {
        Some(key) => Ok((key.clone(), sign(&keys[0], i)?)),
        None => Ok((keys[i].public_key().clone(), sign(&keys[i], i)?)),
    })?;
    Ok(Box::new(move |i| {
        let (key, signature) = &signed[i];
        key.verify(Hash::Gost34311, &message(i), signature)
            .map(|()| 1)
    }))
}

/// The operation that `bincurve speed --op` has under this name, or a sum of that number of points.
/// Without `batches`, a batch is so many single calls.
pub fn work(curve: &str, op: &str, batches: Option<&'static batches::Batches>) -> Result<Work> {
    if curve == "GLS254" {
        return gls254::work(op, batches.is_some());
    }
    let curve: Curve = curve.parse()?;
    if let Some(op) = op.strip_suffix("-batch") {
        return batches::work(curve, op, BATCH, batches.unwrap_or(&batches::LOOPS));
    }
    if curve.standing() == Standing::Dstu && (op == "sign" || op.starts_with("verify")) {
        return dstu_work(&curve, op);
    }
    let keys = each(|i| SecretKey::from_bytes(&curve, &scalar(&curve, i)?.to_bytes()))?;
    let one = (op.ends_with("prepared")).then(|| keys[0].public_key().prepare());
    // The number of a key pair, and its public key.
    let public = |i: usize| match &one {
        Some(key) => (0, key.clone()),
        None => (i % INPUTS, keys[i % INPUTS].public_key().clone()),
    };
    Ok(match op {
        "ecdh" | "ecdh-prepared" => {
            let peers = each(|i| Ok(public(i + 1).1))?;
            Box::new(move |i| Ok(last(keys[i].derive(&peers[i])?.as_bytes())))
        }
        "sign" => Box::new(move |i| {
            Ok(last(
                &keys[i].sign(Hash::Sha256, &message(i))?.to_raw(&curve)?,
            ))
        }),
        "verify" | "verify-prepared" => {
            let signed = each(|i| {
                let (signer, key) = public(i);
                Ok((key, keys[signer].sign(Hash::Sha256, &message(i))?))
            })?;
            Box::new(move |i| {
                let (key, signature) = &signed[i];
                key.verify(Hash::Sha256, &message(i), signature).map(|()| 1)
            })
        }
        "decode" | "decode-compressed" => {
            let form = match op {
                "decode" => PointForm::Uncompressed,
                _ => PointForm::Compressed,
            };
            let encoded = each(|i| Ok(keys[i].public_key().to_bytes(form)))?;
            Box::new(move |i| Ok(last(&PublicKey::from_bytes(&curve, &encoded[i])?.y())))
        }
        count => {
            let count: usize = count.parse().expect("an operation or a number");
            let scalars = (0..count + INPUTS).map(|i| scalar(&curve, i));
            let scalars = scalars.collect::<Result<Vec<_>>>()?;
            let points =
                (scalars.iter().rev().take(count)).map(|k| Point::mul_base(&k.clone().into()));
            let points = points.collect::<Result<Vec<_>>>()?;
            Box::new(move |i| {
                let sum = curve.msm_vartime(&scalars[i..i + count], &points)?;
                Ok(last(&sum.to_bytes(PointForm::Uncompressed)))
            })
        }
    })
}

/// Microseconds for each of `count` calls from input `first` on, and a checksum of their results.
pub fn turn(work: &Work, first: usize, count: usize) -> Result<(f64, u64)> {
    let (start, mut checksum) = (Instant::now(), 0u64);
    for i in first..first + count {
        checksum = checksum.rotate_left(7) ^ u64::from(black_box(work(i % INPUTS)?));
    }
    Ok((start.elapsed().as_secs_f64() * 1e6 / count as f64, checksum))
}
