//! A CA with two signers and a time-stamp server, all by DSTU 4145, and the jobs on their behalf.

use bincurve::document::{Extend, Failure, Sign, Signer, Source, Validate, Validation};
use bincurve::pki::{Code, FetchRequest, Format, Level, Network, Report, Trust, Verdict};
use bincurve::x509::{CertificateBuilder, CrlBuilder, Usage};
use bincurve::{
    Certificate, Hash, OsRandom, Scheme, SignOptions, SignatureFormat, SigningKey, Time,
};
use bincurve_testkit::cades::{Party, stamp_reply};

/// A kind of container, and the kind of signature in it.
pub type Kind = (Format, Format);

/// Each with its name.
type Documents<'a> = &'a [(&'a str, &'a [u8])];

pub const KINDS: [Kind; 4] = [
    (Format::AsicE, Format::Xades),
    (Format::AsicE, Format::Cades),
    (Format::AsicS, Format::Xades),
    (Format::AsicS, Format::Cades),
];

pub struct Holder {
    key: SigningKey,
    pub certificate: Certificate,
}

impl Holder {
    /// r and s, little-endian, by GOST 34.311.
    pub fn sign_raw(&self, message: &[u8]) -> Vec<u8> {
        let options = SignOptions::new()
            .hash(Hash::Gost34311)
            .format(SignatureFormat::Raw);
        self.key.sign(message, &options).unwrap().to_vec()
    }

    /// The time-stamp token that answers a query.
    pub fn token(&self, query: &[u8], time: &str) -> Vec<u8> {
        let party = Party {
            certificate: self.certificate.as_der(),
            digest: |data| Hash::Gost34311.digest(data).unwrap().to_vec(),
            sign: &|message| self.sign_raw(message),
        };
        party.token(query, time)
    }
}

pub struct World {
    pub anna: Holder,
    pub borys: Holder,
    pub stamper: Holder,
    /// A time-stamp server whose certificate expired at noon on the day before.
    pub lapsed: Holder,
    /// The anchor with its CRL, and the anchor alone.
    trusts: [Trust; 2],
    /// Whether validation has the anchor alone.
    pub is_offline: bool,
    /// Whether a time-stamp may stand in place of a signature.
    pub allows_stamp: bool,
    now: Time,
}

impl World {
    pub fn new() -> Self {
        let now: Time = "2026-06-01".parse().unwrap();
        let key =
            || SigningKey::generate(Scheme::Dstu4145, &crate::curve("dstu4145-m257-pb")).unwrap();
        let draft = |name: &str, key: &SigningKey, hours: i64| {
            let dates = now.plus_days(-1)..=now.plus_seconds(3600 * hours);
            CertificateBuilder::new(&name.parse().unwrap(), &key.verifying_key(), dates)
        };
        let ca_key = key();
        let ca = draft("CN=CA", &ca_key, 24)
            .ca(None)
            .self_signed(&ca_key, &mut OsRandom)
            .unwrap();
        let issue = |name, usage, hours| {
            let key = key();
            let certificate = draft(name, &key, hours)
                .usage(usage)
                .issue(&ca, &ca_key, &mut OsRandom)
                .unwrap();
            Holder { key, certificate }
        };
        let mut trusts = [Trust::new(), Trust::new()];
        trusts
            .iter_mut()
            .for_each(|trust| trust.add_anchor(ca.clone()));
        trusts[0].add_crl(
            CrlBuilder::new(now, Some(now.plus_days(1)))
                .issue(&ca, &ca_key)
                .unwrap(),
        );
        Self {
            anna: issue("CN=Ганна", Usage::Sign, 24),
            borys: issue("CN=Борис", Usage::Sign, 24),
            stamper: issue("CN=TSA", Usage::TimeStamping, 24),
            lapsed: issue("CN=Old TSA", Usage::TimeStamping, -12),
            trusts,
            is_offline: false,
            allows_stamp: false,
            now,
        }
    }

    /// What `job` writes, with the time-stamp server as its network.
    fn written<T>(
        &self,
        job: impl FnOnce(&mut Vec<u8>, &mut Network) -> Result<T, Failure>,
    ) -> Result<Vec<u8>, Failure> {
        let mut server = |request: &FetchRequest| {
            let query = request.body().unwrap();
            Ok(stamp_reply(&self.stamper.token(query, "20260601000000Z")))
        };
        let mut out = Vec::new();
        job(
            &mut out,
            &mut Network::new(&mut server, &mut OsRandom).unwrap(),
        )
        .map(|_| out)
    }

