//! A signed message together with the document that it is checked against.

use alloc::vec::Vec;

use super::claims::{claims, stamp_hashes};
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{Content, SignedData, Text, oids};
use crate::path::{Code, Finding, Network, Role, Trust};
use crate::standing::claim::{Basis, Claim, Claims, Stamp};
use crate::standing::judge::Inquiry;
use crate::standing::{Level, Report};
use crate::{Certificate, Result, Time};

/// A signed message or a time-stamp token, with the digests of its document.
///
/// It suits a caller who has the document in pieces. [`Validate`](crate::document::Validate) reads
/// any format, and gives out the document.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) data: SignedData,
    required: Vec<Certificate>,
    /// If the message is a time-stamp token alone.
    token: Option<Result<TimeStamp>>,
    /// What such a token is to be over.
    stamped: Option<Content>,
    allow_time_stamp: bool,
}

impl Message {
    pub(crate) fn new(mut data: SignedData) -> Self {
        stamp_hashes(&data)
            .into_iter()
            .for_each(|hash| data.also_hash(hash));
        let is_token = data.content_type() == oids::TST_INFO;
        Self {
            token: is_token.then(|| TimeStamp::of(data.clone(), &[])),
            data,
            required: Vec::new(),
            stamped: None,
            allow_time_stamp: false,
        }
    }

    /// Demands a signer with this very certificate, which is used before any other.
    pub fn require_signer(&mut self, certificate: Certificate) {
        self.required.push(certificate);
    }

    /// Whether the signature is detached, and the document has not been given yet.
    pub fn needs_content(&self) -> bool {
        !self.data.has_content()
    }

    /// Also accepts a signature over the document with CRLF for each bare LF, if it has no zero
    /// byte. That is what `openssl cms -sign` signs without `-binary`.
    #[must_use]
    pub fn allow_text(mut self, allow: bool) -> Self {
        self.data.allow_text = allow;
        self
    }

    /// Lets a time-stamp token alone pass. It shows that data existed, not that anyone signed.
    #[must_use]
    pub fn allow_time_stamp(mut self, allow: bool) -> Self {
        self.allow_time_stamp = allow;
        self
    }

    /// Takes the next piece of the document, as `io::Write` does too. If the message holds a
    /// document, each signature must then hold for both. For a time-stamp token this is the data
    /// that it stamps.
    ///
    /// An empty document takes one call with no bytes.
    pub fn update(&mut self, piece: &[u8]) {
        if self.given().is_none() {
            *self.given() = Some(self.blank_content(Text::Perhaps));
        }
        self.given()
            .iter_mut()
            .for_each(|content| content.update(piece));
    }

    /// What hashes a document as this message needs it.
    pub(crate) fn blank_content(&self, text: Text) -> Content {
        match &self.token {
            Some(token) => {
                let hash = token.iter().flat_map(|token| token.info.hash.clone());
                Content::new(&Vec::from_iter(hash), Text::No)
            }
            None => Content::new(self.data.hashes(), text),
        }
    }

    /// The document that was given beside the message.
    pub(crate) fn given(&mut self) -> &mut Option<Content> {
        match self.token {
            Some(_) => &mut self.stamped,
            None => &mut self.data.supplied,
        }
    }

    /// What should hash the attached document again, if a time-stamp has a hash of its own.
    pub(crate) fn second_pass(&self) -> Option<Content> {
        let first = self
            .data
            .attached
            .as_ref()
            .filter(|_| self.token.is_none())?;
        let text = if first.is_mail() { Text::Yes } else { Text::No };
        (!first.has_all(self.data.hashes())).then(|| self.blank_content(text))
    }

    /// The hash that a digest of the document must be by, if there is only one.
    pub(crate) fn sole_hash(&self) -> Option<crate::Hash> {
        match &self.token {
            Some(token) => token.as_ref().ok()?.info.hash.clone().ok(),
            None => self.data.sole_hash(),
        }
    }

    pub(crate) fn is_time_stamp(&self) -> bool {
        self.token.is_some()
    }

    pub(crate) fn claims(&self) -> Claims<'_> {
        let mut claims = claims(&self.data);
        let Some(token) = &self.token else {
            return claims;
        };
        let digests = |hash| {
            self.stamped
                .as_ref()
                .map_or(Ok(Vec::new()), |own| own.digests(hash))
        };
        let mut stamp = Stamp::new(Role::TimeStamp, token.clone(), digests);
        stamp.mismatch = match self.stamped {
            Some(_) => stamp
                .mismatch
                .map(|finding| finding.within(Role::TimeStamp)),
            None => Some(Finding::new(Code::StampedDataNotChecked)),
        };
        let mut claim = Claim::new(Basis::Token(stamp));
        claim.level = claims.signers[0].level.min(Some(Level::Bes));
        claims.signers = [claim].into();
        claims.documents.clear();
        (claims.findings)
            .extend((!self.allow_time_stamp).then(|| Finding::new(Code::TimeStampAlone)));
        claims
    }
}

crate::hash::write_by_update!(Message);

impl Trust {
    /// Validates each signer of a message. `now` is the present. With a `network`, revocation data
    /// and missing issuers are fetched.
    pub fn verify_cms(
        &self,
        message: &Message,
        now: Time,
        network: Option<&mut Network>,
    ) -> Report {
        let inquiry = Inquiry {
            preferred: &message.required,
            ..Inquiry::at(now)
        };
        let mut report = self.answer(&message.claims(), &inquiry, network);
        report.demand(&message.required);
        report
    }
}
