//! Writing and opening key stores. The password is marked, and so is all that it decrypts.

use bincurve::{
    Cipher, Error, KeyStore, LoadOptions, Result, SaveOptions, Scheme, SecretFormat, SigningKey,
};
use bincurve_checks::Seeded;

use crate::memcheck::{Marked, marked, open, open_part};

pub fn check(portable: bool, rng: &mut Marked) -> Result<()> {
    written(rng)?;
    real(portable)
}

pub fn written(rng: &mut Marked) -> Result<()> {
    let key = SigningKey::generate_with(Scheme::Dstu4145, &"dstu4145-m257-pb".parse()?, rng)?;
    let (password, wrong) = (marked("Пароль-1".as_bytes()), marked("Пароль-2".as_bytes()));
    for &cipher in Cipher::ALL {
        let options = SaveOptions::new()
            .password(&password)
            .cipher(cipher)
            .rounds(3);
        // Salts and IVs are public.
        let rng = &mut Seeded::new(17);
        let store = KeyStore::from(key.clone()).to_pkcs12_with(&options, rng)?;
        for file in [
            store,
            key.to_der_with(SecretFormat::Pkcs8, &options, rng)?
                .to_vec(),
        ] {
            let file = open_part(&file, 32);
            let load = |password| SigningKey::load(&file, &LoadOptions::new().password(password));
            assert_eq!(open(&load(&password)?.to_bytes()), open(&key.to_bytes()));
            assert_eq!(load(&wrong).err(), Some(Error::WrongPassword));
        }
    }
    Ok(())
}

/// The formats that are only read, each with a second key in the attributes of its first.
fn real(portable: bool) -> Result<()> {
    let files = [
        ("two-passwords.jks", "123456"),
        ("iit-Key-6.dat", "tect4"),
        ("iit-Key-6.pfx", "testplat2021"),
    ];
    // The last takes five times as long as the others, and runs what `written` runs.
    for (name, password) in &files[..if portable { 2 } else { 3 }] {
        let Some(file) = bincurve_testkit::read_bytes(&format!("ukraine/containers/{name}")) else {
            break;
        };
        let (password, own) = (marked(password.as_bytes()), marked(b"qwerty"));
        let mut options = LoadOptions::new().password(&password);
        if name.ends_with("jks") {
            options = options.key_password(&own);
        }
        let store = KeyStore::load(&file, &options)?;
        let lens: Vec<_> = store
            .keys()
            .iter()
            .map(|key| open(&key.key().to_bytes()).len())
            .collect();
        assert_eq!(lens, [32, 54]);
    }
    Ok(())
}
