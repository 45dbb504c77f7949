//! The five jobs. Each run uses up the job's inputs, keeps its options and keys, and sets its report.

use core::ffi::c_void;
use std::ffi::CString;

use bincurve::document::{self, Decrypt, Encrypt, Extend, Sign, Signed, Signer, Source, Validate};
use bincurve::pki::{self, Finding, Network};
use bincurve::{Error, OsRandom, Time, Value};

use super::callbacks::{Callback, FetchFn, WriteFn};
use super::{Job, change};
use crate::boundary::*;
use crate::status::*;
use crate::trust::{Trust, status_of};

type Fields = Vec<(&'static str, Value)>;

/// Why a run gave no result.
pub(super) enum Stop {
    Job(document::Failure),
    /// What the job was given does not suit it.
    Usage(String),
}

impl<E: Into<document::Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Job(error.into())
    }
}

fn require(holds: bool, reason: &str) -> core::result::Result<(), Stop> {
    holds
        .then_some(())
        .ok_or_else(|| Stop::Usage(reason.into()))
}

fn findings(findings: &[Finding]) -> (&'static str, Value) {
    (
        "findings",
        Value::List(findings.iter().map(Finding::to_value).collect()),
    )
}

fn error(code: &str, message: String, position: Option<u64>) -> (&'static str, Value) {
    let fields = vec![
        ("code", Value::Text(code.into())),
        ("message", Value::Text(message)),
        ("position", position.map_or(Value::Null, Value::Number)),
    ];
    ("error", Value::Record(fields))
}

fn error_of(failure: &document::Failure) -> (&'static str, Value) {
    let position = match failure {
        document::Failure::Input(error) => error.position(),
        _ => None,
    };
    error(failure.code(), failure.to_string(), position)
}

impl Stop {
    fn outcome(self) -> (Fields, Result) {
        let failure = match self {
            Self::Job(failure) => failure,
            Self::Usage(message) => {
                let fields = vec![findings(&[]), error("invalid-option", message, None)];
                return (fields, Err(Failure(BINCURVE_BAD_ARGUMENT)));
            }
        };
        let reasons = match &failure {
            document::Failure::Refused(refusal) => refusal.findings(),
            _ => &[],
        };
        let fields = vec![findings(reasons), error_of(&failure)];
        (fields, Err(failure.into()))
    }
}

/// What one run is given.
struct Run<'a> {
    job: &'a mut Job,
    trust: &'a pki::Trust,
    now: Time,
    documents: Vec<Source<'static>>,
    message: Option<Source<'static>>,
    out: Callback<WriteFn>,
}

/// The report's fields, and the status.
type Outcome = core::result::Result<(Fields, Result), Stop>;

/// `write` is `None` for a job that writes nothing.
unsafe fn run(
    job: *mut Job,
    trust: *const Trust,
    now: i64,
    write: Option<Callback<WriteFn>>,
    work: impl FnOnce(Run) -> Outcome,
) -> Status {
    let body = |job: &mut Job| {
        let (documents, message) = (core::mem::take(&mut job.documents), job.message.take());
        (job.report, job.contents) = Default::default();
        if write.is_some_and(|write| write.0.is_none()) {
            return Err(Failure(BINCURVE_NULL_POINTER));
        }
        let nobody = pki::Trust::new();
        let run = Run {
            trust: match trust.is_null() {
                true => &nobody,
                // SAFETY: the pointer is not null, so it is valid.
                false => check(trust).map(|()| unsafe { &(*trust).0 })?,
            },
            now: Time::from_unix(now).map_err(|_| Failure(BINCURVE_BAD_ARGUMENT))?,
            out: write.unwrap_or(Callback(None, core::ptr::null_mut())),
            job,
            documents,
            message,
        };
        let (mut fields, status) = work(run).unwrap_or_else(Stop::outcome);
        if fields.iter().all(|(key, _)| *key != "error") {
            fields.push(("error", Value::Null));
        }
        job.report = CString::new(Value::Record(fields).to_json()).unwrap_or_default();
        status
    };
    // SAFETY: the caller's promise.
    unsafe { change(job, body) }
}

fn network(
    fetch: &mut Option<Callback<FetchFn>>,
) -> core::result::Result<Option<Network<'_>>, Error> {
    fetch
        .as_mut()
        .map(|fetch| Network::new(fetch, &mut OsRandom))
        .transpose()
}

fn signed(signed: &Signed) -> Outcome {
    let name = |name: &str| Value::Text(name.into());
    let (format, level) = (name(signed.format.name()), name(signed.level.name()));
    Ok((
        vec![
            ("format", format),
            ("level", level),
            findings(&signed.findings),
        ],
        Ok(()),
    ))
}

