//! A prepared key gives what the key itself gives.

use std::collections::HashSet;

use bincurve::{
    Curve, Error, Hash, Scheme, SecretKey, SignOptions, SigningKey, available_backends, dstu,
};
use bincurve_testkit::on_each_backend;

#[test]
fn verifies_and_agrees_on_every_curve() {
    on_each_backend(available_backends(), || {
        let slow = bincurve::backend() == Ok("portable");
        for curve in Curve::all().filter(|curve| !slow || curve.degree() < 240) {
            let [ours, theirs] = [(); 2].map(|()| SecretKey::generate(&curve).unwrap());
            let (key, prepared) = (theirs.public_key(), theirs.public_key().prepare());
            assert_eq!(ours.derive(&prepared), theirs.derive(ours.public_key()));
            assert_eq!(ours.derive_cofactor(&prepared), ours.derive_cofactor(key));

            let hash = Hash::Sha256;
            let [good, foreign] = [&theirs, &ours].map(|key| key.sign(hash, b"a").unwrap());
            assert_eq!(prepared.verify(hash, b"a", &good), Ok(()), "{curve}");
            for (message, signature) in [(b"b", &good), (b"a", &foreign)] {
                let verdict = prepared.verify(hash, message, signature);
                assert_eq!(verdict, Err(Error::InvalidSignature), "{curve}");
            }
        }
    });
}

#[test]
fn verifies_dstu_signatures_with_any_base_point() {
    let named: Curve = "dstu4145-m257-pb".parse().unwrap();
    let base = dstu::SecretKey::generate(&named).unwrap();
    let (x, y) = (base.public_key().x(), base.public_key().y());
    for curve in [dstu::with_base_point(&named, &x, &y).unwrap(), named] {
        let (key, options) = (
            SigningKey::generate(Scheme::Dstu4145, &curve).unwrap(),
            SignOptions::new(),
        );
        let prepared = key.verifying_key().prepare();
        assert!(prepared.is_prepared() && prepared.as_ecdsa().is_err());
        // Enough of them that the product has each value of its dropped bits.
        for i in 0..40 {
            let signature = key.sign(&[i], &options).unwrap();
            assert_eq!(prepared.verify(&[i], &signature, &options), Ok(()));
            let verdict = prepared.verify(&[i, 0], &signature, &options);
            assert_eq!(verdict, Err(Error::InvalidSignature));
        }
    }
}

#[test]
fn is_the_same_key() {
    let secret = SecretKey::generate(&Curve::K233).unwrap();
    let (key, prepared) = (secret.public_key(), secret.public_key().prepare());
    assert!(prepared.is_prepared() && prepared.clone().is_prepared() && !key.is_prepared());
    assert_eq!(HashSet::from([key, &prepared]).len(), 1);
    let stranger = SecretKey::generate(&Curve::B233).unwrap();
    assert!(stranger.derive(&prepared).is_err());
}
