//! Encrypting and decrypting.

use bincurve::cms::{EncryptOptions, EnvelopedData, encrypt};
use bincurve::{Cipher, Error};

use super::*;
use crate::assert_says;

const CASES: [(&str, Cipher); 5] = [
    (DSTU, Cipher::Gost),
    (DSTU, Cipher::Kalyna),
    ("dstu4145-m431-pb", Cipher::Gost),
    (ECDSA, Cipher::Aes),
    ("B-163", Cipher::Aes),
];

fn parties<const N: usize>(curve: &str) -> [Party; N] {
    std::array::from_fn(|seed| Party::new(curve, Usage::KeyAgreement, seed as u64))
}

fn open(file: &[u8], own: &Party, certificates: &[Certificate]) -> Result<Vec<u8>> {
    let content = EnvelopedData::load(file)?.decrypt([&own.key], certificates, &LoadOptions::new());
    content.map(|content| content.to_vec())
}

#[test]
fn each_recipient_opens_it_and_nobody_else() {
    for (curve, cipher) in CASES {
        let [first, second, stranger] = parties(curve);
        let to = [first.certificate.clone(), second.certificate.clone()];
        for len in [0, 1, 31, 32, 33, 300] {
            let (content, options) = (vec![7; len], EncryptOptions::new().cipher(cipher));
            let sealed = encrypt(&content, &to, &options, &mut random(100 + len as u64)).unwrap();
            assert_eq!(open(&sealed, &first, &[]).unwrap(), content);
            assert_eq!(open(&sealed, &second, &[]).unwrap(), content);
            assert_eq!(open(&sealed, &stranger, &[]), Err(Error::NotARecipient));
        }
    }
}

#[test]
fn a_static_sender_is_needed_to_open_it() {
    for (curve, cipher) in CASES {
        let [sender, recipient] = parties(curve);
        let options = EncryptOptions::new().cipher(cipher);
        let options = options.sender(&sender.key, sender.certificates()).unwrap();
        let seal =
            |to: &Party, seed| encrypt(DOCUMENT, to.certificates(), &options, &mut random(seed));
        let sealed = seal(&recipient, 100).unwrap();
        assert_eq!(
            open(&sealed, &recipient, sender.certificates()).unwrap(),
            DOCUMENT
        );
        assert_eq!(open(&sealed, &recipient, &[]), Err(Error::SenderRequired));
        assert_ne!(sealed, seal(&recipient, 101).unwrap());
        assert_eq!(
            open(&seal(&sender, 100).unwrap(), &sender, &[]).unwrap(),
            DOCUMENT
        );
    }
}

#[test]
fn unfit_certificates_and_ciphers_are_refused() {
    let ([dstu, other], [ecdh]) = (parties(DSTU), parties(ECDSA));
    let signer = Party::new(DSTU, Usage::Sign, 9);
    let seal = |to: &[&Party], options: EncryptOptions| {
        let to: Vec<_> = to.iter().map(|party| party.certificate.clone()).collect();
        encrypt(DOCUMENT, &to, &options, &mut random(100))
    };
    let new = EncryptOptions::new;
    assert_says(seal(&[], new()), "none was given");
    assert_says(seal(&[&signer], new()), "key usage");
    assert_says(
        seal(&[&dstu], new().cipher(Cipher::Aes)),
        "AES is for the others",
    );
    assert_says(
        seal(&[&ecdh], new().cipher(Cipher::Kalyna)),
        "for DSTU 4145 keys",
    );
    assert_says(seal(&[&dstu, &ecdh], new()), "separate envelopes");
    assert_says(
        new().sender(&dstu.key, other.certificates()),
        "not that of the key",
    );
    assert_says(
        new().sender(&signer.key, signer.certificates()),
        "key usage",
    );
    let from_ecdh = new().sender(&ecdh.key, ecdh.certificates()).unwrap();
    assert_says(seal(&[&dstu], from_ecdh), "curves differ");
    let mut broken = |_: &mut [u8]| Err(Error::Random);
    assert_eq!(
        encrypt(b"", dstu.certificates(), &new(), &mut broken),
        Err(Error::Random)
    );

    assert_says(
        EnvelopedData::load(&signer.sign(DOCUMENT)),
        "found a signed message",
    );
    assert_says(
        SignedData::load(&seal(&[&dstu], new()).unwrap()),
        "enveloped",
    );
}

#[test]
fn damage_to_the_key_or_its_wrap_is_noticed() {
    for (curve, cipher) in CASES {
        let [own] = parties(curve);
        let options = EncryptOptions::new().cipher(cipher);
        let sealed = encrypt(DOCUMENT, own.certificates(), &options, &mut random(100)).unwrap();
        for len in (0..sealed.len()).step_by(5) {
            EnvelopedData::load(&sealed[..len]).unwrap_err();
        }
        // The cipher's parameters and the content, which come last, have no protection.
        let content_info = find(&sealed, &by_hand::pkcs(&[7, 1]));
        for place in (0..content_info).step_by(3) {
            let mut changed = sealed.clone();
            changed[place] ^= 4;
            let opened = open(&changed, &own, &[]).ok();
            assert!(
                opened.is_none_or(|content| content == DOCUMENT),
                "{curve}: byte {place}"
            );
        }
        let mut changed = sealed;
        changed[content_info - 8] ^= 1;
        assert_eq!(open(&changed, &own, &[]), Err(Error::NotARecipient));
    }
}
