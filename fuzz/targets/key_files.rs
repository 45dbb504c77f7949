//! Keys, curve parameters and certificates, in every armour. A key that loads must save, and
//! load again as itself.
//!
//! The input is a byte of options, a byte that picks a curve, and the file.

#![no_main]

use bincurve::{
    Certificate, KeyFile, LoadOptions, PointForm, SaveOptions, SecretFormat, dstu, inspect,
};
use bincurve_fuzz::{accepted, curve};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [flags, index, file @ ..] = input else {
        return;
    };
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let mut options = LoadOptions::new().allow_custom_curve(flag(0));
    if flag(1) {
        options = options.password(b"password");
    }
    if flag(2) {
        options = options.curve(curve(*index).clone());
        accepted(dstu::PublicKey::load_with(file, &options));
    }
    if let Some(inspection) = accepted(inspect(file, &options)) {
        for (name, value) in inspection.fields() {
            let text = value.to_string();
            assert!(!text.contains(char::is_control), "{name}: {text:?}");
        }
    }
    if let Some(certificate) = accepted(Certificate::load(file)) {
        check_certificate(&certificate, &options);
    }
    if let Some(file) = accepted(KeyFile::read(file, &options)) {
        let form = [PointForm::Uncompressed, PointForm::Compressed][usize::from(flag(3))];
        let order = [dstu::ByteOrder::Little, dstu::ByteOrder::Big][usize::from(flag(4))];
        let options = SaveOptions::new().point_form(form).byte_order(order);
        check_round_trip(&file, &options.explicit_parameters(flag(5)));
    }
});

fn check_certificate(certificate: &Certificate, options: &LoadOptions) {
    let again = Certificate::from_der(certificate.as_der()).unwrap();
    assert_eq!(again.subject(), certificate.subject());
    if let Some(key) = accepted(certificate.verifying_key(options)) {
        accepted(certificate.verify_signature(&key));
    }
}

fn save(file: &KeyFile, options: &SaveOptions) -> Vec<u8> {
    match file.clone().into_signing_key() {
        Ok(key) => key.to_pem(SecretFormat::Pkcs8, options).unwrap().to_vec(),
        Err(_) => file.verifying_key().to_der(options).unwrap(),
    }
}

fn check_round_trip(file: &KeyFile, options: &SaveOptions) {
    let saved = save(file, options);
    let again = KeyFile::read(&saved, &LoadOptions::new().allow_custom_curve(true)).unwrap();
    let (key, key_again) = (file.verifying_key(), again.verifying_key());
    assert_eq!(key_again.curve(), key.curve());
    // Explicit parameters lose the name of a curve that has two.
    if key_again.curve().name() == key.curve().name() {
        assert_eq!(save(&again, options), saved);
    }
}
