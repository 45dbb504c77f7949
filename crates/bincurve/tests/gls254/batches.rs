//! Batches against single operations, and what is refused.

use bincurve::gls254::{self, Element, Message, PublicKey, Scalar, SecretKey, SecretScalar};
use bincurve::{Error, available_backends};
use bincurve_testkit::{SeededRng, on_each_backend};

use crate::{element, scalar};

/// Around the sizes at which inversions are shared, threads start and buckets take over.
const COUNTS: [usize; 7] = [0, 1, 15, 16, 17, 257, 600];

#[test]
fn batches_match_single_operations() {
    on_each_backend(available_backends(), || {
        let rng = &mut SeededRng::new(5);
        let (k, zero) = (scalar(rng), Element::identity().unwrap());
        for count in COUNTS {
            let items: Vec<_> = (0..count).map(|i| rng.bytes(i % 70)).collect();
            let mut elements: Vec<_> = items
                .iter()
                .map(|item| Element::hash(item).unwrap())
                .collect();
            let flat = |elements: &[Element]| -> Vec<u8> {
                elements.iter().flat_map(Element::to_bytes).collect()
            };
            let mut out = vec![0; 32 * count];
            gls254::hash_many(&items, &mut out).unwrap();
            assert_eq!(out, flat(&elements));

            elements
                .iter_mut()
                .skip(3)
                .step_by(7)
                .for_each(|p| *p = zero);
            gls254::mul_many(&k, &flat(&elements), &mut out).unwrap();
            let products: Vec<_> = elements.iter().map(|&p| p * &k).collect();
            assert_eq!(out, flat(&products));
            let sum = products.iter().fold(zero, |sum, &p| sum + p);
            assert_eq!(gls254::sum_many(&out), Ok(sum));

            let public: Vec<_> = (0..count)
                .map(|i| Scalar::reduce(&rng.bytes(i % 40)))
                .collect();
            let secret: Vec<_> = public.iter().cloned().map(SecretScalar::from).collect();
            let sum = elements
                .iter()
                .zip(&public)
                .fold(zero, |sum, (&p, k)| sum + p * k);
            assert_eq!(gls254::msm(&secret, &elements), Ok(sum));
            assert_eq!(gls254::msm_vartime(&public, &elements), Ok(sum));
        }
    });
}

#[test]
fn the_first_bad_element_is_named_and_nothing_is_left() {
    let rng = &mut SeededRng::new(6);
    let (k, good) = (scalar(rng), element(rng).to_bytes());
    for (first, bad) in [
        (0, [0xff; 32]),
        (17, std::array::from_fn(|i| u8::from(i == 0))),
        (599, [0x80; 32]),
    ] {
        let mut elements = vec![good; 600];
        (elements[first], elements[599]) = (bad, bad);
        let mut out = vec![0; 32 * 600];
        let error = gls254::mul_many(&k, elements.as_flattened(), &mut out).unwrap_err();
        assert!(matches!(error, Error::InvalidElement { index, .. } if index == first));
        assert!(
            out.chunks(32)
                .all(|bytes| Element::from_bytes(bytes).is_err())
        );
        assert_eq!(gls254::sum_many(elements.as_flattened()), Err(error));
    }
}

#[test]
fn unusable_inputs_are_refused() {
    let k = SecretScalar::from(5);
    let malformed = |error| matches!(error, Error::Malformed { .. });
    let length = |error| matches!(error, Error::Length { .. });
    assert!(malformed(gls254::sum_many(&[0; 33]).unwrap_err()));
    assert!(malformed(
        gls254::mul_many(&k, &[0; 31], &mut [0; 31]).unwrap_err()
    ));
    assert!(malformed(Message::new("sha\0", b"").unwrap_err()));
    assert!(length(
        gls254::mul_many(&k, &[0; 32], &mut [0; 64]).unwrap_err()
    ));
    assert!(length(
        gls254::hash_many(&["a", "b"], &mut [0; 32]).unwrap_err()
    ));
    assert_eq!(gls254::msm(&[k], &[]), Err(Error::CountMismatch));
    assert_eq!(
        Scalar::from_bytes(&gls254::order()),
        Err(Error::ScalarOutOfRange)
    );
    assert_eq!(Scalar::from(0).invert(), Err(Error::DivisionByZero));
    let identity = Element::identity().unwrap();
    assert_eq!(
        PublicKey::from_element(&identity),
        Err(Error::PointAtInfinity)
    );
    assert_eq!(PublicKey::from_bytes(&[0; 32]), Err(Error::PointAtInfinity));
}

#[test]
fn batches_of_keys_match_single_operations() {
    on_each_backend(available_backends(), || {
        for count in [0, 1, 7, 17, 300] {
            let stream = SeededRng::new(6).bytes(48 * count);
            let reader = || {
                let mut rest = &stream[..];
                move |out: &mut [u8]| {
                    out.copy_from_slice(rest.split_off(..out.len()).unwrap());
                    Ok(())
                }
            };
            let (keys, mut rng) = (
                SecretKey::generate_many_with(count, &mut reader()),
                reader(),
            );
            let (keys, messages) = (keys.unwrap(), stream.chunks(48).map(Message::from));
            let items: Vec<_> = keys.iter().zip(messages).collect();
            let signatures = gls254::sign_many(&items);
            let peers = keys.iter().rev().map(SecretKey::public_key);
            let pairs: Vec<_> = keys.iter().zip(peers).collect();
            let secrets = gls254::derive_many(&pairs);
            let mut claims = Vec::new();
            for (i, &(key, message)) in items.iter().enumerate() {
                let alone = SecretKey::generate_with(&mut rng).unwrap();
                assert_eq!(
                    (key.to_bytes(), key.public_key()),
                    (alone.to_bytes(), alone.public_key())
                );
                assert_eq!(signatures[i], key.sign(message));
                assert_eq!(secrets[i], key.derive(pairs[i].1));
                let signature: &[u8] = match i % 7 {
                    1 => &signatures[i - 1],
                    3 => &signatures[i][1..],
                    5 => &[0xff; 48],
                    _ => &signatures[i],
                };
                claims.push((key.public_key(), message, signature));
            }
            let expected: Vec<_> = claims.iter().map(|c| c.0.verify(c.1, c.2)).collect();
            assert!((0..count).all(|i| expected[i].is_ok() == (i % 7 % 2 == 0)));
            assert_eq!(gls254::verify_many(&claims), expected);
        }
    });
}
