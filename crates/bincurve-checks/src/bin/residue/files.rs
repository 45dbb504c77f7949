//! Saving and opening keys and stores, signing documents and opening envelopes.

use bincurve::document::{Decrypt, Encrypt, Sign, Signer, Source};
use bincurve::x509::{CertificateBuilder, Usage};
use bincurve::{
    Certificate, Cipher, Curve, KeyStore, LoadOptions, Result, SaveOptions, Scheme, SecretFormat,
    SigningKey, Time,
};
use bincurve_checks::Seeded;

use crate::{Check, Secrets};

const PASSWORD: &str = "Пароль до сховища";

fn secrets(keys: &[&SigningKey], password: &str) -> Result<Secrets> {
    let wide = password.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let keys = keys.iter().map(|key| ("key", key.to_bytes().to_vec()));
    let passwords = [("password", password.into()), ("password in UTF-16", wide)];
    Ok(keys.chain(passwords).collect())
}

pub fn check(check: &mut Check) -> Result<()> {
    for curve in [Curve::K283, "dstu4145-m257-pb".parse()?] {
        let key =
            SigningKey::generate_with(Scheme::for_curve(&curve), &curve, &mut Seeded::new(5))?;
        saved(check, &key)?;
        documents(check, &key)?;
    }
    real(check)
}

fn saved(check: &mut Check, key: &SigningKey) -> Result<()> {
    let (rng, name) = (&mut Seeded::new(6), key.curve());
    let expected = || secrets(&[key], PASSWORD);
    let locked = SaveOptions::new().password(PASSWORD.as_bytes()).rounds(3);
    let ciphers = [Cipher::Aes, Cipher::Gost, Cipher::Kalyna];
    let mut files = vec![
        key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())?
            .to_vec(),
    ];
    for options in ciphers.map(|cipher| locked.clone().cipher(cipher)) {
        let save = || {
            let store = KeyStore::from(key.clone()).to_pkcs12_with(&options, rng)?;
            Ok([
                store,
                key.to_pem_with(SecretFormat::Pkcs8, &options, rng)?
                    .to_vec(),
            ])
        };
        check.search(&format!("{name} save"), save, |saved: Result<_>| {
            files.extend(saved?);
            expected()
        })?;
    }
    let options = LoadOptions::new().password(PASSWORD.as_bytes());
    for (number, file) in files.iter().enumerate() {
        let load = || SigningKey::load(file, &options).map(drop);
        check.search(&format!("{name} load {number}"), load, |done| {
            done.and(expected())
        })?;
        let open = || KeyStore::load(file, &options).map(drop);
        check.search(&format!("{name} open {number}"), open, |done| {
            done.and(expected())
        })?;
        let inspect = || bincurve::inspect(file, &options).map(drop);
        check.search(&format!("{name} inspect {number}"), inspect, |done| {
            done.and(expected())
        })?;
    }
    Ok(())
}

fn documents(check: &mut Check, key: &SigningKey) -> Result<()> {
    const LETTER: &[u8] = b"a letter";
    let (rng, curve) = (&mut Seeded::new(7), key.curve());
    let now: Time = std::time::SystemTime::now().try_into()?;
    let certify = |usage| -> Result<[Certificate; 1]> {
        let draft = CertificateBuilder::new(&"CN=Test".parse()?, &key.verifying_key(), now..=now);
        Ok([draft.usage(usage).self_signed(key, &mut Seeded::new(8))?])
    };
    let signer = Signer::new(key.clone(), &certify(Usage::Sign)?);
    let sign = || {
        let documents = &mut [Source::bytes(LETTER)];
        let job = Sign::new(&signer).run(documents, None, &mut Vec::new(), now, None);
        job.expect("it signs");
    };
    let key_alone = |()| Ok(vec![("key", key.to_bytes().to_vec())]);
    check.search(&format!("{curve} sign a document"), sign, key_alone)?;

    // With a sender's own key the two agree on a secret that is known here.
    let (recipient, store) = (certify(Usage::KeyAgreement)?, KeyStore::from(key.clone()));
    let own = bincurve::SecretKey::from_bytes(curve, &key.to_bytes())?;
    let agreed = own.derive_cofactor(own.public_key())?.as_bytes().to_vec();
    let plain = own.derive(own.public_key())?.as_bytes().to_vec();
    let expected = |()| {
        let shared = [&agreed, &plain].map(|secret| ("shared secret", secret.clone()));
        Ok([key_alone(())?, shared.into()].concat())
    };
    let is_ukrainian = Scheme::for_curve(curve) != Scheme::Ecdsa;
    let ciphers = [Cipher::Aes, Cipher::Gost, Cipher::Kalyna];
    for cipher in ciphers
        .into_iter()
        .filter(|&each| (each != Cipher::Aes) == is_ukrainian)
    {
        let (mut job, mut envelope) = (Encrypt::new(&recipient), Vec::new());
        job.cipher = Some(cipher);
        if is_ukrainian {
            (job.sender, job.certificates) = (Some(&store), &recipient);
        }
        let encrypt = || {
            let done = job.run(Source::bytes(LETTER), &mut envelope, now, rng);
            done.expect("it encrypts");
        };
        check.search(&format!("{curve} encrypt {cipher:?}"), encrypt, expected)?;
        let mut job = Decrypt::new(&store);
        job.certificates = &recipient;
        let decrypt = || {
            let done = job.run(Source::bytes(&envelope), &mut Vec::new());
            done.expect("it decrypts");
        };
        check.search(&format!("{curve} decrypt {cipher:?}"), decrypt, expected)?;
    }
    Ok(())
}

/// The formats that are only read.
fn real(check: &mut Check) -> Result<()> {
    for (name, password) in [("two-passwords.jks", "123456"), ("iit-Key-6.dat", "tect4")] {
        let Some(file) = bincurve_testkit::read_bytes(&format!("ukraine/containers/{name}")) else {
            break;
        };
        let options = LoadOptions::new()
            .password(password.as_bytes())
            .key_password(b"qwerty");
        let open = || KeyStore::load(&file, &options);
        check.search(
            name,
            || open().map(drop),
            |done| {
                let store = done.and(open())?;
                secrets(
                    &Vec::from_iter(store.keys().iter().map(|key| key.key())),
                    password,
                )
            },
        )?;
    }
    Ok(())
}
