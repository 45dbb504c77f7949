//! Saving and loading private keys. The whole of each file is marked, and so is the password.

use bincurve::dstu::{self, ByteOrder};
use bincurve::{
    Curve, Error, LoadOptions, Result, SaveOptions, SecretFormat, SecretKey, SecretScalar, hex,
    inspect,
};
use bincurve_checks::{PASSWORD, encryptions, openssl};

use crate::memcheck::{Marked, marked, open, open_part};
use crate::operations::key;

/// The bytes of a file that was saved from `key`.
#[track_caller]
fn saved(key: &SecretKey, file: &[u8]) -> Vec<u8> {
    open_part(file, key.curve().order_len() - 1)
}

#[track_caller]
fn check_loads(key: &SecretKey, file: &[u8], options: &LoadOptions) -> Result<()> {
    let loaded = SecretKey::load_with(&marked(file), options)?;
    assert_eq!(open(&loaded.to_bytes()), open(&key.to_bytes()));
    Ok(())
}

pub fn plain(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let key = key(curve, rng)?;
    let (named, raw) = (SaveOptions::new(), LoadOptions::new().curve(curve.clone()));
    let explicit = SaveOptions::new().explicit_parameters(true);
    for file in [
        key.to_pem(SecretFormat::Pkcs8, &named)?,
        key.to_der(SecretFormat::Pkcs8, &explicit)?,
        key.to_pem(SecretFormat::Sec1, &explicit)?,
        hex::encode(&key.to_der(SecretFormat::Sec1, &named)?),
    ] {
        check_loads(&key, &saved(&key, &file), &LoadOptions::new())?;
    }
    check_loads(&key, &open(&key.to_bytes()), &raw)?;
    check_loads(&key, &saved(&key, &hex::encode(&key.to_bytes())), &raw)
}

/// The layouts in which people save text, and the other calls that read it.
pub fn text(rng: &mut Marked) -> Result<()> {
    let (curve, key) = (Curve::K163, key(&Curve::K163, rng)?);
    let pem = saved(&key, &key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())?);
    let pem = String::from_utf8(pem).unwrap();
    let bytes = open(&key.to_bytes());
    let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    let options = LoadOptions::new().curve(curve.clone());
    for text in [
        format!("\u{feff}A key:\r\n{}", pem.replace('\n', "\r\n")),
        pem.replace('\n', "\\n"),
        pem.lines().filter(|line| !line.starts_with('-')).collect(),
        pairs.join(":"),
        format!("0x{}\n", pairs.concat()),
    ] {
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        check_loads(&key, text.as_bytes(), &options)?;
        check_loads(&key, &utf16, &options)?;
        assert_eq!(inspect(&marked(text.as_bytes()), &options)?.problem(), None);
    }
    assert_eq!(inspect(&marked(&bytes), &options)?.problem(), None);
    assert_eq!(
        open(&hex::decode(&marked(pairs.concat().as_bytes()))?),
        bytes
    );
    assert_eq!(open(&hex::decode_or_binary(&marked(&bytes))?), bytes);
    for text in [format!("-0x{}", pairs.concat()), "1234567890".repeat(6)] {
        let expected = bincurve::Scalar::parse(&curve, &text)?.to_bytes();

        let text = marked(text.as_bytes());
        assert_eq!(
            open(&SecretScalar::parse(&curve, &text)?.to_bytes()),
            *expected
        );
    }
    Ok(())
}

pub fn dstu(rng: &mut Marked) -> Result<()> {
    let key = dstu::SecretKey::generate_with(&"dstu4145-m257-pb".parse()?, rng)?;
    let expected = open(&key.to_bytes());
    for order in [ByteOrder::Little, ByteOrder::Big] {
        let options = SaveOptions::new().byte_order(order);
        for file in [key.to_der(&options)?, key.to_pem(&options)?] {
            let file = marked(&open_part(&file, expected.len() - 1));
            assert_eq!(open(&dstu::SecretKey::load(&file)?.to_bytes()), expected);
            assert_eq!(inspect(&file, &LoadOptions::new())?.problem(), None);
        }
    }
    Ok(())
}

pub fn encrypted(rng: &mut Marked) -> Result<()> {
    let key = key(&Curve::K163, rng)?;
    let (password, wrong) = (marked(PASSWORD.as_bytes()), marked(b"wrong"));
    let options = SaveOptions::new().password(&password);
    // The library's own PKCS#8 takes 600,000 rounds, so it is only written. OpenSSL's is read.
    saved(&key, &key.to_der(SecretFormat::Pkcs8, &options)?);
    let file = saved(&key, &key.to_pem(SecretFormat::Sec1, &options)?);
    check_loads(&key, &file, &LoadOptions::new().password(&password))?;

    let pem = saved(&key, &key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())?);
    // Triple DES looks up tables, and scrypt is designed to index memory by the password.
    for arguments in encryptions().filter(|arguments| !arguments.to_lowercase().contains("des")) {
        let file = openssl(&arguments, &pem);
        if arguments.contains("scrypt") {
            check_loads(
                &key,
                &file,
                &LoadOptions::new().password(PASSWORD.as_bytes()),
            )?;
            continue;
        }
        check_loads(&key, &file, &LoadOptions::new().password(&password))?;
        let refused = SecretKey::load_with(&marked(&file), &LoadOptions::new().password(&wrong));
        assert_eq!(refused.err(), Some(Error::WrongPassword));
    }
    Ok(())
}
