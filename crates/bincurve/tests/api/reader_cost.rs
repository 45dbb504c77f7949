//! Ten times the input makes a reader of certificates and keys allocate about ten times as much.

use bincurve::x509::{CertificateBuilder, Crl, CrlBuilder, Name, Reason};
use bincurve::{Certificate, Curve, LoadOptions, OsRandom, SigningKey, Time, inspect};

/// `make` gives a file with so many of something, and `read` must succeed on it.
fn check(what: &str, make: impl Fn(u32) -> Vec<u8>, read: impl Fn(&[u8])) {
    let [small, large] = [40, 400].map(|count| {
        let file = make(count);
        let used = allocation_counter::measure(|| read(&file));
        [used.count_total, used.bytes_total, used.bytes_max]
    });
    for (small, large) in small.into_iter().zip(large) {
        // A list that doubles as it grows may have up to twice the room that it needs.
        assert!(large <= 20 * small, "{what}: from {small} to {large}");
    }
}

#[test]
fn ten_times_the_input_costs_about_ten_times_as_much() {
    let key = SigningKey::generate(bincurve::Scheme::Ecdsa, &Curve::K163).unwrap();
    let name = |text: &str| text.parse::<Name>().unwrap();
    let builder = |subject: &str| {
        CertificateBuilder::new(&name(subject), &key.verifying_key(), Time::MIN..=Time::MAX)
    };
    let sign = |builder: CertificateBuilder, issuer: &str| {
        builder.sign_as(&name(issuer), &key, &mut OsRandom).unwrap()
    };
    let describe =
        |file: &[u8]| assert_eq!(inspect(file, &LoadOptions::new()).unwrap().problem(), None);

    let link = |i: u32| sign(builder(&format!("CN={i}")), &format!("CN={}", i + 1)).to_pem();
    let chain = |count| (0..count).map(link).collect::<String>().into_bytes();
    check("a chain", chain, |file| {
        assert_eq!(
            Certificate::load(file).unwrap().subject().to_string(),
            "CN=0"
        );
        describe(file);
    });

    let long_name = |count: u32| {
        let attributes: Vec<_> = (0..count).map(|i| format!("OU=é{i}")).collect();
        sign(builder(&attributes.join("+")), &attributes.join(","))
            .as_der()
            .to_vec()
    };
    check("attributes", long_name, describe);

    let extended = |count| {
        let add = |builder: CertificateBuilder, i| {
            builder
                .extension(&format!("2.25.{i}"), true, b"")
                .crl_url("x://y")
        };
        sign((0..count).fold(builder("CN=a"), add), "CN=a")
            .as_der()
            .to_vec()
    };
    check("extensions", extended, describe);

    let list = |count: u32| {
        let add = |list: CrlBuilder, i: u32| {
            list.revoke(&(i % 20).to_be_bytes(), Time::MAX, Some(Reason::Hold))
        };
        let list = (0..count).fold(CrlBuilder::new(Time::MIN, None), add);
        list.sign_as(&name("CN=a"), &key)
            .unwrap()
            .to_pem()
            .into_bytes()
    };
    check("entries", list, |file| {
        assert!(Crl::load(file).unwrap().find(&[19]).is_some())
    });

    // A public key whose BER has many empty strings deep inside its parameters.
    let nested = |count: u32| {
        let pieces = b"\x04\x00".repeat(10 * count as usize);
        let parameters = [b"\x24\x80".repeat(50), pieces, vec![0; 100]].concat();
        [
            &b"\x30\x80\x30\x80\x06\x01\x2a"[..],
            &parameters,
            b"\0\0\x03\x01\0\0\0",
        ]
        .concat()
    };
    check("BER", nested, |file| {
        assert_eq!(
            inspect(file, &LoadOptions::new()).unwrap().kind(),
            "public key"
        )
    });
}