impl Run<'_> {
    /// Refuses what this job would ignore. `takes` says whether it has a use for keys, for an
    /// external key, and for certificates of each kind: plain, of signers and of recipients.
    fn only(&self, options: &str, takes: [bool; 5]) -> core::result::Result<(), Stop> {
        let job = &*self.job;
        job.options.only(options)?;
        let given = [
            (job.keys.is_some(), "a key"),
            (job.external.is_some(), "an external key"),
            (!job.certificates.is_empty(), "BINCURVE_CERTIFICATES"),
            (!job.signers.is_empty(), "BINCURVE_SIGNER"),
            (!job.recipients.is_empty(), "BINCURVE_RECIPIENT"),
        ];
        if let Some(((_, what), _)) = given.iter().zip(takes).find(|((is, _), may)| *is && !may) {
            return Err(Stop::Usage(format!("this job has no use for {what}")));
        }
        let asks = job.options.flag("online")? || job.options.text("tsa").is_some();
        require(
            !asks || job.fetch.is_some(),
            "tsa and online need a fetch function",
        )
    }

    /// The message, and any document beside it.
    fn inputs(&mut self) -> core::result::Result<(Source<'static>, Option<Source<'static>>), Stop> {
        let wrong =
            || Stop::Usage("this job takes a BINCURVE_MESSAGE, and at most one document".into());
        let message = self.message.take().filter(|_| self.documents.len() < 2);
        Ok((message.ok_or_else(wrong)?, self.documents.pop()))
    }

    fn sign(mut self) -> Outcome {
        let names = "format signature detached more-signers hash allow-expired level tsa \
            content-time-stamp online pem transport header reason location";
        self.only(names, [true, true, true, false, false])?;
        let Job {
            options,
            keys,
            external,
            fetch,
            certificates,
            ..
        } = self.job;
        let signer = match (keys, *external) {
            (Some(keys), None) => Signer::new(keys.clone(), certificates),
            (None, Some(key)) => {
                Signer::external(move |digest, hash| key.sign(digest, hash), certificates)
            }
            _ => {
                return Err(Stop::Usage(
                    "signing takes either keys or an external key".into(),
                ));
            }
        };
        let mut sign = Sign::new(&signer);
        sign.format = options.parsed("format")?.unwrap_or(sign.format);
        (sign.signature, sign.more_signers) =
            (options.parsed("signature")?, options.flag("more-signers")?);
        (sign.detached, sign.pem) = (options.flag("detached")?, options.flag("pem")?);
        (sign.hash, sign.level) = (options.parsed("hash")?, options.parsed("level")?);
        (sign.tsa, sign.content_time_stamp) =
            (options.text("tsa"), options.choice("content-time-stamp")?);
        (sign.trust, sign.online) = (Some(self.trust), options.flag("online")?);
        (sign.allow_expired, sign.transport) =
            (options.flag("allow-expired")?, options.transport()?);
        sign.reason = options.text("reason").map(String::from);
        sign.location = options.text("location").map(String::from);
        let (documents, network) = (&mut self.documents, &mut network(fetch)?);
        signed(&sign.run(
            documents,
            self.message,
            &mut self.out,
            self.now,
            network.as_mut(),
        )?)
    }

    fn extend(mut self) -> Outcome {
        self.only("level tsa online text pem", [false; 5])?;
        let ((message, content), Job { options, fetch, .. }) = (self.inputs()?, self.job);
        let level = options.parsed("level")?;
        let mut extend =
            Extend::new(level.ok_or(Stop::Usage("extending needs the option level".into()))?);
        (extend.trust, extend.online) = (Some(self.trust), options.flag("online")?);
        (extend.text, extend.pem) = (options.flag("text")?, options.flag("pem")?);
        extend.tsa = options.text("tsa");
        signed(&extend.run(
            message,
            content,
            &mut self.out,
            self.now,
            network(fetch)?.as_mut(),
        )?)
    }

    fn validate(mut self) -> Outcome {
        let names = "at online text time-stamp signatures-only cms-only extract";
        self.only(names, [true, false, false, true, false])?;
        let ((message, content), job) = (self.inputs()?, self.job);
        let (options, mut validate) = (&job.options, Validate::new(self.trust));
        (validate.signers, validate.keys) = (&job.signers, job.keys.as_ref());
        (validate.text, validate.time_stamp) = (options.flag("text")?, options.flag("time-stamp")?);
        validate.cms_only = options.flag("cms-only")?;
        validate.extract = options.choice("extract")?.unwrap_or(validate.extract);
        (validate.at, validate.signatures_only) =
            (options.parsed("at")?, options.flag("signatures-only")?);
        let (name, online) = (message.name().map(String::from), options.flag("online")?);
        let mut fetch = job.fetch.filter(|_| online);

        let (report, mut more) =
            match validate.run(message, content, self.now, network(&mut fetch)?.as_mut()) {
                Ok(validation) => {
                    job.contents = validation.contents().to_vec();
                    (validation.report().clone(), Vec::new())
                }
                Err(failure) => match validate.unreadable(name.as_deref(), &failure) {
                    Some(report) => (report, vec![error_of(&failure)]),
                    None => return Err(failure.into()),
                },
            };
        let contents = job.contents.iter().map(|each| {
            let name = each
                .name()
                .map_or(Value::Null, |name| Value::Text(name.into()));
            Value::Record(vec![("name", name), ("size", Value::Number(each.size()))])
        });
        more.push(("contents", Value::List(contents.collect())));
        if let Value::Record(fields) = report.to_value() {
            more.splice(..0, fields);
        }
        Ok((more, status_of(&report)))
    }

    fn encrypt(mut self) -> Outcome {
        self.only("cipher transport header", [true, false, true, false, true])?;
        let document = self
            .documents
            .pop()
            .filter(|_| self.documents.is_empty() && self.message.is_none());
        let document =
            document.ok_or(Stop::Usage("encrypting takes one BINCURVE_DOCUMENT".into()))?;
        let (job, options) = (&*self.job, &self.job.options);
        let mut encrypt = Encrypt::new(&job.recipients);
        (encrypt.cipher, encrypt.transport) = (options.parsed("cipher")?, options.transport()?);
        (encrypt.sender, encrypt.certificates) = (job.keys.as_ref(), &job.certificates);
        let done = encrypt.run(document, &mut self.out, self.now, &mut OsRandom)?;
        Ok((vec![findings(&done.warnings)], Ok(())))
    }

    fn decrypt(mut self) -> Outcome {
        self.only("", [true, false, true, false, false])?;
        require(self.documents.is_empty(), "decrypting takes no document")?;
        let (message, _) = self.inputs()?;
        let keys = self
            .job
            .keys
            .as_ref()
            .ok_or(Stop::Usage("decrypting needs a key".into()))?;
        let mut decrypt = Decrypt::new(keys);
        decrypt.certificates = &self.job.certificates;
        let done = decrypt.run(message, &mut self.out)?;
        let (cipher, authenticated) = (
            Value::Text(done.cipher.into()),
            Value::Flag(done.authenticated),
        );
        Ok((
            vec![
                ("cipher", cipher),
                ("authenticated", authenticated),
                findings(&[]),
            ],
            Ok(()),
        ))
    }
}

