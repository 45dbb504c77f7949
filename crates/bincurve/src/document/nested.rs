//! Validating a CMS message, and the messages and envelopes inside it.

use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Seek, Write};

use super::{Decrypt, Extracted, Validate, Validation, format_of};
use crate::cms::{Text, oids, starts_as_ber, transport};
use crate::format::cades::SignedContent;
use crate::format::{Digests, Failure, Source, Spool};
use crate::load::message::EXPECTED;
use crate::path::{Code, Finding, Network, Trust};
use crate::standing::{Format, Report};
use crate::{Error, FileKind, Time, limits};

/// A CMS message that has been read, and can be judged any number of times. It serves a caller who
/// has the document in pieces, or who fetches with [`Replay`](crate::pki::Replay).
#[derive(Clone, Debug)]
pub struct Message {
    file: Option<String>,
    /// The outermost first, each with the name of its document. There is at least one.
    layers: Vec<(SignedContent, Option<String>)>,
    findings: Vec<Finding>,
    content: Option<Extracted>,
}

impl Message {
    /// Reads a message or a time-stamp with the defaults of [`Validate::open_cms`], and gives the
    /// length of its attached document, which it does not keep.
    pub fn load(data: &[u8]) -> Result<(Self, Option<u64>), Error> {
        let nobody = Trust::new();
        let mut request = Validate::new(&nobody);
        (request.cms_only, request.extract) = (true, false);
        let message = match request.open_cms(Source::bytes(data), None) {
            Err(Failure::Input(error)) => return Err(error),
            message => message.expect("nothing but the slice is read or written"),
        };
        let len = message.layers[0].0.data.attached_len();
        Ok((message, len))
    }

    /// Whether the signature is detached, and the document has not been given yet.
    pub fn needs_content(&self) -> bool {
        self.layers[0].0.needs_content()
    }

    /// Takes the next piece of the document, as `io::Write` does too. If the message holds a
    /// document, each signature must then hold for both. For a time-stamp token this is the data
    /// that it stamps.
    ///
    /// An empty document takes one call with no bytes.
    pub fn update(&mut self, piece: &[u8]) {
        self.layers[0].0.update(piece);
    }
}

impl Trust {
    /// The report of [`Validate::judge`], with every default.
    pub fn verify_cms(
        &self,
        message: &Message,
        now: Time,
        network: Option<&mut Network>,
    ) -> Report {
        Validate::new(self).judge(message, now, network).report
    }
}

crate::hash::write_by_update!(Message);

/// Keeps an attached document: all of it if that is wanted, and otherwise only a short one.
struct Kept {
    spool: Option<Spool>,
    head: Vec<u8>,
    /// The length up to which a document is short.
    short: u64,
    wants_all: bool,
    wants_message: bool,
}

impl Kept {
    /// Whether it starts as a signed or an enveloped message does.
    fn is_message(&self) -> bool {
        let has = |part: &[u8]| self.head.windows(part.len()).any(|each| each == part);
        let kinds = [
            oids::SIGNED_DATA,
            oids::ENVELOPED_DATA,
            oids::AUTH_ENVELOPED_DATA,
        ];
        starts_as_ber(&self.head) && kinds.iter().any(|kind| has(kind.as_bytes()))
            || transport::starts(&self.head)
            || has(b"-----BEGIN CMS-----")
            || has(b"-----BEGIN PKCS7-----")
    }
}

impl Write for Kept {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.head.extend(piece.iter().take(32 - self.head.len()));
        let is_long = |spool: &Spool| spool.len() + piece.len() as u64 > self.short;
        if self.spool.as_ref().is_some_and(is_long)
            && !self.wants_all
            && !(self.wants_message && self.is_message())
        {
            self.spool = None;
        }
        self.spool
            .iter_mut()
            .try_for_each(|spool| spool.write_all(piece))?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The name of what a file of this name holds: its last part, less the ending of a message.
fn inner_name(file: &str) -> Option<String> {
    let name = std::path::Path::new(file).file_name()?.to_str()?;
    let (stem, ending) = name.rsplit_once('.')?;
    let endings = ["p7s", "p7m", "p7e", "p7", "sig", "sgn", "cms"];
    let is_message = endings.iter().any(|each| each.eq_ignore_ascii_case(ending));
    (is_message && !stem.is_empty()).then(|| stem.into())
}

/// Says of an envelope's content that it is no message, where the file itself would be blamed.
fn in_envelope(failure: Failure) -> Failure {
    match failure {
        Failure::Input(
            Error::Malformed { what: "file", .. }
            | Error::WrongKind {
                expected: EXPECTED, ..
            },
        ) => sealed("other content, which decrypting gives"),
        other => other,
    }
}

fn sealed(found: &'static str) -> Failure {
    let expected = "a signed CMS message in the envelope";
    Error::WrongKind { expected, found }.into()
}

impl Validate<'_> {
    /// The first half of [`run`](Self::run), for a CMS message.
    pub fn open_cms(
        &self,
        mut file: Source,
        mut content: Option<Source>,
    ) -> Result<Message, Failure> {
        let mut name = file.name().and_then(inner_name);
        let mut depth = 0;
        let (mut message, mut kept) = self.read_layer(&mut file, &mut depth)?;
        if let (true, None, Some(beside), Some(name)) =
            (message.needs_content(), &content, self.beside, &name)
        {
            content = beside(name)?;
        }
        if let Some(content) = &mut content {
            name = content.name().map(String::from).or(name);
            self.give(&mut message, content)?;
        }
        let mut opened = Message {
            file: file.name().map(String::from),
            layers: Vec::new(),
            findings: Vec::new(),
            content: None,
        };
        loop {
            let is_token = message.is_time_stamp();
            let is_attached = !message.data.is_detached() && !is_token;
            opened.layers.push((message, name.clone()));
            let is_message = kept.is_message();
            let inner = match &mut kept.spool {
                _ if is_token || !is_message => None,
                Some(spool) if !self.cms_only => {
                    spool.rewind()?;
                    self.read_inner(&mut Source::file(spool), &mut depth, &mut opened.findings)?
                }
                _ => {
                    opened.findings.push(Finding::new(Code::NestedNotChecked));
                    None
                }
            };
            let Some(inner) = inner else {
                let spool = kept.spool.filter(|_| is_attached && self.extract);
                opened.content = match (spool, content.and_then(|given| given.shared)) {
                    (Some(spool), _) => Some(Extracted::new(name, spool)),
                    (None, given) => given.map(|given| Extracted::shared(name, given)),
                };
                return Ok(opened);
            };
            (message, kept) = inner;
            name = name.map(|name| inner_name(&name).unwrap_or(name));
        }
    }

