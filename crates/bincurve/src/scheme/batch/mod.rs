//! Many operations at once, sharing inversions and vector lanes.
//!
//! Work is cut into chunks, which run on the current `rayon` pool if that feature is on. Within
//! a chunk, the items of each scheme and curve go to the arithmetic together.

mod derive;
#[cfg(feature = "dstu")]
pub(crate) mod dstu;
mod keys;
mod sign;
mod sums;
mod verify;

use alloc::vec;
use alloc::vec::Vec;

use bincurve_arith::{Prepared, Words};

pub use self::derive::{derive_many, derive_many_cofactor};
pub use self::sign::{sign_many, sign_many_prehashed};
pub use self::verify::{verify_many, verify_many_prehashed};
use crate::scheme::nonce;
use crate::{Error, PublicKey, Result, Scheme, SignOptions};

/// From this many items in a row, one prepared key has a batch of its own.
const FEWEST_PREPARED: usize = 4;

/// A message, and the public key that it is signed under.
#[derive(Clone, Copy)]
struct Subject<'a> {
    scheme: Scheme,
    key: &'a PublicKey,
    message: &'a [u8],
}

/// Items of a chunk that are of one scheme and on one curve.
struct Share<'a> {
    scheme: Scheme,
    /// The key of any one of them.
    sample: &'a PublicKey,
    indices: Vec<usize>,
}

/// Groups the numbered keys by scheme and curve.
fn shares<'a>(keys: impl Iterator<Item = (usize, Scheme, &'a PublicKey)>) -> Vec<Share<'a>> {
    let mut shares: Vec<Share> = Vec::new();
    for (index, scheme, sample) in keys {
        let fits = |s: &&mut Share| s.scheme == scheme && s.sample.curve() == sample.curve();
        match shares.iter_mut().find(fits) {
            Some(share) => share.indices.push(index),
            None => shares.push(Share {
                scheme,
                sample,
                indices: vec![index],
            }),
        }
    }
    shares
}

/// Puts the items whose keys have no table first, and those of each table together. Returns the
/// runs, each with its table.
fn by_table<'a, 'i>(
    indices: &'i mut [usize],
    key: impl Fn(usize) -> &'a PublicKey + Copy,
) -> impl Iterator<Item = (Option<&'a Prepared>, &'i [usize])> {
    let address = move |i: &usize| key(*i).table().map(core::ptr::from_ref);
    indices.sort_by_key(address);
    (indices.chunk_by(move |i, j| address(i) == address(j)))
        .map(move |run| (key(run[0]).table(), run))
}

/// Each message as the number that its scheme signs.
fn digests(subjects: &[Subject], options: &SignOptions) -> Vec<Result<Words>> {
    let number = |subject: &Subject, digest: &[u8]| match subject.scheme {
        Scheme::Ecdsa => nonce::digest_scalar(subject.key.curve().group().order(), digest),
        #[cfg(feature = "dstu")]
        Scheme::Dstu4145 => super::dstu::sign::digest_element(subject.key.curve(), digest),
    };
    if options.prehashed {
        let checked = |subject: &Subject| {
            (subject.scheme.check_digest(options.hash, subject.message))
                .map(|()| number(subject, subject.message))
        };
        return subjects.iter().map(checked).collect();
    }
    let mut numbers = vec![Err(Error::UnknownHash); subjects.len()];
    for &scheme in Scheme::ALL {
        let Ok(hash) = scheme.hash(options.hash) else {
            continue;
        };
        let own = (0..subjects.len()).filter(|&i| subjects[i].scheme == scheme);
        let (indices, messages): (Vec<_>, Vec<_>) = own.map(|i| (i, subjects[i].message)).unzip();
        hash.digest_each(&messages, &mut |place, digest| {
            let i = indices[place];
            numbers[i] = digest.map(|digest| number(&subjects[i], digest));
        });
    }
    numbers
}
