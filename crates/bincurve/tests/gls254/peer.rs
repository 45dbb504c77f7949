//! Seeded inputs, against the `crrl` crate.

use bincurve::available_backends;
use bincurve::gls254::{Element, Message, PublicKey, Scalar, SecretKey, SecretScalar, order};
use bincurve_testkit::{SeededRng, hex, on_each_backend};
use crrl::gls254 as crrl;

const MU: &str = "14f6a189fc87841bfc63e1faf1adef1e99e43f36dabd589f93bc540fd0d0e617";

/// Both libraries' scalar for a little-endian integer.
fn scalars(bytes: &[u8]) -> (SecretScalar, crrl::Scalar) {
    (
        SecretScalar::reduce(bytes),
        crrl::Scalar::decode_reduce(bytes),
    )
}

/// Each power of two, fractions of n that sit where the splitting rounds, their neighbours, and the
/// products of all those by the units.
fn edge_scalars() -> Vec<[u8; 32]> {
    let (one, two, mu) = (Scalar::from(1), Scalar::from(2), Scalar::reduce(&hex(MU)));
    assert_eq!(&mu * &mu, -&one);
    let mut centres: Vec<_> = std::iter::successors(Some(one.clone()), |k| Some(k * &two))
        .take(256)
        .collect();
    for divisor in [
        two.clone(),
        Scalar::from(4),
        &one + &mu,
        &two * &(&one + &mu),
    ] {
        centres.push(divisor.invert().unwrap());
    }
    let near = centres.iter().flat_map(|k| [k - &one, k.clone(), k + &one]);
    let all = near.flat_map(|k| [&k * &mu, -&k, k]);
    all.map(|k| k.to_bytes()).collect()
}

#[test]
fn multiples() {
    on_each_backend(available_backends(), || {
        let mut rng = SeededRng::new(1);
        let mut inputs = edge_scalars();
        inputs.extend((0..500).map(|_| <[u8; 32]>::try_from(rng.bytes(32)).unwrap()));
        let (mut ours, mut theirs) = (
            Element::hash("P").unwrap(),
            crrl::Point::hash_to_curve("", b"P"),
        );
        for bytes in inputs {
            let (k, their_k) = scalars(&bytes);
            let (base, their_base) = (
                Element::mul_base(&k).unwrap(),
                crrl::Point::mulgen(&their_k),
            );
            assert_eq!(base.to_bytes(), their_base.encode(), "{bytes:x?}");
            assert_eq!(
                (ours * &k).to_bytes(),
                (theirs * their_k).encode(),
                "{bytes:x?}"
            );
            (ours, theirs) = (ours + ours - base, theirs + theirs - their_base);
        }
    });
}

#[test]
fn encodings_and_hashes() {
    on_each_backend(available_backends(), || {
        let (mut rng, mut accepted) = (SeededRng::new(2), 0);
        let single_bits =
            (0..256).map(|i| (0..32).map(|j| u8::from(j == i / 8) << (i % 8)).collect());
        let random = (0..3000).map(|i| {
            let mut bytes = rng.bytes(32);
            if i % 4 != 0 {
                (bytes[15], bytes[31]) = (bytes[15] & 0x7f, bytes[31] & 0x7f);
            }
            bytes
        });
        for (i, bytes) in single_bits.chain(random).enumerate() {
            // Doubling shows the whole point, where encoding it again would only show w.
            let ours = Element::from_bytes(&bytes).map(|p| (p + p).to_bytes());
            let theirs = crrl::Point::decode(&bytes).map(|p| p.double().encode());
            assert_eq!(ours.ok(), theirs, "{bytes:x?}");
            accepted += usize::from(theirs.is_some());

            let (name, data) = (["", "sha256"][i % 2], bytes.repeat(i % 5));
            let hashed = Element::hash(Message::new(name, &data).unwrap()).unwrap();
            assert_eq!(
                hashed.to_bytes(),
                crrl::Point::hash_to_curve(name, &data).encode()
            );
        }
        assert!((1000..2000).contains(&accepted));
    });
}

#[test]
fn signatures_and_key_agreement() {
    on_each_backend(available_backends(), || {
        let mut rng = SeededRng::new(3);
        for i in 0..400 {
            let key = SecretKey::from_scalar(&crate::scalar(&mut rng)).unwrap();
            let their_key = crrl::PrivateKey::decode(&key.to_bytes()).unwrap();
            assert_eq!(key.public_key().to_bytes(), their_key.public_key.encode());

            let (name, data, seed) = (
                ["", "blake2s"][i % 2],
                rng.bytes(i / 2),
                rng.bytes(i % 3 * 20),
            );
            let message = Message::new(name, &data).unwrap();
            let mut signature = key.sign_seeded(message, &seed);
            assert_eq!(signature, their_key.sign_seeded(&seed, name, &data));
            key.public_key().verify(message, &signature).unwrap();
            signature[i % 48] ^= 1 << rng.below(8);
            assert!(!their_key.public_key.verify(&signature, name, &data));
            assert!(key.public_key().verify(message, &signature).is_err());

            let peer = crate::element(&mut rng).to_bytes();
            let shared = key.derive(&PublicKey::from_bytes(&peer).unwrap());
            assert_eq!(shared[..], their_key.ECDH(&peer).0);
        }
    });
}

#[test]
fn scalar_arithmetic() {
    let mut rng = SeededRng::new(4);
    let mut inputs = vec![vec![], order().to_vec(), vec![0xff; 32], vec![0xff; 65]];
    inputs.extend((0..1000).map(|i| rng.bytes(i % 100)));
    for pair in inputs.windows(2) {
        let ((a, their_a), (b, their_b)) = (scalars(&pair[0]), scalars(&pair[1]));
        let check = |ours: SecretScalar, theirs: crrl::Scalar| {
            assert_eq!(ours.to_bytes()[..], theirs.encode());
        };
        check(&a + &b, their_a + their_b);
        check(&a - &b, their_a - their_b);
        check(&a * &b, their_a * their_b);
        check(-&a, -their_a);
        match a.invert() {
            Ok(inverse) => check(inverse, crrl::Scalar::ONE / their_a),
            Err(_) => assert_ne!(their_a.iszero(), 0),
        }
    }
}
