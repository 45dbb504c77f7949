//! Batches of keys and signatures give what single calls give, in both schemes.

use bincurve::{
    Curve, Error, Hash, Result, Scheme, SecretKey, SignOptions, SignatureFormat, SigningKey,
    VerifyingKey, available_backends, dstu,
};
use bincurve_testkit::{SeededRng, on_each_backend};

use crate::{assert_says, curve, key, stuck};

/// A generator whose bytes do not depend on how they are asked for.
fn stream(seed: u64) -> impl FnMut(&mut [u8]) -> Result<()> {
    let mut rng = SeededRng::new(seed);
    move |out| {
        out.fill_with(|| rng.below(256) as u8);
        Ok(())
    }
}

/// Messages with every length around the ends of SHA-256's blocks, and a few long ones.
fn messages(count: usize) -> Vec<Vec<u8>> {
    let mut rng = SeededRng::new(8);
    let len = |i: usize| if i % 23 == 5 { 700 + i } else { (47 + i) % 200 };
    (0..count).map(|i| rng.bytes(len(i))).collect()
}

fn check_signatures(keys: &[SigningKey], messages: &[Vec<u8>], options: &SignOptions) {
    let items = keys.iter().cycle().zip(messages.iter().map(Vec::as_slice));
    let items: Vec<_> = items.collect();
    // A stuck generator gives a batch and single calls the same random bytes.
    let alone =
        |(key, message): &(&SigningKey, &[u8])| key.sign_with(message, options, &mut stuck(7));
    let expected: Vec<_> = items.iter().map(alone).collect();
    assert_eq!(
        SigningKey::sign_many_with(&items, options, &mut stuck(7)),
        expected
    );

    let public: Vec<_> = keys.iter().map(SigningKey::verifying_key).collect();
    let signatures: Vec<_> = expected
        .iter()
        .map(|made| made.as_deref().unwrap_or(&[]))
        .collect();
    // Each fifth item has the signature of another.
    let claim = |i: usize| {
        (
            &public[i % keys.len()],
            items[i].1,
            signatures[i - i % 5 / 4],
        )
    };
    let claims: Vec<_> = (0..items.len()).map(claim).collect();
    let verdicts: Vec<_> = claims
        .iter()
        .map(|c| c.0.verify(c.1, c.2, options))
        .collect();
    assert!((0..items.len()).all(|i| verdicts[i].is_ok() == (i % 5 < 4 && expected[i].is_ok())));
    assert_eq!(VerifyingKey::verify_many(&claims, options), verdicts);
}

#[test]
fn keys_and_signatures_on_every_curve() {
    on_each_backend(available_backends(), || {
        let is_slow = bincurve::backend() == Ok("portable");
        for curve in Curve::all().filter(|curve| !is_slow || curve.degree() <= 163) {
            let (scheme, mut rng) = (Scheme::for_curve(&curve), stream(1));
            let keys = SigningKey::generate_many_with(scheme, &curve, 19, &mut stream(1)).unwrap();
            assert_eq!(keys.len(), 19);
            for key in &keys {
                let alone = SigningKey::generate_with(scheme, &curve, &mut rng).unwrap();
                assert_eq!(key.to_bytes(), alone.to_bytes());
                assert_eq!(key.verifying_key(), alone.verifying_key());
            }
            check_signatures(&keys, &messages(30), &SignOptions::new());
        }
    });
}

#[test]
fn mixed_batches_of_every_size() {
    on_each_backend(available_backends(), || {
        let small = curve("dstu4145-m163-pb");
        let kinds = [
            (Scheme::Ecdsa, Curve::K163),
            (Scheme::Dstu4145, small.clone()),
            (Scheme::Ecdsa, small),
        ];
        let keys = kinds.map(|(scheme, curve)| {
            SigningKey::generate_with(scheme, &curve, &mut stream(2)).unwrap()
        });
        let raw = SignOptions::new().format(SignatureFormat::Raw);
        for count in (0..20).chain([33, 300]) {
            check_signatures(&keys[..1], &messages(count), &raw);
        }
        for count in [2, 4, 13, 1100] {
            check_signatures(&keys, &messages(count), &raw.hash(Hash::Sha256));
        }
        for &hash in Hash::ALL {
            check_signatures(&keys, &messages(21), &raw.hash(hash));
        }
        // A digest of the wrong length spoils no other item.
        let digests: Vec<_> = (0..60)
            .map(|i| vec![i; 32 - usize::from(i % 7 == 2)])
            .collect();
        check_signatures(&keys, &digests, &raw.hash(Hash::Sha256).prehashed(true));
    });
}

