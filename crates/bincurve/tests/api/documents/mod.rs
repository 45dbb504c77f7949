//! The jobs on documents, against a DSTU 4145 PKI whose servers are functions.

mod archive;
mod defaults;
mod joining;
mod levels;
mod nested;

use std::cell::{Cell, RefCell};

use bincurve::document::{Extend, Failure, Sign, Signed, Signer, Source, Validate, Validation};
use bincurve::pki::{Code, FetchPurpose, FetchRequest, Level, Network, Report, Trust};
use bincurve::x509::{CertificateBuilder, CrlBuilder, Usage};
use bincurve::{Certificate, Hash, OsRandom, Scheme, SignatureFormat, SigningKey, Time};
use bincurve_testkit::cades::{self, Party, children, element, last};

const DOCUMENT: &[u8] = b"a contract\n";
const DSTU: &str = "dstu4145-m257-pb";
const TSA: &str = "http://tsa.invalid";

fn day(number: i64) -> Time {
    "2024-06-01".parse::<Time>().unwrap().plus_days(number)
}

struct Holder(SigningKey, Certificate);

impl Holder {
    /// One whose certificate holds from before day 0 to day `end`.
    fn new(
        (name, curve, end): (&str, &str, i64),
        issuer: Option<&Self>,
        with: impl FnOnce(CertificateBuilder) -> CertificateBuilder,
    ) -> Self {
        let curve = crate::curve(curve);
        let key = SigningKey::generate(Scheme::for_curve(&curve), &curve).unwrap();
        let (name, dates) = (name.parse().unwrap(), day(-9)..=day(end));
        let builder = with(CertificateBuilder::new(&name, &key.verifying_key(), dates));
        let certificate = match issuer {
            Some(Self(key, issuer)) => builder.issue(issuer, key, &mut OsRandom),
            None => builder.self_signed(&key, &mut OsRandom),
        };
        Self(key, certificate.unwrap())
    }

    fn party<T>(&self, job: impl FnOnce(Party) -> T) -> T {
        let options = bincurve::SignOptions::new().format(SignatureFormat::Raw);
        job(Party {
            certificate: self.1.as_der(),
            digest: |data| Hash::Gost34311.digest(data).unwrap().to_vec(),
            sign: &|message| self.0.sign(message, &options).unwrap().to_vec(),
        })
    }
}

/// A root, a CA, an OCSP responder for each, and time-stamp servers that follow one another.
struct World {
    root: Holder,
    ca: Holder,
    responders: [Holder; 2],
    /// They expire on the days 100, 200, 300 and 999.
    servers: [Holder; 4],
    trust: Trust,
    today: Cell<i64>,
    asked: RefCell<Vec<String>>,
}

impl World {
    fn new() -> Self {
        let root = Holder::new(("CN=root", DSTU, 999), None, |builder| builder.ca(None));
        let below_root = |builder: CertificateBuilder| builder.ocsp_url("http://root.invalid");
        let ca = Holder::new(("CN=ca", DSTU, 999), Some(&root), |builder| {
            below_root(builder).ca(None)
        });
        let responders = [("CN=ocsp-root", &root), ("CN=ocsp-ca", &ca)].map(|(name, issuer)| {
            Holder::new((name, DSTU, 999), Some(issuer), |builder| {
                builder.usage(Usage::Ocsp)
            })
        });
        let servers = [100, 200, 300, 999].map(|end| {
            let as_server = |builder| below_root(builder).usage(Usage::TimeStamping);
            Holder::new(
                (&format!("CN=tsa {end}"), DSTU, end),
                Some(&root),
                as_server,
            )
        });
        let mut trust = Trust::new();
        trust.add_anchor(root.1.clone());
        Self {
            root,
            ca,
            responders,
            servers,
            trust,
            today: Cell::new(0),
            asked: RefCell::default(),
        }
    }

    /// One whose certificate expires on day 50, and names the time-stamp server.
    fn user(&self, name: &str, curve: &str) -> Holder {
        let method = b"\x06\x08\x2b\x06\x01\x05\x05\x07\x30\x03";
        let access = element(0x30, &[method, &element(0x86, &[b"http://named.invalid"])]);
        Holder::new((name, curve, 50), Some(&self.ca), |builder| {
            let builder = builder.ocsp_url("http://ca.invalid");
            builder.extension("1.3.6.1.5.5.7.1.11", false, &element(0x30, &[&access]))
        })
    }

    fn signer_of(&self, user: &Holder) -> Signer {
        Signer::new(user.0.clone(), &[user.1.clone(), self.ca.1.clone()])
    }

    fn signer(&self, name: &str, curve: &str) -> Signer {
        self.signer_of(&self.user(name, curve))
    }

    fn now(&self) -> Time {
        day(self.today.get())
    }

    /// The anchor, with today's lists.
    fn trust_with_lists(&self) -> Trust {
        let mut trust = self.trust.clone();
        for Holder(key, issuer) in [&self.root, &self.ca] {
            let list = CrlBuilder::new(self.now(), Some(self.now().plus_days(7)));
            trust.add_crl(list.issue(issuer, key).unwrap());
        }
        trust
    }

