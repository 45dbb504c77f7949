//! Deterministic nonces (RFC 6979).
//!
//! Hashing is a large share of a signature's time, so this HMAC-DRBG hashes each key's two pads
//! once, and updates its state after an output only if another output is wanted. The `rfc6979`
//! crate also branches on its range check, where this one has to declassify it.

#[cfg(all(feature = "alloc", feature = "sha256"))]
mod lanes;
#[cfg(feature = "sha256")]
mod sha256;

use bincurve_arith::{Order, Words, words};

use crate::base::bytes::{MAX_LEN, SecretWords, WORDS_LEN, wipe};
use crate::hash::{Engine, Hash, Job, MAX_BLOCK_LEN, MAX_OUTPUT_LEN};

/// The leftmost bits of `bytes`, as many as n has (bits2int).
pub(crate) fn leftmost_bits(order: &Order, bytes: &[u8]) -> Words {
    let bytes = &bytes[..bytes.len().min(order.bits().div_ceil(8))];
    let value = words::from_be_bytes(bytes).expect("n fits in the words");
    let excess = (8 * bytes.len()).saturating_sub(order.bits());
    if excess == 0 {
        return value;
    }
    let above = |i: usize| {
        value
            .get(i + 1)
            .map_or(0, |word| word << 8 << (56 - excess))
    };
    core::array::from_fn(|i| value[i] >> excess | above(i))
}

/// A digest as an integer modulo n.
pub(crate) fn digest_scalar(order: &Order, digest: &[u8]) -> Words {
    order.reduce_short(&leftmost_bits(order, digest), order.bits())
}

/// Offers nonces from 1 to n - 1 to `attempt`, until it takes one.
///
/// `digest` is from [`digest_scalar`]. `extra` is the additional data of the RFC's section 3.6, concatenated.
#[allow(
    unreachable_code,
    unused_variables,
    reason = "a build may have no hash"
)]
pub(crate) fn derive<T>(
    hash: Hash,
    order: &Order,
    secret: &Words,
    digest: &Words,
    extra: &[&[u8]],
    mut attempt: impl FnMut(&Words) -> Option<T>,
) -> T {
    let len = order.bits().div_ceil(8);
    let mut seed = [0; 2 * MAX_LEN];
    words::to_be_bytes(secret, &mut seed[..len]);
    words::to_be_bytes(digest, &mut seed[len..2 * len]);
    let mut result = None;
    let search = Search {
        order,
        seed: &seed[..2 * len],
        extra,
        accept: &mut |nonce| {
            result = attempt(nonce);
            result.is_some()
        },
    };
    match hash.for_secrets() {
        #[cfg(feature = "sha256")]
        Hash::Sha256 => search.with::<sha256::Generator>(),
        hash => hash.run(search),
    }
    wipe(&mut seed);
    result.expect("the search ends only on a result")
}

/// Gives its argument the key, the digest and the extra data of the item of this number.
#[cfg(feature = "alloc")]
pub(crate) type Seeds<'a> = &'a dyn Fn(usize, &mut dyn FnMut(&Words, &Words, &[&[u8]]));

/// The first nonce that [`derive`] would offer to each item. Their extra data are equally long.
#[cfg(feature = "alloc")]
pub(crate) fn first_of_each(hash: Hash, order: &Order, seeds: Seeds, out: &mut [Words]) {
    #[cfg(feature = "sha256")]
    let done = match hash.for_secrets() {
        Hash::Sha256 => lanes::first_of_most(order, seeds, out),
        _ => 0,
    };
    #[cfg(not(feature = "sha256"))]
    let done = 0;
    for (i, out) in out.iter_mut().enumerate().skip(done) {
        seeds(i, &mut |secret, digest, extra| {
            *out = derive(hash, order, secret, digest, extra, |&nonce| Some(nonce));
        });
    }
}

struct Search<'a> {
    order: &'a Order,
    seed: &'a [u8],
    extra: &'a [&'a [u8]],
    accept: &'a mut dyn FnMut(&Words) -> bool,
}

impl Job for Search<'_> {
    type Output = ();

    fn run<E: Engine>(self) {
        self.with::<Generator<E>>();
    }
}

impl Search<'_> {
    #[inline(never)]
    fn with<G: Drbg>(self) {
        let mut generator = G::new();
        generator.reseed(0, self.seed, self.extra);
        generator.reseed(1, self.seed, self.extra);
        self.draw(&mut generator);
    }

    #[inline(always)]
    fn draw<G: Drbg>(self, generator: &mut G) {
        let (mut candidate, len) = (
            [0; WORDS_LEN + MAX_OUTPUT_LEN],
            self.order.bits().div_ceil(8),
        );
        loop {
            for start in (0..len).step_by(G::OUTPUT_LEN) {
                generator.step(&mut candidate[start..][..G::OUTPUT_LEN]);
            }
            let nonce = SecretWords(leftmost_bits(self.order, &candidate));
            let in_range = self.order.contains(&nonce) & !words::is_zero(&nonce);
            // Declassified: a rejected candidate says nothing about the one that is used.
            if in_range.declassify() && (self.accept)(&nonce) {
                return wipe(&mut candidate);
            }
            generator.reseed(0, &[], &[]);
        }
    }
}