    /// The second half of [`run`](Self::run), for a CMS message.
    pub fn judge(
        &self,
        opened: &Message,
        now: Time,
        mut network: Option<&mut Network>,
    ) -> Validation {
        let inquiry = self.inquiry(now);
        let reports = opened.layers.iter().map(|(message, name)| {
            let mut claims = message.claims();
            (claims.documents.iter_mut()).for_each(|document| document.name.clone_from(name));
            self.trust.answer(&claims, &inquiry, network.as_deref_mut())
        });
        let mut report = reports.reduce(Report::around).expect("there is a layer");
        report.add(opened.findings.iter().cloned());
        self.conclude(
            report,
            opened.file.as_deref(),
            Vec::from_iter(opened.content.clone()),
        )
    }

    /// Hashes the document that was given beside a message.
    fn give(&self, message: &mut SignedContent, content: &mut Source) -> Result<(), Failure> {
        let usual = message.sole_hash();
        // Hashing it as text too costs as much again, so a file is read for that only if it differs.
        if content.can_rewind() && !self.text {
            *message.given() = Some(content.content(message.blank_content(Text::No), usual)?);
            if message.is_time_stamp() || message.data.has_stated_digests() {
                return Ok(());
            }
        }
        *message.given() = Some(content.content(message.blank_content(Text::Perhaps), usual)?);
        Ok(())
    }

    /// The message that is another's document, unless it cannot be validated by itself.
    fn read_inner(
        &self,
        source: &mut Source,
        depth: &mut u64,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<(SignedContent, Kept)>, Failure> {
        let unchecked = Finding::new(Code::NestedNotChecked);
        findings.push(match self.read_layer(source, depth) {
            Ok((message, _)) if message.needs_content() => unchecked.with("it is detached"),
            Ok((message, _)) if message.is_time_stamp() => unchecked.with("it is a time-stamp"),
            Ok(layer) => return Ok(Some(layer)),
            Err(Failure::Input(error @ Error::LimitExceeded { .. })) => Finding::unusable(&error),
            Err(Failure::Input(error)) => unchecked.with(error),
            Err(failure) => return Err(failure),
        });
        Ok(None)
    }

    /// Reads one signed message, through any envelopes around it.
    fn read_layer(
        &self,
        source: &mut Source,
        depth: &mut u64,
    ) -> Result<(SignedContent, Kept), Failure> {
        *depth += 1;
        Error::check_limit(
            "the depth of messages inside messages",
            limits::MAX_NESTED_MESSAGES,
            *depth,
        )?;
        let keys = self.keys.filter(|_| !self.cms_only);
        let mut spool = Spool::with_room(limits::MAX_REHASHED_LEN);
        if keys.is_some() {
            source.seekable()?;
            spool = spool.secret()?;
        }
        let mut kept = Kept {
            spool: Some(spool),
            head: Vec::new(),
            // Few messages need a second pass, and for those a file is read again.
            short: match source.can_rewind() {
                true => 64 << 10,
                false => limits::MAX_REHASHED_LEN as u64,
            },
            wants_all: self.extract,
            wants_message: !self.cms_only,
        };
        let mut message = match (SignedContent::read(source.reader()?, &mut kept)?, keys) {
            (Err(error), Some(keys)) if error.found() == Some(FileKind::Envelope) => {
                let (mut decrypt, mut inside) = (Decrypt::new(keys), Spool::new().secret()?);
                decrypt.certificates = self.trust.pool.certificates();
                decrypt.run(Source::file(source.seekable()?), &mut inside)?;
                let mut inside = Source::spooled(inside);
                return match format_of(&mut inside)? {
                    Format::Cades => self.read_layer(&mut inside, depth).map_err(in_envelope),
                    _ => Err(sealed(
                        "a PDF, XML or a container; decrypt it, and validate what comes out",
                    )),
                };
            }
            (message, _) => message?,
        };
        (message.data.allow_text, message.allow_time_stamp) = (self.text, self.time_stamp);

        // A time-stamp may have a hash of its own, which is learnt only after the document.
        if let Some(blank) = message.second_pass() {
            let mut again = Digests(blank);
            match &mut kept.spool {
                Some(spool) => spool.pass(&mut |piece| Ok(again.write_all(piece)?))?,
                None if source.can_rewind() => {
                    drop(SignedContent::read(source.reader()?, &mut again)??)
                }
                None => return Ok((message, kept)),
            }
            message.data.attached = Some(again.0);
        }
        Ok((message, kept))
    }
}
