//! Signature files, and the mistakes behind signatures that fail.

use bincurve::{Curve, Explainer, Hash, Result, SaveOptions, Signature, SignatureFile};
use bincurve_testkit::to_hex;

use crate::{assert_says, key};

const HASH: Hash = Hash::Sha256;

fn read(curve: &Curve, file: &[u8]) -> Result<SignatureFile> {
    SignatureFile::read(file, &key(curve, 1).public_key().clone().into(), None)
}

fn detect(curve: &Curve, file: &[u8]) -> Result<Signature> {
    read(curve, file).map(|file| file.readings()[0].clone())
}

/// The explanation, which must not depend on how the input is cut up.
fn explain(input: &[u8], prehashed: bool, signature: &Signature) -> Option<String> {
    let own = key(&Curve::K163, 1);
    let [first, others @ ..] = [1, 2, 3, 1000].map(|size| {
        let mut explainer = Explainer::new(HASH, prehashed);
        input.chunks(size).for_each(|piece| explainer.update(piece));
        explainer.explain(&read(own.curve(), &signature.to_der()).unwrap())
    });
    assert!(others.iter().all(|other| *other == first));
    first.map(|explanation| explanation.to_string())
}

#[test]
fn the_usual_mistakes_are_named() {
    let (own, message) = (key(&Curve::K163, 1), &b"one\rtwo\n\nthree\n"[..]);
    let sign = |message: &[u8]| own.sign(HASH, message).unwrap();
    let (good, digest) = (sign(message), HASH.digest(message).unwrap());
    let raw = good.to_raw(own.curve()).unwrap();
    let reversed: Vec<u8> = raw.iter().rev().copied().collect();
    let swap = |raw: &[u8]| Signature::from_integers(&raw[21..], &raw[..21]).unwrap();
    let crlf = &b"one\rtwo\r\n\r\nthree\r\n"[..];
    let sum = format!("{digest:x}  file\n");
    for (input, signature, words) in [
        (message, own.sign(Hash::Sha1, message).unwrap(), "hash sha1"),
        (&digest, good.clone(), "input is the digest,"),
        (sum.as_bytes(), good.clone(), "digest in hex"),
        (message, sign(&digest), "hashed twice"),
        (message, swap(&raw), "swapped"),
        (message, swap(&reversed), "little-endian"),
        (
            message,
            Signature::from_raw(own.curve(), &reversed).unwrap(),
            "whole signature",
        ),
        (crlf, good.clone(), "with LF"),
        (message, sign(crlf), "with CRLF"),
        (b"text\r\n", sign(b"text"), "without"),
        (b"text", sign(b"text\n"), "after the message"),
        (crlf, swap(&raw), "CRLF, and with r and s"),
    ] {
        let found = explain(input, false, &signature).expect(words);
        assert!(found.contains(words), "{words:?} is not in: {found}");
    }
    assert!(
        explain(message, true, &good)
            .unwrap()
            .contains("not its digest")
    );
    assert_eq!(explain(message, false, &good), None);
    assert_eq!(explain(b"something else", false, &good), None);
}

#[test]
fn signature_files_are_detected() {
    let own = key(&Curve::K233, 1);
    let (curve, signature) = (own.curve(), own.sign(HASH, b"m").unwrap());
    let (der, raw) = (signature.to_der(), signature.to_raw(curve).unwrap());
    for bytes in [&der, &raw] {
        let hex = format!("0x{}\r\n", to_hex(bytes).to_uppercase());
        for file in [
            bytes.to_vec(),
            [bytes, &b"\n"[..]].concat(),
            hex.into_bytes(),
        ] {
            assert_eq!(detect(curve, &file), Ok(signature.clone()));
        }
    }
    let small = Signature::from_integers(&[1], &[2]).unwrap();
    assert_eq!(detect(curve, b"MAYCAQECAQI=\n"), Ok(small));
    assert_says(detect(curve, &der[..40]), "cut short");
    assert_says(detect(curve, &[&der[..], &[0]].concat()), "extra data");
    assert_says(detect(curve, &[1; 60]), "58 bytes, not 60");
    assert_says(detect(curve, b"\n"), "empty");
    let public = own.public_key().to_pem(&SaveOptions::new()).unwrap();
    assert_says(detect(curve, public.as_bytes()), "found a public key");
}
