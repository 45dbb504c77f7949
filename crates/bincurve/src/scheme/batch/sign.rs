//! Many signatures. Each is the one that a single call would make.

use alloc::vec::Vec;

use bincurve_arith::{Words, ct, words};

use super::{Share, Subject, digests, shares};
use crate::base::chunks::{MAX_CHUNK, Scratch, in_secret_chunks};
use crate::base::wiping::Depth;
#[cfg(feature = "dstu")]
use crate::scheme::dstu;
use crate::scheme::ecdsa::x_scalar;
use crate::scheme::hedged::FRESH_LEN;
use crate::scheme::nonce;
use crate::{
    Bytes, Error, Hash, PublicKey, Random, Result, Scheme, SecretKey, SignOptions, Signature,
    SigningKey,
};

/// Signs each (key, message) as [`SecretKey::sign`] does, and returns a result for each, in order.
/// The signatures are the same, byte for byte. The keys may be on different curves.
///
/// ```
/// use bincurve::{Curve, Hash, SecretKey};
///
/// let keys = SecretKey::generate_many(&Curve::K283, 100)?;
/// let items: Vec<_> = keys.iter().map(|key| (key, &b"hello"[..])).collect();
/// for (key, signature) in keys.iter().zip(bincurve::sign_many(Hash::Sha256, &items)) {
///     assert_eq!(signature?, key.sign(Hash::Sha256, b"hello")?);
/// }
/// # Ok::<(), bincurve::Error>(())
/// ```
#[must_use]
pub fn sign_many(hash: Hash, items: &[(&SecretKey, &[u8])]) -> Vec<Result<Signature>> {
    sign_ecdsa(items, &SignOptions::new().hash(hash))
}

/// As [`sign_many`], given digests in place of the messages.
#[must_use]
pub fn sign_many_prehashed(hash: Hash, items: &[(&SecretKey, &[u8])]) -> Vec<Result<Signature>> {
    sign_ecdsa(items, &SignOptions::new().hash(hash).prehashed(true))
}

fn sign_ecdsa(items: &[(&SecretKey, &[u8])], options: &SignOptions) -> Vec<Result<Signature>> {
    let item = |i: usize| (Signer::Ecdsa(items[i].0), items[i].1);
    let unused = &mut |_: &mut [u8]| Err(Error::Random);
    sign(items.len(), options, unused, &item, |_, made| {
        Ok(made.clone())
    })
}

impl SigningKey {
    /// Signs each (key, message) as [`sign`](Self::sign) does, and returns a result for each, in
    /// order. The keys may be of different schemes and curves.
    #[cfg(feature = "getrandom")]
    #[must_use]
    pub fn sign_many(items: &[(&Self, &[u8])], options: &SignOptions) -> Vec<Result<Bytes>> {
        Self::sign_many_with(items, options, &mut crate::OsRandom)
    }

