//! PKCS#12, JKS and Key-6.dat. The keys of a store that loads must be written, and load again.
//!
//! The seeds have no MAC, or changes to them would never get past it.

#![no_main]

use bincurve::{KeyStore, LoadOptions, Purpose, SaveOptions, inspect};
use bincurve_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let options = LoadOptions::new().password(b"password");
    if let Some(inspection) = accepted(inspect(file, &options)) {
        for (name, value) in inspection.fields() {
            let text = value.to_string();
            assert!(!text.contains(char::is_control), "{name}: {text:?}");
        }
    }
    let Some(store) = accepted(KeyStore::load(file, &options)) else {
        return;
    };
    accepted(store.select(None, &[], Purpose::Sign));
    let written = store.to_pkcs12(&SaveOptions::new().password(b"password").rounds(1));
    // A key of another algorithm may have no form in PKCS#12.
    if let Err(bincurve::Error::Unsupported { .. }) = written {
        return;
    }
    let again = KeyStore::load(&written.unwrap(), &options).unwrap();
    let scalars =
        |store: &KeyStore| Vec::from_iter(store.keys().iter().map(|key| key.key().to_bytes()));
    assert_eq!(scalars(&again), scalars(&store));
    assert_eq!(again.certificates(), store.certificates());
});
