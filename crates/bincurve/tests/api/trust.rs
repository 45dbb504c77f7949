//! What only the library shows of validation. The command line's tests have the verdicts.

use bincurve::document::{Sign, Signer, Source};
use bincurve::dstu::ByteOrder;
use bincurve::pki::{Code, Level, Message, Network, Purpose, Replay, Request, Trust, Verdict};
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
        let request: Request = match replay.run(raise) {
            Ok(result) => break result.unwrap(),
            Err(request) => request,
        };
        let body = request.body().unwrap();
        let answer = match request.purpose() {
            Purpose::TimeStamp => cades::stamp_reply(&tsa.party(|party| party.token(body, NOW))),
            _ => root.party(|party| party.answer(body, [NOW, NOW], |_| None)),
        };
        asked.push(request.purpose());
        assert!(asked.len() <= 3, "a request was repeated");
        replay.answer(request, Ok(answer));
    };
    assert_eq!(
        asked,
        [Purpose::TimeStamp, Purpose::TimeStamp, Purpose::Ocsp]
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
            subject.1.subject_name(),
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
    for _ in 0..bincurve::limits::MAX_SIGNATURE_CHECKS {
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
    for code in Code::ALL {
        assert!(
            guide.contains(&format!("`{}`", code.name())),
            "{}",
            code.name()
        );
    }
}
