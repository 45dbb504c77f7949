//! Many keys, signatures and key agreements at once. Each result is that of the single call.

use alloc::vec::Vec;

use bincurve_arith::gls254::{CHUNK, Encoding, Gls254, ORDER, Point};
use bincurve_arith::{Words, ct};

use super::key::{halves, read_signature};
use super::{Element, Message, PublicKey, SIGNATURE_LEN, SecretKey, SecretScalar, arithmetic};
use crate::base::chunks::{MAX_CHUNK, in_chunks, in_secret_chunks};
use crate::base::wiping::{Depth, Kept};
use crate::math::scalar::random_many;
use crate::{Random, Result, SecretBytes};

/// Gives `work` the items in lots that share an inversion, and gathers what it pushes.
fn lots<I, T>(items: &[I], work: impl Fn(&[I], &mut Vec<T>)) -> Vec<T> {
    // Growing would leave copies of the results behind.
    let mut out = Vec::with_capacity(items.len());
    items.chunks(CHUNK).for_each(|lot| work(lot, &mut out));
    out
}

/// The same for secret work, on every thread. A few items go to `alone`.
fn in_lots<I: Sync, T: Send>(
    items: &[I],
    alone: impl Fn(&I) -> T,
    work: impl Fn(&[I], &mut Vec<T>) + Sync,
) -> Vec<T> {
    let alone = |i: usize| alone(&items[i]);
    in_secret_chunks(items.len(), Depth::LANES, alone, |range| {
        lots(&items[range], &work)
    })
}

fn encode(group: Gls254, points: &[Point]) -> [Encoding; CHUNK] {
    let mut out = [[0; 32]; CHUNK];
    group.encode(points, &mut out[..points.len()]);
    out
}

impl SecretKey {
    /// Makes `count` keys from the operating system's random generator, faster than one by one.
    #[cfg(feature = "getrandom")]
    pub fn generate_many(count: usize) -> Result<Vec<Self>> {
        Self::generate_many_with(count, &mut crate::OsRandom)
    }

    /// Makes `count` keys from the caller's random generator.
    pub fn generate_many_with(count: usize, rng: &mut dyn Random) -> Result<Vec<Self>> {
        let group = arithmetic()?;
        let scalars = Depth::LANES.run(|| random_many(&ORDER, count, rng))?;
        let alone =
            |&d: &Words| Self::from_scalar(&SecretScalar(d.into())).expect("it is not zero");
        Ok(in_lots(&scalars, alone, |lot, out| {
            let points = &mut [Point::IDENTITY; CHUNK][..lot.len()];
            group.mul_base_each(&|i| &lot[i], points);
            for ((&d, &point), mut bytes) in lot.iter().zip(&*points).zip(encode(group, points)) {
                // Declassified: this is the public key.
                ct::declassify(&mut bytes);
                let (d, element) = (Kept::new(&SecretScalar(d.into())), Element { group, point });
                let public = PublicKey { element, bytes };
                out.push(Self { d, public });
            }
        }))
    }
}

/// Signs each (key, message) as [`SecretKey::sign`] does, and returns the signatures in order.
#[must_use]
pub fn sign_many(items: &[(&SecretKey, Message)]) -> Vec<[u8; SIGNATURE_LEN]> {
    let alone = |(key, message): &(&SecretKey, Message)| key.sign(message);
    in_lots(items, alone, |lot, out| {
        let group = lot[0].0.public.element.group;
        let nonces: [_; CHUNK] = core::array::from_fn(|i| {
            (lot.get(i)).map_or(0.into(), |(key, message)| key.nonce(*message, &[]))
        });
        let points = &mut [Point::IDENTITY; CHUNK][..lot.len()];
        group.mul_base_each(&|i| &nonces[i].0, points);
        for (((key, message), k), commitment) in lot.iter().zip(&nonces).zip(encode(group, points))
        {
            out.push(key.answer(k, &commitment, *message));
        }
    })
}

/// Checks each (key, message, signature) as [`PublicKey::verify`] does, and returns a result for
/// each, in order.
#[must_use]
pub fn verify_many(items: &[(&PublicKey, Message, &[u8])]) -> Vec<Result<()>> {
    let judge = |lot: &[(&PublicKey, Message, &[u8])], out: &mut Vec<_>| {
        let group = lot[0].0.element.group;
        let (mut read, mut points) = (Vec::with_capacity(lot.len()), [Point::IDENTITY; CHUNK]);
        for &(key, message, signature) in lot {
            let verdict = read_signature(signature).map(|(claimed, s)| {
                points[read.len()] = key.element.point;
                read.push((out.len(), key, message, claimed, s));
            });
            out.push(verdict);
        }
        let points = &mut points[..read.len()];
        group.mul_base_sub_short_each_vartime(&|i| (&read[i].4.0, halves(read[i].3)), points);
        for ((place, key, message, claimed, _), found) in read.iter().zip(encode(group, points)) {
            out[*place] = key.check(&found, *message, claimed);
        }
    };
    in_chunks(items.len(), MAX_CHUNK, |range| lots(&items[range], judge))
}

/// Does [`SecretKey::derive`] for each pair, in constant time, and returns the secrets in order.
#[must_use]
pub fn derive_many(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<SecretBytes> {
    let alone = |(key, peer): &(&SecretKey, &PublicKey)| key.derive(peer);
    in_lots(pairs, alone, |lot, out| {
        let group = lot[0].1.element.group;
        let points = &mut [Point::IDENTITY; CHUNK][..lot.len()];
        for (point, (_, peer)) in points.iter_mut().zip(lot) {
            *point = peer.element.point;
        }
        group.mul_each(&|i| &lot[i].0.d.0, points);
        for ((key, peer), shared) in lot.iter().zip(&mut encode(group, points)) {
            out.push(key.hash_shared(peer, shared));
        }
    })
}