#[test]
fn each_scheme_has_batches_of_its_own_types() {
    let (hash, messages) = (Hash::Sha256, messages(20));
    let keys = SecretKey::generate_many(&Curve::K233, 20).unwrap();
    let mut items: Vec<_> = keys
        .iter()
        .zip(messages.iter().map(Vec::as_slice))
        .collect();
    let expected: Vec<_> = items.iter().map(|(key, m)| key.sign(hash, m)).collect();
    assert_eq!(bincurve::sign_many(hash, &items), expected);
    let digests: Vec<_> = messages.iter().map(|m| hash.digest(m).unwrap()).collect();
    (items.iter_mut().zip(&digests)).for_each(|(item, digest)| item.1 = digest);
    assert_eq!(bincurve::sign_many_prehashed(hash, &items), expected);

    let (hash, mut rng) = (Hash::Gost34311, stream(3));
    let keys = dstu::SecretKey::generate_many(&curve("dstu4145-m257-pb"), 20).unwrap();
    let items: Vec<_> = keys
        .iter()
        .zip(messages.iter().map(Vec::as_slice))
        .collect();
    let expected: Vec<_> = items
        .iter()
        .map(|(key, m)| key.sign_with(hash, m, &mut rng))
        .collect();
    assert_eq!(dstu::sign_many_with(hash, &items, &mut stream(3)), expected);
    let fresh: Vec<_> = dstu::sign_many(hash, &items)
        .into_iter()
        .flatten()
        .collect();
    assert_ne!(Ok(&fresh[0]), expected[0].as_ref());
    let claims: Vec<_> = (0..20)
        .map(|i| (keys[i].public_key(), items[i].1, &fresh[i.max(1)]))
        .collect();
    let verdicts = dstu::verify_many(hash, &claims);
    assert_eq!(verdicts[0], Err(Error::InvalidSignature));
    assert_eq!(verdicts[1..], vec![Ok(()); 19]);
}

#[test]
fn a_failing_generator_stops_only_what_needs_it() {
    let (broken, m257) = (
        &mut |_: &mut [u8]| Err(Error::Random),
        curve("dstu4145-m257-pb"),
    );
    let keys = [Scheme::Ecdsa, Scheme::Dstu4145].map(|s| SigningKey::generate(s, &m257).unwrap());
    let items: Vec<_> = (0..40).map(|i| (&keys[i % 2], &b"m"[..])).collect();
    for (i, made) in SigningKey::sign_many_with(&items, &SignOptions::new(), broken)
        .into_iter()
        .enumerate()
    {
        assert_eq!(
            made,
            keys[i % 2].sign_with(b"m", &SignOptions::new(), broken)
        );
        assert_eq!(made.is_ok(), i % 2 == 0);
    }
    assert_eq!(
        SecretKey::generate_many_with(&m257, 20, broken).err(),
        Some(Error::Random)
    );
    assert_eq!(
        SecretKey::generate_many_with(&m257, 20, &mut stuck(0)).err(),
        Some(Error::Random)
    );
    assert_says(
        dstu::SecretKey::generate_many(&curve("c2pnb176v1"), 3),
        "odd degree",
    );
}

#[test]
fn batches_take_prepared_keys() {
    on_each_backend(available_backends(), || {
        for curve in [Curve::K233, Curve::B163] {
            let keys = [1, 2, 3, 4].map(|seed| key(&curve, seed));
            let public = |i: usize| keys[i].public_key();
            let peers = [
                public(0).prepare(),
                public(1).clone(),
                public(2).prepare(),
                public(3).prepare(),
            ];
            // One prepared key comes often, one seldom and one once.
            let order: Vec<_> = (0..40).map(|i| i % 2).chain([2, 3, 2]).collect();
            let pairs: Vec<_> = order
                .iter()
                .enumerate()
                .map(|(i, &j)| (&keys[i % 3], &peers[j]))
                .collect();
            let expected: Vec<_> = order
                .iter()
                .enumerate()
                .map(|(i, &j)| keys[i % 3].derive(public(j)))
                .collect();
            assert_eq!(bincurve::derive_many(&pairs), expected);

            let signatures = keys
                .each_ref()
                .map(|key| key.sign(Hash::Sha256, b"m").unwrap());
            let message = |i: usize| if i % 3 == 1 { &b"other"[..] } else { b"m" };
            let claims: Vec<_> = order
                .iter()
                .enumerate()
                .map(|(i, &j)| (&peers[j], message(i), &signatures[j]))
                .collect();
            for (i, verdict) in bincurve::verify_many(Hash::Sha256, &claims)
                .iter()
                .enumerate()
            {
                assert_eq!(verdict.is_ok(), i % 3 != 1);
            }
        }
    });
}