/// The steps of HMAC-DRBG, whose state is a key K and a value V.
trait Drbg {
    const OUTPUT_LEN: usize;

    /// Every byte of K is 0, and every byte of V is 1.
    fn new() -> Self;

    /// V = HMAC_K(V). Gives V to `out`.
    fn step(&mut self, out: &mut [u8]);

    /// K = HMAC_K(V || round || seed || extra), then V = HMAC_K(V).
    fn reseed(&mut self, round: u8, seed: &[u8], extra: &[&[u8]]);
}

/// HMAC-DRBG on any hash. K is held as the two hash states that have taken K's pads.
struct Generator<E: Engine> {
    inner: E,
    outer: E,
    value: [u8; MAX_OUTPUT_LEN],
}

impl<E: Engine> Generator<E> {
    #[inline(always)]
    fn set_key(&mut self, key: &[u8]) {
        let mut pads = [[0x36; MAX_BLOCK_LEN], [0x5c; MAX_BLOCK_LEN]];
        for pad in &mut pads {
            pad.iter_mut().zip(key).for_each(|(pad, key)| *pad ^= key);
        }
        for (state, pad) in [&mut self.inner, &mut self.outer]
            .into_iter()
            .zip(&mut pads)
        {
            *state = E::default();
            state.update(&pad[..E::BLOCK_LEN]);
            wipe(&mut pad[..key.len()]);
        }
    }

    /// Starts HMAC_K(V || ...).
    #[inline(always)]
    fn start(&self) -> E {
        let mut inner = self.inner.clone();
        inner.update(&self.value[..E::OUTPUT_LEN]);
        inner
    }

    /// Ends an HMAC.
    #[inline(always)]
    fn finish(inner: E, mut outer: E, out: &mut [u8]) {
        inner.finish(out);
        outer.update(out);
        outer.finish(out);
    }
}

impl<E: Engine> Drbg for Generator<E> {
    const OUTPUT_LEN: usize = E::OUTPUT_LEN;

    fn new() -> Self {
        let mut generator = Self {
            inner: E::default(),
            outer: E::default(),
            value: [1; MAX_OUTPUT_LEN],
        };
        generator.set_key(&[]);
        generator
    }

    fn step(&mut self, out: &mut [u8]) {
        Self::finish(self.start(), self.outer.clone(), out);
        self.value[..E::OUTPUT_LEN].copy_from_slice(out);
    }

    fn reseed(&mut self, round: u8, seed: &[u8], extra: &[&[u8]]) {
        let mut inner = self.start();
        inner.update(&[round]);
        inner.update(seed);
        extra.iter().for_each(|part| inner.update(part));
        let key = &mut [0; MAX_OUTPUT_LEN][..E::OUTPUT_LEN];
        Self::finish(inner, self.outer.clone(), key);
        self.set_key(key);
        self.step(key);
        wipe(key);
    }
}

impl<E: Engine> Drop for Generator<E> {
    fn drop(&mut self) {
        (self.inner, self.outer) = Default::default();
        self.value.fill(0);
        zeroize::optimization_barrier(self);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Curve;

    /// The third nonce that a generator offers.
    fn third<G: Drbg>(order: &Order, seed: &[u8], extra: &[&[u8]]) -> Words {
        let mut offers = std::vec::Vec::new();
        let accept = &mut |nonce: &Words| {
            offers.push(*nonce);
            offers.len() == 3
        };
        let search = Search {
            order,
            seed,
            extra,
            accept,
        };
        search.with::<G>();
        offers[2]
    }

    #[test]
    fn both_generators_agree_at_every_length() {
        let bytes = bincurve_testkit::SeededRng::new(1).bytes(300);
        let agree = |curve: &Curve, extra: &[&[u8]]| {
            let (order, seed) = (curve.group().order(), &bytes[..2 * curve.order_len()]);
            let expected = third::<Generator<sha2::Sha256>>(order, seed, extra);
            assert_eq!(third::<sha256::Generator>(order, seed, extra), expected);
        };
        for curve in Curve::all() {
            agree(&curve, &[]);
            agree(&curve, &[&bytes]);
        }
        for len in 0..140 {
            agree(&Curve::K233, &[&bytes[..len], &[], &bytes[len..len + 3]]);
        }
    }
}
