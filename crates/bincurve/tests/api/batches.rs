//! Batches give what single calls give.

use bincurve::{Curve, Error, Hash, Point, Scalar, SecretKey, Signature, available_backends};
use bincurve_testkit::{SeededRng, on_each_backend};

use crate::{assert_says, curve, key};

/// Sizes with no items, an odd one out, and several chunks.
const SIZES: [usize; 4] = [0, 1, 37, 1100];

fn mixed_keys() -> Vec<SecretKey> {
    let curves = [Curve::K233, Curve::B163, Curve::K233, curve("sect113r1")];
    (0..24).map(|i| key(&curves[i % 4], i as u64)).collect()
}

#[test]
fn many_key_agreements() {
    on_each_backend(available_backends(), || {
        let (keys, mut rng) = (mixed_keys(), SeededRng::new(1));
        for size in SIZES {
            let mut pick = || &keys[rng.below(keys.len())];
            let pairs: Vec<_> = (0..size).map(|_| (pick(), pick().public_key())).collect();
            let plain: Vec<_> = pairs.iter().map(|(a, b)| a.derive(b)).collect();
            assert_eq!(bincurve::derive_many(&pairs), plain);
            let cofactor: Vec<_> = pairs.iter().map(|(a, b)| a.derive_cofactor(b)).collect();
            assert_eq!(bincurve::derive_many_cofactor(&pairs), cofactor);
        }
    });
}

#[test]
fn many_verifications() {
    on_each_backend(available_backends(), || {
        let (keys, mut rng, hash) = (mixed_keys(), SeededRng::new(2), Hash::Sha256);
        let digest = hash.digest(b"m").unwrap();
        let zero = Signature::from_integers(&[1], &[0]).unwrap();
        let signatures: Vec<_> = keys
            .iter()
            .map(|key| key.sign(hash, b"m").unwrap())
            .collect();
        for size in SIZES {
            let (mut items, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..size {
                let (i, fault) = (rng.below(keys.len()), rng.below(8));
                let signature = match fault {
                    0 => &zero,
                    1 => &signatures[(i + 4) % keys.len()],
                    _ => &signatures[i],
                };
                items.push((keys[i].public_key(), &b"m"[..], signature));
                expected.push((fault > 1).then_some(()).ok_or(Error::InvalidSignature));
            }
            assert_eq!(bincurve::verify_many(hash, &items), expected);
            items.iter_mut().for_each(|item| item.1 = &digest);
            assert_eq!(bincurve::verify_many_prehashed(hash, &items), expected);
        }
        let long = [(keys[0].public_key(), &[0; 200][..], &signatures[0])];
        assert_says(
            bincurve::verify_many_prehashed(hash, &long).remove(0),
            "200 bytes",
        );
    });
}

#[test]
fn multi_scalar_multiplication() {
    on_each_backend(available_backends(), || {
        let mut rng = SeededRng::new(3);
        for curve in [Curve::K233, Curve::B163, curve("sect113r1")] {
            // With logarithms of 0 and ±1, points repeat, cancel and are infinite.
            let mut logs: Vec<_> = (0..20)
                .map(|_| Scalar::reduce(&curve, &rng.bytes(40)))
                .collect();
            logs.extend(["0", "1", "-1"].map(|text| Scalar::parse(&curve, text).unwrap()));
            let point = |log: &Scalar| Point::mul_base(&log.clone().into()).unwrap();
            let pool: Vec<_> = logs.iter().map(point).collect();
            for size in SIZES {
                let (mut scalars, mut points) = (Vec::new(), Vec::new());
                let mut total = Scalar::reduce(&curve, &[]);
                for _ in 0..size {
                    let (k, i) = (&logs[rng.below(logs.len())], rng.below(logs.len()));
                    total = total.add(&k.mul(&logs[i]).unwrap()).unwrap();
                    scalars.push(k.clone());
                    points.push(pool[i].clone());
                }
                assert_eq!(curve.msm_vartime(&scalars, &points), Ok(point(&total)));
            }
            assert_eq!(curve.msm_vartime(&logs, &[]), Err(Error::CountMismatch));
            assert_says(Curve::K163.msm_vartime(&logs, &pool), "curves differ");
        }
    });
}
