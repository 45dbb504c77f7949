//! Making signed messages.

use bincurve::{Error, Hash};

use super::*;
use crate::assert_says;
use crate::checked::Checked;

#[test]
fn each_hash_signs_attached_and_detached() {
    use Hash::*;
    let hashes = [
        (DSTU, [Gost34311, Kupyna256, Kupyna512]),
        (ECDSA, [Sha256, Sha384, Sha512]),
    ];
    for (curve, hash) in hashes
        .into_iter()
        .flat_map(|(curve, all)| all.map(|hash| (curve, hash)))
    {
        let party = Party::new(curve, Usage::Sign, 1);
        let mut signing = party.signing(&SigningOptions::new().hash(hash));
        DOCUMENT.chunks(3).for_each(|piece| signing.update(piece));
        let draft = signing.finish().unwrap();

        assert_eq!(content(&draft.to_attached(DOCUMENT).unwrap()), DOCUMENT);
        assert_says(draft.to_attached(b"short"), "document that was signed");
        let signer = &signers(&draft.to_detached(), Some(DOCUMENT)).unwrap()[0];
        signer.result().unwrap();
        assert_eq!(
            (signer.hash(), signer.signing_time()),
            (Some(hash), Some(now()))
        );
        assert_eq!(signer.certificate(), Some(&party.certificate));
        assert_eq!(
            verify(&draft.to_detached(), Some(b"other")),
            Err(Error::InvalidSignature)
        );
    }
}

#[test]
fn lengths_are_right_at_each_boundary() {
    let party = Party::new(ECDSA, Usage::Sign, 1);
    for len in [0, 1, 112, 113, 125, 126, 127, 128, 255, 256, 65_535, 65_536] {
        assert_eq!(content(&party.sign(&vec![7; len])), vec![7; len]);
    }
}

#[test]
fn the_certificate_must_be_the_keys_and_fit_to_sign() {
    let [signer, other] = [1, 2].map(|seed| Party::new(DSTU, Usage::Sign, seed));
    let agreeing = Party::new(DSTU, Usage::KeyAgreement, 1);
    let start = |certificates: &[Certificate], time: &str| {
        Signing::new(
            &signer.key,
            certificates,
            time.parse().unwrap(),
            &SigningOptions::new(),
        )
    };
    assert_says(start(&[], "2025-06-01"), "none was given");
    assert_says(
        start(other.certificates(), "2025-06-01"),
        "not that of the key",
    );
    assert_says(start(agreeing.certificates(), "2025-06-01"), "key usage");

    let all = [&other, &agreeing, &signer].map(|party| party.certificate.clone());
    assert_eq!(
        start(&all, "2025-06-01").unwrap().certificate(),
        &signer.certificate
    );
    assert_says(start(&all, "2026-06-01"), "out of its dates");
    assert_says(start(&all, "2024-06-01"), "out of its dates");
}

#[test]
fn issuers_below_the_root_are_embedded() {
    let root = Party::with(ECDSA, "CN=Root", 1, |builder| builder.ca(None));
    let issued = |issuer: &Party, seed, is_ca: bool| {
        let Party { key, certificate } = Party::new(ECDSA, Usage::Sign, seed);
        let (name, dates) = (certificate.subject(), certificate.validity().unwrap());
        let builder = CertificateBuilder::new(name, &key.verifying_key(), dates);
        let builder = if is_ca { builder.ca(None) } else { builder };
        let certificate = builder.issue(&issuer.certificate, &issuer.key, &mut random(seed));
        Party {
            key,
            certificate: certificate.unwrap(),
        }
    };
    let ca = issued(&root, 2, true);
    let (user, stranger) = (issued(&ca, 3, false), issued(&ca, 4, false));
    let known = [&root, &stranger, &ca, &user].map(|party| party.certificate.clone());
    let embedded = |options: SigningOptions| {
        let draft = Signing::new(&user.key, &known, now(), &options)
            .unwrap()
            .finish()
            .unwrap();
        SignedData::from_der(&draft.to_detached())
            .unwrap()
            .certificates()
            .to_vec()
    };
    assert_eq!(
        embedded(SigningOptions::new()),
        [user.certificate.clone(), ca.certificate]
    );
    assert_eq!(
        embedded(SigningOptions::new().embed_certificates(false)),
        []
    );
}

#[test]
fn a_second_signer_joins_only_for_the_same_document() {
    let (first, second) = (
        Party::new(DSTU, Usage::Sign, 1),
        Party::new(ECDSA, Usage::Sign, 2),
    );
    let add = |message: &[u8], document: &[u8]| {
        let signing = second.signing(&SigningOptions::new());
        let mut signing = signing.add_to(SignedData::load(message)?)?;
        signing.update(document);
        signing.finish()
    };
    let one = first.sign(DOCUMENT);
    let draft = add(&one, DOCUMENT).unwrap();
    let both = signers(&draft.to_attached(DOCUMENT).unwrap(), None).unwrap();
    let found: Vec<_> = both
        .iter()
        .map(|each| (each.result(), each.certificate()))
        .collect();
    assert_eq!(
        found,
        [&first, &second].map(|party| (Ok(()), Some(&party.certificate)))
    );

    let mut forged = one.clone();
    *forged.last_mut().unwrap() ^= 1;
    let mut without_certificate = first.signing(&SigningOptions::new().embed_certificates(false));
    without_certificate.update(DOCUMENT);
    let without_certificate = without_certificate.finish().unwrap().to_detached();
    add(&without_certificate, DOCUMENT).unwrap();
    for (message, document) in [
        (&one, &b"other"[..]),
        (&draft.to_detached(), b"other"),
        (&without_certificate, b"other"),
        (&forged, DOCUMENT),
    ] {
        assert_eq!(add(message, document).unwrap_err(), Error::InvalidSignature);
    }
}

#[test]
fn other_content_types_and_unsigned_attributes() {
    let party = Party::new(ECDSA, Usage::Sign, 1);
    let mut draft = party
        .signing(&SigningOptions::new().content_type("1.2.3"))
        .finish()
        .unwrap();
    draft.add_unsigned_attribute("1.2.4", &[5, 0]).unwrap();
    assert_says(
        draft.add_unsigned_attribute("1.2.4", &[5, 0, 5, 0]),
        "extra data",
    );
    let message = draft.to_attached(&[]).unwrap();
    assert!(
        find(&message, &[2, 1, 3, SET]) < 30,
        "other content needs version 3"
    );
    let signer = &signers(&message, None).unwrap()[0];
    signer.result().unwrap();
    assert!(
        signer
            .not_checked()
            .concat()
            .contains("unsigned attribute \"1.2.4\"")
    );
}
