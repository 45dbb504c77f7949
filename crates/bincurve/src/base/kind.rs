//! The kinds of file that can be told apart.

use super::error::Error;

macro_rules! kinds {
    ($($name:ident: $description:literal,)*) => {
        /// What a file that is no key turned out to be.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[doc(hidden)]
        pub enum FileKind {
            $(#[doc = concat!("It is ", $description, ".")] $name,)*
        }

        impl FileKind {
            const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) const fn description(self) -> &'static str {
                match self {
                    $(Self::$name => $description,)*
                }
            }
        }
    };
}

kinds! {
    Message: "a CMS or PKCS#7 message",
    SignedMessage: "a signed message",
    Envelope: "an enveloped message",
    Request: "a certificate request",
    Crl: "a revocation list",
    OcspResponse: "an OCSP response",
    OcspRequest: "an OCSP request",
    TimeStampReply: "a time-stamp server's reply",
    TimeStampRequest: "a time-stamp request",
}

impl Error {
    /// What was found in place of what was expected, if it is one of these kinds.
    #[doc(hidden)]
    pub fn found(&self) -> Option<FileKind> {
        let Self::WrongKind { found, .. } = self else {
            return None;
        };
        (FileKind::ALL.iter().copied()).find(|kind| found.starts_with(kind.description()))
    }
}
