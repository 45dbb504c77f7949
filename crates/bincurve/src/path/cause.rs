//! The finer causes of findings whose code has several, so that each can be put into any language.

macro_rules! causes {
    ($($variant:ident $name:literal $text:literal;)*) => {
        /// Which of several things a [`Finding`](super::Finding) of one code means. Its name is
        /// stable, and its text is not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Cause {
            $(#[doc = concat!("`", $name, "`: ", $text, ".")] $variant,)*
        }

        impl Cause {
            /// Every cause.
            pub const ALL: &'static [Cause] = &[$(Self::$variant,)*];

            /// The name in JSON, such as `untrusted-root`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The cause, in English.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

causes! {
    IssuerMissing "issuer-missing" "the certificate of its issuer is missing";
    UntrustedRoot "untrusted-root" "it ends at a root that is not one of the anchors";
    TooManyCertificates "too-many-certificates" "a path may not have so many certificates";
    MayNotSign "may-not-sign" "it may not sign";
    MayNotSignCertificates "may-not-sign-certificates" "it may not sign certificates";
    MayNotSignLists "may-not-sign-crls" "the CA's key usage does not allow it to sign CRLs";
    ServerOnly "server-only" "its purposes are a server's, and not the signing of documents";
    BadSignature "bad-signature" "its signature is not that of the key that it names";
    SignerUnknown "signer-unknown" "no certificate at hand lets its signer speak for this CA";
    NotAResponder "not-a-responder"
        "the OCSP answer's signer is neither the CA nor a responder that it gave the usage OCSPSigning";
    SignerNotGood "signer-not-good" "it was issued after its CA had expired or been revoked";
    OwnWord "own-word" "a certificate's key cannot vouch for that certificate";
    OutOfScope "out-of-scope" "the CRL's scope does not cover the certificate";
    SomeReasons "some-reasons" "the CRLs cover only some reasons for revocation";
    DeltaWithoutBase "delta-without-base" "a delta CRL needs its complete list";
    UnknownExtension "unknown-extension" "it has an unknown critical extension";
    InFuture "in-future" "it is dated after the present";
    DatesOutOfOrder "dates-out-of-order" "the answer tells of a time after it was produced";
    StatusUnknown "status-unknown" "the responder does not know the certificate";
    WrongNonce "wrong-nonce" "the answer has another request's nonce";
    NotFetched "not-fetched" "it came with the document, and does not stand in for the CA's server";
}
