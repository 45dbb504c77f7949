//! What a document of any format says: what is signed, by whom, and with what evidence.
//!
//! A format fills these in, and checks digests and signatures. It judges no certificate and no time.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::report::{Document, Format, Level};
use crate::cms::time_stamp::TimeStamp;
use crate::path::{Code, Finding, Role};
use crate::x509::Name;
use crate::x509::material::Material;
use crate::x509::proof::Proof;
use crate::{Bytes, Error, Hash, Result, Time, limits};

/// All that one file says.
pub(crate) struct Claims<'a> {
    pub format: Format,
    pub signers: Vec<Claim<'a>>,
    /// What is signed, each with the numbers of its signers, from 1.
    pub documents: Vec<Document>,
    /// From anywhere in the file. What is inside time-stamp tokens need not be repeated.
    pub material: Material,
    /// Those that are about no one signer, such as a file in a container that nobody signed.
    pub findings: Vec<Finding>,
}

impl Claims<'_> {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            signers: Vec::new(),
            documents: Vec::new(),
            material: Material::default(),
            findings: Vec::new(),
        }
    }
}

/// What stands for a signer.
#[allow(clippy::large_enum_variant, reason = "there are few signers")]
pub(crate) enum Basis<'a> {
    Signature(Box<dyn Proof + 'a>),
    /// A signature whose document is not at hand. Only its certificate is looked up.
    NoContent(Box<dyn Proof + 'a>),
    /// A time-stamp token in place of a signature. It shows that data existed, and no more.
    Token(Stamp<'a>),
    Unreadable(Error),
}

/// What one signer or countersigner says.
pub(crate) struct Claim<'a> {
    pub basis: Basis<'a>,
    /// What its attributes amount to. [`Level::Cms`] if it does not bind its certificate.
    pub level: Option<Level>,
    pub signing_time: Option<Time>,
    /// Those over the content, over the signature, and over both with the evidence, in any order.
    pub stamps: Vec<Stamp<'a>>,
    pub references: Vec<References<'a>>,
    pub counters: Vec<Claim<'a>>,
    /// Of the format's own checks.
    pub findings: Vec<Finding>,
    /// Findings that count only towards a verdict, and not when signatures alone are checked.
    pub caveats: Vec<Finding>,
}

impl<'a> Claim<'a> {
    pub fn new(basis: Basis<'a>) -> Self {
        Self {
            basis,
            level: None,
            signing_time: None,
            stamps: Vec::new(),
            references: Vec::new(),
            counters: Vec::new(),
            findings: Vec::new(),
            caveats: Vec::new(),
        }
    }

    /// Its time-stamps of one kind.
    pub fn stamps_of(&self, role: Role) -> impl Iterator<Item = &Stamp<'a>> {
        self.stamps.iter().filter(move |stamp| stamp.role == role)
    }

    /// Adds the time-stamps of one kind that `read` makes of `tokens`. One past the limit stands
    /// for all the rest, and is not read.
    pub fn add_stamps<T>(
        &mut self,
        role: Role,
        tokens: impl IntoIterator<Item = T>,
        mut read: impl FnMut(T) -> Stamp<'a>,
    ) {
        let (what, limit) = (
            "the number of a signer's time-stamps",
            limits::MAX_TIME_STAMPS,
        );
        for (token, count) in tokens.into_iter().take(limit + 1).zip(1..) {
            self.stamps
                .push(match Error::check_limit(what, limit as u64, count) {
                    Ok(()) => read(token),
                    Err(error) => Stamp::new(role, Err(error), |_| Ok(Vec::new())),
                });
        }
    }
}

/// Whether an archive time-stamp covers the token, certificate, CRL or BasicOCSPResponse with this
/// DER. What is inside a covered token is covered too, and need not be known here.
pub(crate) type Covers<'a> = Rc<dyn Fn(&[u8]) -> bool + 'a>;

/// A time-stamp, compared with what it should be over.
#[derive(Clone)]
pub(crate) struct Stamp<'a> {
    /// [`Role::ContentTimeStamp`], [`Role::TimeStamp`] or [`Role::ArchiveTimeStamp`]. The last,
    /// which a PDF's document time-stamp is too, always covers the content and the signature.
    pub role: Role,
    pub token: Result<TimeStamp>,
    /// What is wrong with its imprint, or why that could not be compared.
    pub mismatch: Option<Finding>,
    pub covers: Covers<'a>,
}

impl<'a> Stamp<'a> {
    /// `digests` gives those that the imprint may be, under the token's own hash. None at all means
    /// that the data went by before that hash was known.
    pub fn new(
        role: Role,
        token: Result<TimeStamp>,
        digests: impl FnOnce(Hash) -> Result<Vec<Bytes>>,
    ) -> Self {
        let mismatch =
            token
                .as_ref()
                .ok()
                .and_then(|token| match token.info.hash.clone().and_then(digests) {
                    Ok(digests) if digests.iter().any(|each| **each == *token.info.imprint) => None,
                    Ok(digests) if digests.is_empty() => Some(Finding::new(Code::SecondPassNeeded)),
                    Ok(_) => Some(Finding::new(Code::ImprintMismatch)),
                    Err(error) => Some(Finding::unusable(&error)),
                });
        Self {
            role,
            token,
            mismatch,
            covers: Rc::new(|_| false),
        }
    }

    /// The token `der`, which should be over `bytes`.
    pub fn over(role: Role, der: &[u8], bytes: &[u8]) -> Self {
        Self::new(role, TimeStamp::from_token(der), |hash| {
            Ok([hash.digest(bytes)?].into())
        })
    }

    pub fn covering(mut self, covers: impl Fn(&[u8]) -> bool + 'a) -> Self {
        self.covers = Rc::new(covers);
        self
    }
}

/// A list of references to certificates, or to revocation data, as the levels C and X Long have.
pub(crate) struct References<'a> {
    /// Such as "a certificate".
    pub what: &'static str,
    pub list: Vec<Reference<'a>>,
    /// Whether the values come with it, so that each must be found.
    pub has_values: bool,
}

/// A digest, and its hash.
pub(crate) type Digest<'a> = (Hash, &'a [u8]);

pub(crate) enum Reference<'a> {
    /// With its issuer and serial number, if those are given.
    Certificate(Digest<'a>, Option<(Name, &'a [u8])>),
    Crl(Digest<'a>),
    /// By when it was produced.
    Response(Time, Option<Digest<'a>>),
    /// To something of another kind, which is never at hand.
    Other,
}
