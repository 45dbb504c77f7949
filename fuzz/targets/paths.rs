//! Constraints, policies, the scope of lists and keys of any kind, in a path whose signatures hold.
//! Whatever they say, a certificate that its CA has revoked must not pass.
//!
//! The input is a run of DER elements of under 128 bytes each. The byte before each picks the
//! extension whose value it is, and whether that is the CA's or the user's. After a byte of 255 comes
//! a certificate, which is checked under its own key.

#![no_main]

use std::sync::LazyLock;

use bincurve::pki::Trust;
use bincurve::x509::{CertificateBuilder, CrlBuilder};
use bincurve::{Certificate, Curve, OsRandom, Scheme, SigningKey, Time};

/// The last arcs of subjectAltName, issuingDistributionPoint, nameConstraints, the CRL points, and
/// the four about policies.
const ARCS: [u8; 8] = [17, 28, 30, 31, 32, 33, 36, 54];

static KEY: LazyLock<SigningKey> =
    LazyLock::new(|| SigningKey::generate(Scheme::Ecdsa, &Curve::K283).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let now: Time = "2024-06-01".parse().unwrap();
    let mut trust = Trust::new().allow_weak(true);
    if let [255, der @ ..] = input {
        if let Ok(certificate) = Certificate::from_der(der) {
            let report = trust.verify_certificate(&certificate, &[], now, None);
            assert!(!report.is_valid());
            let mut twin = der.to_vec();
            twin[der.len() - 1] ^= 1;
            trust.add_anchor(Certificate::from_der(&twin).unwrap_or(certificate.clone()));
            drop(trust.verify_certificate(&certificate, &[], now, None));
        }
        return;
    }

    let named = |name: &str| {
        CertificateBuilder::new(
            &name.parse().unwrap(),
            &KEY.verifying_key(),
            Time::MIN..=Time::MAX,
        )
    };
    let (mut ca, mut user) = (named("CN=ca").ca(None), named("CN=user"));
    let (mut list, mut rest) = (CrlBuilder::new(now, None), input);
    while let [which, _, len, ..] = *rest
        && let Some((value, after)) = rest[1..].split_at_checked(2 + usize::from(len))
    {
        let arc = ARCS[usize::from(which % 8)];
        let oid = format!("2.5.29.{arc}");
        match which & 8 {
            _ if arc == 28 => list = list.extension(&oid, true, value),
            0 => ca = ca.extension(&oid, true, value),
            _ => user = user.extension(&oid, true, value),
        }
        rest = after;
    }
    let root = named("CN=root")
        .ca(None)
        .self_signed(&KEY, &mut OsRandom)
        .unwrap();
    trust.add_crl(CrlBuilder::new(now, None).issue(&root, &KEY).unwrap());
    let Ok(ca) = ca.issue(&root, &KEY, &mut OsRandom) else {
        return;
    };
    let Ok(user) = user.issue(&ca, &KEY, &mut OsRandom) else {
        return;
    };
    trust.add_anchor(root);
    trust.add_certificate(ca.clone());
    list.issue(&ca, &KEY)
        .into_iter()
        .for_each(|crl| trust.add_crl(crl));
    drop(trust.verify_certificate(&user, &[], now, None).to_string());

    let revoking = CrlBuilder::new(now, None).revoke(user.serial_number(), now, None);
    trust.add_crl(revoking.issue(&ca, &KEY).unwrap());
    assert!(!trust.verify_certificate(&user, &[], now, None).is_valid());
});
