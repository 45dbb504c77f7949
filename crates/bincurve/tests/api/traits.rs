//! The traits of other crates.

#![cfg(all(feature = "signature-3", feature = "pkcs8-0_11"))]

use bincurve::{Curve, Hash, PublicKey, SecretKey, Signature};
use pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use signature::hazmat::{PrehashSigner, PrehashVerifier};
use signature::{Keypair, SignatureEncoding, Signer, Verifier};

#[test]
fn the_traits_agree_with_the_methods() {
    let key = crate::key(&Curve::K283, 1);
    let public = key.verifying_key();
    let signature: Signature = Signer::sign(&key, b"m");
    assert_eq!(key.sign(Hash::Sha256, b"m").unwrap(), signature);
    Verifier::verify(&public, b"m", &signature).unwrap();
    Verifier::verify(&public, b"n", &signature).unwrap_err();
    assert_eq!(
        Signature::try_from(&*signature.to_bytes()).unwrap(),
        signature
    );

    let digest = Hash::Sha384.digest(b"m").unwrap();
    let signature = key.sign_prehash(&digest).unwrap();
    assert_eq!(key.sign(Hash::Sha384, b"m").unwrap(), signature);
    public.verify_prehash(&digest, &signature).unwrap();
    // AES-MMO has digests of this length, and must not stand in.
    key.sign_prehash(&[1; 16]).unwrap_err();
    assert_eq!(Signature::try_from(&[0][..]), Signature::from_der(&[0]));

    let again = SecretKey::from_pkcs8_der(key.to_pkcs8_der().unwrap().as_bytes());
    assert_eq!(again.unwrap().to_bytes(), key.to_bytes());
    let der = public.to_public_key_der().unwrap();
    assert_eq!(
        PublicKey::from_public_key_der(der.as_bytes()).unwrap(),
        public
    );
}
