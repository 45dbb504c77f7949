//! A signed message together with the document that it is checked against.

use alloc::vec::Vec;

use super::claims::{claims, stamp_hashes};
use crate::Result;
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{Content, SignedData, Text, oids};
use crate::path::{Code, Finding, Role};
use crate::standing::Level;
use crate::standing::claim::{Basis, Claim, Claims, Stamp};

/// A signed message or a time-stamp token, with the digests of its document.
#[derive(Clone, Debug)]
pub(crate) struct SignedContent {
    pub(crate) data: SignedData,
    /// If the message is a time-stamp token alone.
    token: Option<Result<TimeStamp>>,
    /// What such a token is to be over.
    stamped: Option<Content>,
    /// Whether such a token may pass.
    pub allow_time_stamp: bool,
}

impl SignedContent {
    pub(crate) fn new(mut data: SignedData) -> Self {
        stamp_hashes(&data)
            .into_iter()
            .for_each(|hash| data.also_hash(hash));
        let is_token = data.content_type() == oids::TST_INFO;
        Self {
            token: is_token.then(|| TimeStamp::of(data.clone(), &[])),
            data,
            stamped: None,
            allow_time_stamp: false,
        }
    }

    /// Whether the signature is detached, and the document has not been given yet.
    pub fn needs_content(&self) -> bool {
        !self.data.has_content()
    }

    /// Takes the next piece of the document that is beside it, or of the data that a token stamps.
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

crate::hash::write_by_update!(SignedContent);
