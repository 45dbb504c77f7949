//! Ten times the message may cost about ten times the memory, counted in allocations.

use bincurve::cms::{EncryptOptions, EnvelopedData, encrypt};

use super::by_hand::*;

const MAX_CMS_RECIPIENTS: usize = 1024;
const MAX_CMS_SIGNERS: usize = 256;
use super::*;
use crate::assert_says;

/// `make` scales two things in a file at once, so a cost that is their product grows a hundredfold.
#[track_caller]
fn assert_in_proportion(make: impl Fn(usize) -> Vec<u8>, use_it: impl Fn(&[u8])) {
    let [small, large] = [make(1), make(10)].map(|file| {
        let counted = allocation_counter::measure(|| {
            use_it(&file);
            bincurve::inspect(&file, &LoadOptions::new()).unwrap();
        });
        [counted.count_total, counted.bytes_total, counted.bytes_max]
    });
    let holds = small
        .iter()
        .zip(large)
        .all(|(small, large)| large <= 15 * small);
    assert!(
        holds,
        "allocations, bytes and peak: {small:?}, then {large:?}"
    );
}

fn passes(file: &[u8]) {
    verify(file, Some(DOCUMENT)).unwrap();
}

fn bound_signer(party: &Party) -> Vec<u8> {
    honest_signer(party, &attributes(DOCUMENT, &binding(party, &[])), &[])
}

#[test]
fn signers_and_the_size_of_their_certificate() {
    let make = |n: usize| {
        let party = party("CN=a", 20_000 * n);
        message(
            party.certificate.as_der(),
            &bound_signer(&party).repeat(10 * n),
        )
    };
    assert_in_proportion(make, passes);
}

#[test]
fn signers_and_other_certificates() {
    let (party, other) = (party("CN=a", 0), Party::new(ECDSA, Usage::Sign, 2));
    let make = |n: usize| {
        let others = other.certificate.as_der().repeat(20 * n);
        let certificates = [&others, party.certificate.as_der()].concat();
        message(&certificates, &bound_signer(&party).repeat(10 * n))
    };
    assert_in_proportion(make, passes);
}

#[test]
fn attributes_and_their_depth() {
    let party = party("CN=a", 0);
    let make = |n: usize| {
        let value = (0..4 * n).fold(der(4, &[&[7; 500]]), |inner, _| der(SEQUENCE, &[&inner]));
        let unsigned = attribute(&[9, 99], &value).repeat(50 * n);
        let signer = honest_signer(&party, &attributes(DOCUMENT, &[]), &unsigned);
        message(party.certificate.as_der(), &signer)
    };
    assert_in_proportion(make, passes);
}

#[test]
fn recipients_and_content() {
    let [other, own] = [1, 2].map(|seed| Party::new(ECDSA, Usage::KeyAgreement, seed));
    let make = |n: usize| {
        let mut recipients = vec![other.certificate.clone(); 5 * n];
        recipients.push(own.certificate.clone());
        encrypt(
            &vec![7; 20_000 * n],
            &recipients,
            &EncryptOptions::new(),
            &mut random(3),
        )
        .unwrap()
    };
    assert_in_proportion(make, |file| {
        let message = EnvelopedData::load(file).unwrap();
        message
            .decrypt([&own.key], &[], &LoadOptions::new())
            .unwrap();
    });
    let crowd = vec![own.certificate.clone(); MAX_CMS_RECIPIENTS + 1];
    assert_says(
        encrypt(b"", &crowd, &EncryptOptions::new(), &mut random(3)),
        "recipients",
    );
}

#[test]
fn a_long_name_is_not_repeated_for_many_signers() {
    let party = party(
        &format!("{}CN=a", format!("OU={}, ", "x".repeat(60)).repeat(100)),
        0,
    );
    let with_signers = |count| {
        message(
            party.certificate.as_der(),
            &bound_signer(&party).repeat(count),
        )
    };
    passes(&with_signers(2));
    assert_says(SignedData::load(&with_signers(200)), "longest names");
}

#[test]
fn countersigners_count_as_signers() {
    let party = party("CN=a", 0);
    let with_countersigners = |count| {
        let unsigned = attribute(&[9, 6], &bound_signer(&party).repeat(count));
        let signer = honest_signer(&party, &attributes(DOCUMENT, &[]), &unsigned);
        message(party.certificate.as_der(), &signer)
    };
    passes(&with_countersigners(MAX_CMS_SIGNERS - 1));
    assert_says(
        SignedData::load(&with_countersigners(MAX_CMS_SIGNERS)),
        "number of signers",
    );
}