    fn answer(&self, request: &FetchRequest) -> Result<Vec<u8>, String> {
        self.asked.borrow_mut().push(request.url().into());
        let text = |time: Time| time.to_string().replace(['-', ':', 'T'], "");
        let (body, now) = (request.body().ok_or("not found")?, text(self.now()));
        if request.purpose() != FetchPurpose::Ocsp {
            // Each server gives way to the next some time before it expires.
            let server = &self.servers[((self.today.get() as usize + 20) / 100).min(3)];
            return Ok(cades::stamp_reply(
                &server.party(|party| party.token(body, &now)),
            ));
        }
        let responder = &self.responders[usize::from(request.url().contains("ca."))];
        Ok(responder.party(|party| party.answer(body, [&now, &now], |_| None)))
    }

    fn connect<T>(&self, job: impl FnOnce(Option<&mut Network>) -> T) -> T {
        let mut client = |request: &FetchRequest| self.answer(request);
        job(Some(&mut Network::new(&mut client, &mut OsRandom).unwrap()))
    }

    /// A request for this level, with all that it needs.
    fn at_level<'a>(&'a self, signer: &'a Signer, level: Level) -> Sign<'a> {
        let mut sign = Sign::new(signer);
        (sign.level, sign.tsa) = (Some(level), (level > Level::Bes).then_some(TSA));
        (sign.trust, sign.online) = ((level > Level::T).then_some(&self.trust), true);
        sign
    }

    fn run(
        &self,
        sign: &Sign,
        documents: &mut [Source],
        add_to: Option<&[u8]>,
    ) -> Result<(Vec<u8>, Signed), Failure> {
        let (add_to, mut out) = (add_to.map(Source::bytes), Vec::new());
        let signed =
            self.connect(|network| sign.run(documents, add_to, &mut out, self.now(), network));
        assert!(
            signed.is_ok() || out.is_empty(),
            "a job that failed wrote something"
        );
        signed.map(|signed| (out, signed))
    }

    fn sign(&self, sign: &Sign, document: &[u8]) -> Vec<u8> {
        self.run(sign, &mut [Source::bytes(document)], None)
            .unwrap()
            .0
    }

    fn extend(
        &self,
        file: &[u8],
        level: Level,
        content: Option<&[u8]>,
    ) -> Result<(Vec<u8>, Signed), Failure> {
        let (mut extend, mut out) = (Extend::new(level), Vec::new());
        (extend.tsa, extend.online) = (Some(TSA), true);
        extend.trust = (level > Level::T).then_some(&self.trust);
        let (file, content) = (Source::bytes(file), content.map(Source::bytes));
        let signed =
            self.connect(|network| extend.run(file, content, &mut out, self.now(), network));
        signed.map(|signed| (out, signed))
    }

    /// The report with the anchor alone and no network.
    fn report(&self, file: &[u8], content: Option<&[u8]>, on: i64) -> Report {
        let validate = Validate::new(&self.trust);
        let validation = validate.run(
            Source::bytes(file),
            content.map(Source::bytes),
            day(on),
            None,
        );
        validation.unwrap().report().clone()
    }
}

fn validate(request: &Validate, file: &[u8], content: Option<&[u8]>) -> Validation {
    (request.run(
        Source::bytes(file),
        content.map(Source::bytes),
        day(0),
        None,
    ))
    .unwrap()
}

fn contents(validation: &Validation) -> Vec<Vec<u8>> {
    let bytes = |content: &bincurve::document::Extracted| {
        let mut bytes = Vec::new();
        content.write_to(&mut bytes).unwrap();
        bytes
    };
    validation.contents().iter().map(bytes).collect()
}

fn has(report: &Report, code: Code) -> bool {
    report.findings().any(|finding| finding.code() == code)
}

#[track_caller]
fn refusal<T>(result: Result<T, Failure>) -> Vec<Code> {
    match result.map(drop) {
        Err(Failure::Refused(refusal)) => {
            refusal.findings().iter().map(|each| each.code()).collect()
        }
        other => panic!("it was not refused: {other:?}"),
    }
}

fn count(bytes: &[u8], part: &[u8]) -> usize {
    bytes
        .windows(part.len())
        .filter(|each| *each == part)
        .count()
}

/// The last signer's signed (0xa0) or unsigned (0xa1) attributes: each one's identifier and value.
fn attributes(message: &[u8], tag: u8) -> Vec<(&[u8], &[u8])> {
    let set = children(cades::signer_info(message))
        .into_iter()
        .find(|field| field[0] == tag);
    let list = set.map(children).unwrap_or_default().into_iter();
    let mut list: Vec<_> = list
        .map(|each| (children(each)[0], last(each, 2)))
        .collect();
    list.sort();
    list
}

/// The value of the last signer's attribute whose identifier ends in this arc.
fn attribute(message: &[u8], tag: u8, arc: u8) -> Option<&[u8]> {
    let found = attributes(message, tag)
        .into_iter()
        .find(|(oid, _)| oid.ends_with(&[2, arc]));
    found.map(|(_, value)| value)
}

const CONTENT_TIME_STAMP: u8 = 20;