    /// As `sign_many`, with the caller's random generator. ECDSA never calls it.
    #[must_use]
    pub fn sign_many_with(
        items: &[(&Self, &[u8])],
        options: &SignOptions,
        rng: &mut dyn Random,
    ) -> Vec<Result<Bytes>> {
        let item = |i: usize| match items[i] {
            (Self::Ecdsa(key), message) => (Signer::Ecdsa(key), message),
            #[cfg(feature = "dstu")]
            (Self::Dstu4145(key), message) => (Signer::Dstu4145(key), message),
        };
        let encode = |i: usize, signature: &Signature| {
            items[i].0.write_signature(signature.clone(), options)
        };
        sign(items.len(), options, rng, &item, encode)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Signer<'a> {
    Ecdsa(&'a SecretKey),
    #[cfg(feature = "dstu")]
    Dstu4145(&'a dstu::SecretKey),
}

impl<'a> Signer<'a> {
    fn parts(self) -> (Scheme, &'a Words, &'a PublicKey) {
        match self {
            Self::Ecdsa(key) => (Scheme::Ecdsa, &key.d, &key.public),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => (Scheme::Dstu4145, &key.d, &key.public.0),
        }
    }

    /// Signs by a single call, with these random bytes.
    #[cfg_attr(not(feature = "dstu"), allow(unused_variables))]
    fn alone(
        self,
        message: &[u8],
        options: &SignOptions,
        fresh: Result<&[u8]>,
    ) -> Result<Signature> {
        let mut room = None;
        let digest = options.digest(self.parts().0, message, &mut room)?;
        match self {
            Self::Ecdsa(key) => key.sign_prehashed(Scheme::Ecdsa.hash(options.hash)?, digest),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => {
                let replay = &mut |out: &mut [u8]| {
                    out.copy_from_slice(fresh.clone()?);
                    Ok(())
                };
                Ok(key.sign_prehashed_with(None, digest, replay)?.0)
            }
        }
    }
}

/// Signs `count` items, which `item` gives by their number, and has `finish` write each signature.
pub(super) fn sign<'a, T: Send>(
    count: usize,
    options: &SignOptions,
    rng: &mut dyn Random,
    item: &(dyn Fn(usize) -> (Signer<'a>, &'a [u8]) + Sync),
    finish: impl Fn(usize, &Signature) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let is_random = |i: usize| item(i).0.parts().0 != Scheme::Ecdsa;
    let needed = (0..count).rfind(|&i| is_random(i)).map_or(0, |i| i + 1);
    let mut fresh = Scratch::<[u8; FRESH_LEN]>::zeros(needed);
    let drawn =
        (fresh.chunks_mut(MAX_CHUNK)).try_for_each(|part| rng.fill(part.as_flattened_mut()));
    let alone = |i: usize| {
        let ((signer, message), fresh) = (item(i), fresh.get(i).map_or(&[][..], |bytes| bytes));
        finish(
            i,
            &signer.alone(message, options, drawn.clone().map(|()| fresh))?,
        )
    };
    in_secret_chunks(count, Depth::LONG, alone, |range| {
        let fresh = fresh.get(range.start..).filter(|_| drawn.is_ok());
        let items: Vec<_> = range.clone().map(item).collect();
        let made = sign_chunk(&items, options, fresh);
        // After a zero r or s, the single call goes on to the next nonce.
        let is_set = |value: &Words| value.iter().any(|&word| word != 0);
        let result = |(i, made): (usize, &Signature)| match is_set(&made.r) && is_set(&made.s) {
            true => finish(i, made),
            false => alone(i),
        };
        range.zip(&made).map(result).collect()
    })
}

/// The signature of each item under its first nonce, or zeros if it is left to a single call: to be
/// made sooner, or to be refused.
#[cfg_attr(not(feature = "dstu"), allow(unused_variables))]
fn sign_chunk(
    items: &[(Signer, &[u8])],
    options: &SignOptions,
    fresh: Option<&[[u8; FRESH_LEN]]>,
) -> Vec<Signature> {
    let subjects: Vec<_> = (items.iter())
        .map(|&(signer, message)| {
            let (scheme, _, key) = signer.parts();
            Subject {
                scheme,
                key,
                message,
            }
        })
        .collect();
    let (r, s) = (words::ZERO, words::ZERO);
    let mut results = alloc::vec![Signature { r, s }; items.len()];
    let digests = digests(&subjects, options);
    let live = (0..items.len()).filter(|&i| digests[i].is_ok());
    for share in shares(live.map(|i| (i, subjects[i].scheme, subjects[i].key))) {
        let indices = &share.indices;
        if indices.len() == 1 {
            continue;
        }
        let keys = Scratch::of(indices.iter().map(|&i| *items[i].0.parts().1));
        let digests: Vec<_> = indices.iter().flat_map(|&i| &digests[i]).copied().collect();
        let (rs, ss) = match (share.scheme, share.scheme.hash(options.hash)) {
            (Scheme::Ecdsa, Ok(hash)) => ecdsa(&share, hash, &keys, &digests),
            (Scheme::Ecdsa, Err(_)) => continue,
            #[cfg(feature = "dstu")]
            (Scheme::Dstu4145, _) => match fresh {
                Some(fresh) => super::dstu::halves(&share, fresh, &keys, &digests),
                None => continue,
            },
        };
        for ((&i, &r), &s) in indices.iter().zip(&rs).zip(ss.iter()) {
            results[i] = Signature { r, s };
            // Declassified: this is the signature.
            ct::declassify(&mut results[i]);
        }
    }
    results
}

/// Each r = x(kG), and each s = (e + dr)/k.
fn ecdsa(share: &Share, hash: Hash, keys: &[Words], es: &[Words]) -> (Vec<Words>, Scratch<Words>) {
    let (group, backend) = (share.sample.curve().group(), share.sample.point.backend);
    let (order, mut nonces) = (group.order(), Scratch::zeros(keys.len()));
    let seeds: nonce::Seeds = &|i, take| take(&keys[i], &es[i], &[]);
    nonce::first_of_each(hash, order, seeds, &mut nonces);
    let mut rs = Vec::with_capacity(keys.len());
    group.mul_base_x_batch(backend, &nonces, |x| rs.push(x_scalar(group, x)));
    let mut ss = Scratch::of(es.iter().copied());
    order.add_products(backend, &mut ss, [keys, &rs]);
    order.divide_batch(backend, &mut [&mut ss], &nonces);
    (rs, ss)
}