/// Signs the job's documents at `now`, in seconds since 1970, and gives the result to `write`. With
/// a BINCURVE_MESSAGE, the signer joins those of that file. `trust` is null below the level x-long.
///
/// The options are "format" ("cades", "xades", "pades", "asic-s" or "asic-e"), "detached", "hash",
/// "level", "tsa", "content-time-stamp", "online" and "allow-expired"; for CAdES "pem", "transport"
/// and "header"; for a container "signature"; for XML "more-signers"; and for a PDF "reason" and
/// "location".
///
/// Like every run, it uses up the inputs, keeps the options and keys, and sets the report, whose
/// findings are then warnings. After a failure, discard what was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_sign(
    job: *mut Job,
    trust: *const Trust,
    now: i64,
    write: WriteFn,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        run(job, trust, now, Some(Callback(write, context)), |run| {
            run.sign()
        })
    }
}

/// Raises every signature of the job's message, with no key. The options are "level", which is
/// needed, "tsa", "online", "text" and "pem".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_extend(
    job: *mut Job,
    trust: *const Trust,
    now: i64,
    write: WriteFn,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        run(job, trust, now, Some(Callback(write, context)), |run| {
            run.extend()
        })
    }
}

/// Validates the job's message, of any format. Its keys open envelopes on the way. The status is
/// BINCURVE_OK for passed, BINCURVE_INVALID_SIGNATURE for failed, and BINCURVE_INDETERMINATE for
/// indeterminate, as a file that cannot be read is. A null `trust` has no anchors.
///
/// The options are "at", "online", "text", "time-stamp", "extract", "signatures-only", which gives
/// no verdict and BINCURVE_OK for anyone's sound signature, and "cms-only", which reads one CMS
/// message and gives the status of an error if it cannot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_validate(
    job: *mut Job,
    trust: *const Trust,
    now: i64,
) -> Status {
    // SAFETY: the header's rules.
    unsafe { run(job, trust, now, None, |run| run.validate()) }
}

/// Gives `write` the document at `index`, from 0, of the report's "contents". There are some only
/// after a validation that passed, unless "extract" was "false"; else it is BINCURVE_UNKNOWN_ENTRY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_extract(
    job: *mut Job,
    index: usize,
    write: WriteFn,
    context: *mut c_void,
) -> Status {
    let extract = |job: &mut Job| {
        write.ok_or(Failure(BINCURVE_NULL_POINTER))?;
        let document = job
            .contents
            .get(index)
            .ok_or(Failure(BINCURVE_UNKNOWN_ENTRY))?;
        Ok(document.write_to(&mut Callback(write, context))?)
    };
    // SAFETY: the header's rules.
    unsafe { change(job, extract) }
}

/// Encrypts the job's document for its recipients. With a key, that is the sender's. The options
/// are "cipher", "transport" and "header".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_encrypt(
    job: *mut Job,
    now: i64,
    write: WriteFn,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        run(
            job,
            core::ptr::null(),
            now,
            Some(Callback(write, context)),
            |run| run.encrypt(),
        )
    }
}

/// Decrypts the job's message. A wrong tag of AES-GCM gives BINCURVE_INVALID_SIGNATURE, and nothing
/// is written. The other ciphers do not show a change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_decrypt(
    job: *mut Job,
    write: WriteFn,
    context: *mut c_void,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        run(
            job,
            core::ptr::null(),
            0,
            Some(Callback(write, context)),
            |run| run.decrypt(),
        )
    }
}
