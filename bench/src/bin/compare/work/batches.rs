//! Batches. A version runs them by its own functions or, if it has none, by single calls.

use bincurve::{
    Bytes, Curve, PublicKey, Random, Result, Scheme, SecretKey, SharedSecret, SignOptions,
    SignatureFormat, SigningKey, VerifyingKey,
};

use super::{INPUTS, Work, checksum, last, message, scalar, stream};

type Signed<'a> = (&'a VerifyingKey, &'a [u8], &'a [u8]);

/// The functions that make a batch.
#[allow(clippy::type_complexity, reason = "they are the library's")]
pub struct Batches {
    pub generate: fn(&Curve, usize, &mut dyn Random) -> Result<Vec<SecretKey>>,
    pub derive: fn(&[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>>,
    pub sign: fn(&[(&SigningKey, &[u8])], &SignOptions, &mut dyn Random) -> Vec<Result<Bytes>>,
    pub verify: fn(&[Signed], &SignOptions) -> Vec<Result<()>>,
}

/// Single calls in their place.
pub const LOOPS: Batches = Batches {
    generate: |curve, count, rng| {
        (0..count)
            .map(|_| SecretKey::generate_with(curve, rng))
            .collect()
    },
    derive: |pairs| pairs.iter().map(|(key, peer)| key.derive(peer)).collect(),
    sign: |items, how, rng| {
        items
            .iter()
            .map(|(key, m)| key.sign_with(m, how, rng))
            .collect()
    },
    verify: |items, how| {
        items
            .iter()
            .map(|(key, m, made)| key.verify(m, made, how))
            .collect()
    },
};

/// `count` items of an operation, with different keys; but one key signs them all.
pub fn work(curve: Curve, op: &str, count: usize, with: &'static Batches) -> Result<Work> {
    let raw = SignOptions::new().format(SignatureFormat::Raw);
    let numbers = 0..count + INPUTS;
    let messages: Vec<_> = numbers.clone().map(message).collect();
    let signer = |i| {
        SigningKey::from_bytes(
            Scheme::for_curve(&curve),
            &curve,
            &scalar(&curve, i)?.to_bytes(),
        )
    };
    // The generator is stuck, so that DSTU 4145's signatures can be compared.
    let stuck = |_: &mut [u8]| Ok(());
    Ok(match op {
        "keygen" => {
            let bytes = stream(100 * (count + INPUTS));
            Box::new(move |i| {
                let mut rest = &bytes[100 * i..];
                let mut rng = |out: &mut [u8]| {
                    out.copy_from_slice(rest.split_off(..out.len()).expect("there are enough"));
                    Ok(())
                };
                let keys = (with.generate)(&curve, count, &mut rng)?;
                Ok(last(&keys[i % count].public_key().y()))
            })
        }
        "ecdh" => {
            let keys =
                numbers.map(|i| SecretKey::from_bytes(&curve, &scalar(&curve, i)?.to_bytes()));
            let keys = keys.collect::<Result<Vec<_>>>()?;
            Box::new(move |i| {
                let peers = keys[i + 1..].iter().map(SecretKey::public_key);
                let pairs: Vec<_> = keys[..count].iter().zip(peers).collect();
                checksum(&(with.derive)(&pairs), |secret| last(secret.as_bytes()))
            })
        }
        "sign" => {
            let keys = (0..INPUTS).map(signer).collect::<Result<Vec<_>>>()?;
            Box::new(move |i| {
                let items: Vec<_> = messages[i..][..count]
                    .iter()
                    .map(|m| (&keys[i], &m[..]))
                    .collect();
                checksum(&(with.sign)(&items, &raw, &mut { stuck }), |made| {
                    last(made)
                })
            })
        }
        _ => {
            let sign = |i: usize| {
                let key = signer(i)?;
                Ok((
                    key.verifying_key(),
                    key.sign_with(&messages[i], &raw, &mut { stuck })?,
                ))
            };
            let signed = numbers.map(sign).collect::<Result<Vec<_>>>()?;
            Box::new(move |i| {
                let item = |j: usize| (&signed[j].0, &messages[j][..], &signed[j].1[..]);
                let items: Vec<_> = (i..i + count).map(item).collect();
                checksum(&(with.verify)(&items, &raw), |()| 1)
            })
        }
    })
}
