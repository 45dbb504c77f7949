//! Bundles, requests, revocation lists, names and times. What is read must be found again, and be
//! safe to show.

#![no_main]

use bincurve::x509::{Crl, Name, Request};
use bincurve::{Certificate, LoadOptions, Time};
use bincurve_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let check_name = |name: &Name| {
        assert!(!name.to_string().contains(char::is_control));
        assert_eq!(&Name::from_der(name.as_der()).unwrap(), name);
    };
    let bundle = accepted(Certificate::load_all(file)).unwrap_or_default();
    accepted(Certificate::leaf(&bundle));
    for certificate in &bundle {
        check_name(certificate.subject());
        assert!(!certificate.usages().concat().contains(char::is_control));
    }
    for crl in accepted(Crl::load_all(file)).unwrap_or_default() {
        assert_eq!(crl.entries().count(), crl.len());
        assert!(
            crl.entries()
                .all(|entry| crl.find(&entry.serial_number).is_some())
        );
    }
    if let Some(request) = accepted(Request::load(file)) {
        accepted(request.verify_signature(&LoadOptions::new()));
    }
    let text = String::from_utf8_lossy(file);
    accepted(text.parse()).iter().for_each(check_name);
    if let Some(time) = accepted(text.parse::<Time>()) {
        assert_eq!(time.to_string().parse(), Ok(time));
    }
});
