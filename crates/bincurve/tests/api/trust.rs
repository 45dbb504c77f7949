//! What only the library shows of validation. The command line's tests have the verdicts.

use std::sync::atomic::{AtomicUsize, Ordering};

use bincurve::document::{Sign, Signer, Source};
use bincurve::dstu::ByteOrder;
use bincurve::pki::{
    Code, FetchPurpose, FetchRequest, Level, Message, Network, Replay, Trust, Verdict,
};
use bincurve::x509::{CertificateBuilder, CrlBuilder, Usage};
use bincurve::{Certificate, Hash, OsRandom, Scheme, SignatureFormat, SigningKey, Time};
use bincurve_testkit::cades::{self, Party};
use bincurve_testkit::read_bytes;

const NOW: &str = "20240601000000Z";

fn now() -> Time {
    "2024-06-01".parse().unwrap()
}

struct Holder(SigningKey, Certificate);

impl Holder {
    fn new(
        name: &str,
        issuer: Option<&Self>,
        with: fn(CertificateBuilder) -> CertificateBuilder,
    ) -> Self {
        let key =
            SigningKey::generate(Scheme::Dstu4145, &"dstu4145-m257-pb".parse().unwrap()).unwrap();
        let dates = now().plus_days(-9)..=now().plus_days(9);
        let builder = with(CertificateBuilder::new(
            &name.parse().unwrap(),
            &key.verifying_key(),
            dates,
        ));
        let certificate = match issuer {
            Some(Self(key, issuer)) => builder.issue(issuer, key, &mut OsRandom),
            None => builder.self_signed(&key, &mut OsRandom),
        };
        Self(key, certificate.unwrap())
    }

    fn party<T>(&self, job: impl FnOnce(Party) -> T) -> T {
        let options = bincurve::SignOptions::new()
            .format(SignatureFormat::Raw)
            .byte_order(ByteOrder::Little);
        job(Party {
            certificate: self.1.as_der(),
            digest: |data| Hash::Gost34311.digest(data).unwrap().to_vec(),
            sign: &|message| self.0.sign(message, &options).unwrap().to_vec(),
        })
    }

    fn as_anchor(&self) -> Trust {
        let mut trust = Trust::new();
        trust.add_anchor(self.1.clone());
        trust
    }
}

fn root() -> Holder {
    Holder::new("CN=root", None, |builder| builder.ca(None))
}

/// A message of level X Long, raised by replay with no socket, and the trust that it needs.
fn x_long() -> (Vec<u8>, Trust) {
    let root = root();
    let tsa = Holder::new("CN=tsa", Some(&root), |builder| {
        builder.usage(Usage::TimeStamping)
    });
    let user = Holder::new("CN=user", Some(&root), |builder| {
        builder.ocsp_url("http://ocsp.invalid")
    });
    let (signer, trust) = (Signer::new(user.0, &[user.1]), root.as_anchor());
    let mut sign = Sign::new(&signer);
    (sign.level, sign.tsa) = (Some(Level::XLong), Some("http://tsa.invalid"));
    (sign.trust, sign.online) = (Some(&trust), true);

    let (mut replay, mut asked) = (Replay::new(&mut OsRandom).unwrap(), Vec::new());
    let raise = |network: &mut Network| {
        let (document, mut out) = (Source::bytes(b"a document"), Vec::new());
        let signed = sign.run(&mut [document], None, &mut out, now(), Some(network));
        signed.map(|_| out)
    };
    let raised = loop {
        let request: FetchRequest = match replay.run(raise) {
            Ok(result) => break result.unwrap(),
            Err(request) => request,
        };
        let body = request.body().unwrap();
        let answer = match request.purpose() {
            FetchPurpose::TimeStamp => {
                cades::stamp_reply(&tsa.party(|party| party.token(body, NOW)))
            }
            _ => root.party(|party| party.answer(body, [NOW, NOW], |_| None)),
        };
        asked.push(request.purpose());
        assert!(asked.len() <= 3, "a request was repeated");
        replay.answer(request, Ok(answer));
    };
    assert_eq!(
        asked,
        [
            FetchPurpose::TimeStamp,
            FetchPurpose::TimeStamp,
            FetchPurpose::Ocsp
        ]
    );
    (raised, trust)
}

