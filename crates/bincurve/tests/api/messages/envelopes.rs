//! Encrypting and decrypting.

use bincurve::cms::{EncryptOptions, EnvelopedData, encrypt};
use bincurve::document::{Decrypt, Encrypt, Source};
use bincurve::{Cipher, Error};

use super::*;
use crate::assert_says;

const CASES: [(&str, Cipher); 6] = [
    (DSTU, Cipher::Gost),
    (DSTU, Cipher::Kalyna),
    ("dstu4145-m431-pb", Cipher::Gost),
    (ECDSA, Cipher::Aes),
    (ECDSA, Cipher::AesCbc),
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
        // The cipher's parameters and the content come last, and only GCM protects them.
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

#[test]
fn under_gcm_no_change_gives_other_content() {
    let [own] = parties(ECDSA);
    let sealed = encrypt(
        DOCUMENT,
        own.certificates(),
        &EncryptOptions::new(),
        &mut random(100),
    );
    let sealed = sealed.unwrap();
    let content = sealed.len() - 18 - DOCUMENT.len();
    for place in find(&sealed, &by_hand::pkcs(&[7, 1]))..sealed.len() {
        let mut changed = sealed.clone();
        changed[place] ^= 1;
        let opened = open(&changed, &own, &[]);
        if (content..content + DOCUMENT.len()).contains(&place) || place >= sealed.len() - 16 {
            assert_eq!(opened, Err(Error::Altered));
        }
        assert!(
            opened.ok().is_none_or(|content| content == DOCUMENT),
            "byte {place}"
        );
    }
}

#[test]
fn the_job_writes_what_the_whole_message_would_be_however_the_content_is_cut() {
    /// Gives no more than so many bytes at once.
    struct Cut<'a>(&'a [u8], usize);

    impl std::io::Read for Cut<'_> {
        fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
            let most = into.len().min(self.1);
            self.0.read(&mut into[..most])
        }
    }

    for (curve, cipher) in [CASES[0], CASES[1], CASES[3], CASES[4]] {
        let [own] = parties(curve);
        let (store, options) = (own.key.clone().into(), EncryptOptions::new().cipher(cipher));
        let mut job = Encrypt::new(own.certificates());
        job.cipher = Some(cipher);
        for len in [65_535, 65_536, 65_537] {
            let content = SeededRng::new(1).bytes(len);
            let whole = encrypt(&content, own.certificates(), &options, &mut random(9)).unwrap();
            let (mut sealed, mut opened) = (Vec::new(), Vec::new());
            let mut document = Cut(&content, 1001);
            (job.run(
                Source::stream(&mut document),
                &mut sealed,
                now(),
                &mut random(9),
            ))
            .unwrap();
            assert!(sealed == whole, "{cipher} {len}");
            let mut message = Cut(&sealed, 777);
            let done = Decrypt::new(&store).run(Source::stream(&mut message), &mut opened);
            assert_eq!(done.unwrap().authenticated, cipher == Cipher::Aes);
            assert!(opened == content, "{cipher} {len}");
        }
    }
}

#[test]
fn warnings_are_findings() {
    let [own] = parties("B-163");
    let codes = |now: &str| -> Vec<_> {
        let warnings = Encrypt::new(own.certificates()).check(now.parse().unwrap());
        (warnings.unwrap().iter().map(|each| each.code().name())).collect()
    };
    assert_eq!(codes("2024-01-01"), ["not-yet-valid", "weak"]);
    assert_eq!(codes("2025-06-01"), ["weak"]);
    assert_eq!(codes("2027-01-01"), ["expired", "weak"]);
}