    pub fn sign(
        &self,
        (holder, level): (&Holder, Level),
        (documents, add_to): (Documents, Option<&[u8]>),
        adjust: impl FnOnce(&mut Sign),
    ) -> Result<Vec<u8>, Failure> {
        let signer = Signer::new(
            holder.key.clone(),
            std::slice::from_ref(&holder.certificate),
        );
        let mut sign = Sign::new(&signer);
        sign.level = Some(level);
        sign.tsa = (level >= Level::T).then_some("http://127.0.0.1/tsa");
        sign.trust = (level >= Level::XLong).then_some(&self.trusts[0]);
        adjust(&mut sign);
        let documents = documents
            .iter()
            .map(|(name, bytes)| Source::bytes(bytes).named(name));
        let (mut documents, add_to) = (Vec::from_iter(documents), add_to.map(Source::bytes));
        self.written(|out, network| sign.run(&mut documents, add_to, out, self.now, Some(network)))
    }

    pub fn sign_xml(
        &self,
        holder: &Holder,
        document: &[u8],
        level: Level,
        adjust: impl FnOnce(&mut Sign),
    ) -> Result<Vec<u8>, Failure> {
        self.sign((holder, level), (&[("a.xml", document)], None), |sign| {
            sign.format = Format::Xades;
            adjust(sign);
        })
    }

    /// Enveloped, by the first signer at the level BES.
    pub fn signed_xml(&self, document: &str) -> String {
        let signed = self.sign_xml(&self.anna, document.as_bytes(), Level::Bes, |_| {});
        String::from_utf8(signed.unwrap()).unwrap()
    }

    pub fn sign_asic(
        &self,
        (format, signature): Kind,
        documents: Documents,
        level: Level,
    ) -> Result<Vec<u8>, Failure> {
        self.sign((&self.anna, level), (documents, None), |sign| {
            (sign.format, sign.signature) = (format, Some(signature));
        })
    }

    pub fn extend(
        &self,
        file: &[u8],
        content: Option<&[u8]>,
        level: Level,
    ) -> Result<Vec<u8>, Failure> {
        let mut extend = Extend::new(level);
        extend.tsa = Some("http://127.0.0.1/tsa");
        extend.trust = (level >= Level::XLong).then_some(&self.trusts[0]);
        let (file, content) = (Source::bytes(file), content.map(Source::bytes));
        self.written(|out, network| extend.run(file, content, out, self.now, Some(network)))
    }

    fn validate(&self, file: &[u8], content: Option<&[u8]>) -> Result<Validation, Failure> {
        let mut validate = Validate::new(&self.trusts[usize::from(self.is_offline)]);
        (validate.extract, validate.time_stamp) = (true, self.allows_stamp);
        let validation = validate.run(
            Source::bytes(file),
            content.map(Source::bytes),
            self.now,
            None,
        )?;
        assert!(validation.report().is_valid() || validation.contents().is_empty());
        Ok(validation)
    }

    pub fn judge(&self, file: &[u8], content: Option<&[u8]>) -> Result<Report, Failure> {
        self.validate(file, content)
            .map(|validation| validation.report().clone())
    }

    /// The name and the bytes of each document of a file that passes.
    #[track_caller]
    pub fn extract(&self, file: &[u8]) -> Vec<(Option<String>, Vec<u8>)> {
        let validation = self.validate(file, None).unwrap();
        assert!(validation.report().is_valid(), "{}", validation.report());
        let documents = validation.contents().iter().map(|document| {
            let mut bytes = Vec::new();
            document.write_to(&mut bytes).unwrap();
            (document.name().map(String::from), bytes)
        });
        documents.collect()
    }

    #[track_caller]
    pub fn passes(&self, file: impl AsRef<[u8]>) {
        let report = self.judge(file.as_ref(), None).unwrap();
        assert_eq!(report.verdict(), Some(Verdict::Passed), "{report}");
    }

    #[track_caller]
    pub fn expect(&self, file: impl AsRef<[u8]>, verdict: Verdict, code: Code) {
        let report = self.judge(file.as_ref(), None).unwrap();
        assert_eq!(report.verdict(), Some(verdict), "{report}");
        assert!(
            report.findings().any(|each| each.code() == code),
            "{report}"
        );
    }

    /// The file gets no report at all, for a reason with these words in it.
    #[track_caller]
    pub fn refuses(&self, file: impl AsRef<[u8]>, words: &str) {
        let failure = self.judge(file.as_ref(), None).unwrap_err().to_string();
        assert!(failure.contains(words), "{failure}");
    }
}

pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let bit = |at: usize| {
        bytes
            .get(at / 8)
            .map_or(0, |byte| usize::from(byte >> (7 - at % 8) & 1))
    };
    let digit = |at| char::from(DIGITS[(at..at + 6).fold(0, |sum, at| 2 * sum + bit(at))]);
    let digits: String = (0..8 * bytes.len()).step_by(6).map(digit).collect();
    digits + &"=".repeat(2 * bytes.len() % 3)
}

/// The text with the first `old` replaced.
#[track_caller]
pub fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old} in {text}");
    text.replacen(old, new, 1)
}

/// From the first `start` to the next `end`, with both.
#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = &text[text.find(start).unwrap()..];
    &rest[..rest.find(end).unwrap() + end.len()]
}