#[test]
fn an_altered_message_never_passes_as_another() {
    let (der, trust) = x_long();
    let facts = |der: &[u8]| {
        let (message, document) = Message::load(der).ok()?;
        let report = trust.verify_cms(&message, now().plus_days(1), None);
        let signer = report.signers().first().filter(|_| report.is_valid())?;
        Some((
            document,
            signer.path().to_vec(),
            signer.signing_time(),
            signer.time_stamp(),
        ))
    };
    let genuine = facts(&der).unwrap();
    assert_eq!(genuine.3, Some(now()));
    let signer = cades::children(cades::signer_info(&der));
    let signed = [signer[3], signer[5]].map(|part| part.as_ptr_range());
    for i in (0..der.len()).step_by(13) {
        let mut altered = der.clone();
        altered[i] ^= 1 << (i % 8);
        let is_signed = signed.iter().any(|part| part.contains(&&raw const der[i]));
        assert!(
            facts(&altered).is_none_or(|found| found == genuine && !is_signed),
            "byte {i}"
        );
    }
}

#[test]
fn a_stored_x_long_signature_passes() {
    let stored = |name| {
        std::fs::read(format!(
            "{}/tests/stored/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let mut trust = Trust::new();
    trust.load_anchors(&stored("x-long-root.der")).unwrap();
    let (message, document) = Message::load(&stored("x-long.p7s")).unwrap();
    let report = trust.verify_cms(&message, now().plus_days(1), None);
    assert_eq!(
        (report.verdict(), document.unwrap()),
        (Some(Verdict::Passed), 10)
    );
    assert_eq!(report.signers()[0].level(), Some(Level::XLong));
}

#[test]
fn a_trust_remembers_no_candidate_and_no_forgery() {
    let root = root();
    let ca = Holder::new("CN=ca", Some(&root), |builder| builder.ca(None));
    let user = Holder::new("CN=user", Some(&ca), |builder| builder);
    let mut forged = ca.1.as_der().to_vec();
    *forged.iter_mut().nth_back(40).unwrap() ^= 1;
    let forged = Certificate::from_der(&forged).unwrap();
    let trust = root.as_anchor().revocation(false);
    for (others, expected) in [
        (vec![ca.1.clone()], Verdict::Passed),
        (vec![], Verdict::Indeterminate),
        (vec![forged], Verdict::Failed),
        (vec![ca.1.clone()], Verdict::Passed),
    ] {
        let report = trust.verify_certificate(&user.1, &others, now(), None);
        assert_eq!(report.verdict(), Some(expected));
    }
}

#[test]
fn a_maze_of_certificates_ends_at_the_budget() {
    let keys: Vec<_> = (0..8).map(|_| root()).collect();
    let mut maze = Vec::new();
    for (subject, issuer) in keys.iter().flat_map(|a| keys.iter().map(move |b| (a, b))) {
        let builder = CertificateBuilder::new(
            subject.1.subject(),
            &subject.0.verifying_key(),
            Time::MIN..=Time::MAX,
        );
        maze.push(
            builder
                .ca(None)
                .issue(&issuer.1, &issuer.0, &mut OsRandom)
                .unwrap(),
        );
    }
    let report = root()
        .as_anchor()
        .verify_certificate(&maze[1], &maze, now(), None);
    assert_eq!(report.verdict(), Some(Verdict::Indeterminate));
    assert!(
        report
            .findings()
            .any(|finding| finding.code() == Code::OverBudget)
    );
}

/// Junk that uses up the budget must not hide a revocation behind it.
#[test]
fn work_left_undone_is_never_a_pass() {
    let (root, forger) = (root(), root());
    let user = Holder::new("CN=user", Some(&root), |builder| builder);
    let list = |day| {
        CrlBuilder::new(now().plus_days(day), None).revoke(user.1.serial_number(), Time::MIN, None)
    };
    let mut trust = root.as_anchor().revocation(false);
    trust.add_crl(list(-1).issue(&root.1, &root.0).unwrap());
    let verdict = |trust: &Trust| {
        trust
            .verify_certificate(&user.1, &[], now(), None)
            .verdict()
    };
    assert_eq!(verdict(&trust), Some(Verdict::Failed));
    let junk = list(0).issue(&forger.1, &forger.0).unwrap();
    for _ in 0..400 {
        trust.load_crls(junk.as_der()).unwrap();
    }
    assert_eq!(verdict(&trust), Some(Verdict::Indeterminate));
}

#[test]
fn a_document_may_come_in_pieces() {
    let file = |name: &str| read_bytes(&format!("ukraine/{name}"));
    let Some(anchor) = file("certs/3da-root.cer") else {
        return;
    };
    let mut trust = Trust::new().revocation(false);
    trust.load_anchors(&anchor).unwrap();
    let (mut message, _) = Message::load(&file("signed/3da-detached.p7s").unwrap()).unwrap();
    assert_eq!(
        trust.verify_cms(&message, now(), None).verdict(),
        Some(Verdict::Indeterminate)
    );
    file("signed/fox.txt")
        .unwrap()
        .chunks(5)
        .for_each(|piece| message.update(piece));
    assert_eq!(
        trust.verify_cms(&message, now(), None).verdict(),
        Some(Verdict::Passed)
    );
}

#[test]
fn the_guide_lists_every_code() {
    let guide = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/trust.md");
    let guide = std::fs::read_to_string(guide).unwrap();
    for cause in bincurve::pki::Cause::ALL {
        assert!(guide.contains(&format!("`{}`", cause.name())), "{cause:?}");
    }
    for code in Code::ALL {
        assert!(
            guide.contains(&format!("`{}`", code.name())),
            "{}",
            code.name()
        );
    }
}

/// Counted by another script: 69 have RSA keys, and 70 have keys on P-256.
#[test]
fn the_national_bundle_has_no_key_that_cannot_be_used() {
    let Some(bundle) = read_bytes("ukraine/certs/CACertificates.p7b") else {
        return;
    };
    let all = Certificate::load_all(&bundle).unwrap();
    let mut trust = Trust::new().revocation(false).allow_weak(true);
    for each in &all {
        match each.names_issuer(each) {
            true => trust.add_anchor(each.clone()),
            false => trust.add_certificate(each.clone()),
        }
    }
    let is_other = |each: &&Certificate| !each.signature_algorithm().starts_with("dstu");
    let others: Vec<_> = all.iter().filter(is_other).collect();
    assert_eq!(others.len(), 69 + 70);
    for each in others {
        let report = trust.verify_certificate(each, &[], *each.validity().unwrap().start(), None);
        // A few start before their CA does.
        let is_fine = |code| {
            matches!(
                code,
                Code::NotYetValid | Code::RevocationWaived | Code::RevocationNotChecked
            )
        };
        assert!(
            report.findings().all(|each| is_fine(each.code())),
            "{report}"
        );
    }
}

#[test]
fn a_hundred_documents_download_a_list_once() {
    let root = root();
    let user = Holder::new("CN=user", Some(&root), |builder| {
        builder.crl_url("http://ca.invalid/crl")
    });
    let list = |day, revoked: &[u8]| {
        let builder = CrlBuilder::new(now().plus_days(day), Some(now().plus_days(day + 2)));
        builder
            .revoke(revoked, now(), None)
            .issue(&root.1, &root.0)
            .unwrap()
    };
    let (trust, downloads) = (root.as_anchor(), AtomicUsize::new(0));
    let verdict = |day, served: Result<&[u8], &str>| {
        let mut client = |_: &FetchRequest| {
            downloads.fetch_add(1, Ordering::SeqCst);
            served.map(Vec::from).map_err(String::from)
        };
        let mut network = Network::new(&mut client, &mut OsRandom).unwrap();
        let report =
            trust.verify_certificate(&user.1, &[], now().plus_days(day), Some(&mut network));
        (report.verdict().unwrap(), downloads.load(Ordering::SeqCst))
    };

    // Neither a failure nor a forgery is kept.
    let (first, forger) = (list(0, &[1]), self::root());
    let forged = CrlBuilder::new(now(), Some(Time::MAX))
        .issue(&forger.1, &forger.0)
        .unwrap();
    assert_eq!(verdict(0, Err("it is down")), (Verdict::Indeterminate, 1));
    assert_eq!(verdict(0, Ok(forged.as_der())), (Verdict::Indeterminate, 2));
    std::thread::scope(|scope| {
        for _ in 0..10 {
            scope.spawn(|| {
                (0..10)
                    .for_each(|_| assert_eq!(verdict(1, Ok(first.as_der())), (Verdict::Passed, 3)));
            });
        }
    });
    let offline = trust.verify_certificate(&user.1, &[], now(), None);
    assert_eq!(offline.verdict(), Some(Verdict::Indeterminate));
    let second = list(2, user.1.serial_number());
    assert_eq!(verdict(2, Ok(second.as_der())), (Verdict::Failed, 4));
}
