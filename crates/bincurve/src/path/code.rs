//! Every cause that a report can name, with its effect on the verdict and its English text.

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// The verdict is failed.
    Failed,
    /// The verdict is at best indeterminate.
    Indeterminate,
    /// None: it explains the verdict.
    Note,
    /// None: it names a claim that was left unchecked.
    NotChecked,
}

impl Effect {
    /// `failed`, `indeterminate`, `note` or `not-checked`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Indeterminate => "indeterminate",
            Self::Note => "note",
            Self::NotChecked => "not-checked",
        }
    }
}

macro_rules! codes {
    ($($effect:ident { $($variant:ident $name:literal $text:literal $(=> $remedy:literal)?;)* })*) => {
        /// The cause of a [`Finding`](super::Finding). Its name is stable, and its text is not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = concat!("`", $name, "`: ", $text, ".")] $variant,)*)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &'static [Code] = &[$($(Self::$variant,)*)*];

            /// The name in JSON, such as `no-path`.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            /// The cause, in English.
            pub fn text(self) -> &'static str {
                match self {
                    $($(Self::$variant => $text,)*)*
                }
            }

            /// What would settle the matter, in English, if anything would.
            pub(crate) fn remedy(self) -> Option<&'static str> {
                match self {
                    $($(Self::$variant => None$(.or(Some($remedy)))?,)*)*
                }
            }

            /// The usual effect. A finding's own may be milder.
            pub(crate) fn effect(self) -> Effect {
                match self {
                    $($(Self::$variant => Effect::$effect,)*)*
                }
            }
        }
    };
}

codes! {
    Failed {
        OtherDocument "other-document" "the document is not the one that the message holds or signs";
        ByteRange "pdf-byte-range"
            "the signature leaves out more of the PDF than the place where it stands";
        ChangedAfterSigning "changed-after-signing" "the PDF was changed after it was signed";
        SignatureInvalid "signature-invalid" "the signature is invalid";
        RequiredSignerAbsent "required-signer-absent" "no signer has this certificate";
        CertificateSignatureInvalid "certificate-signature-invalid"
            "the certificate's signature is not that of the issuer that it names";
        Expired "expired" "the certificate expired";
        NotYetValid "not-yet-valid" "the certificate is not yet valid: it starts";
        Revoked "revoked" "the certificate was revoked";
        OnHold "on-hold" "the certificate was put on hold (revoked until further notice)";
        KeyUsage "key-usage" "the certificate's key usage does not allow this use";
        NotCa "not-a-ca" "the certificate issued another, but is not a CA's";
        PathTooLong "path-too-long" "more CAs follow this one than its path length allows";
        NotTimeStampServer "not-a-time-stamp-server"
            "the certificate lacks the extended key usage timeStamping";
        StampUnbound "time-stamp-unbound" "the token does not bind its server's certificate";
        NameConstraints "name-constraints" "a name is not one that a CA above it may certify";
        PolicyConstraints "policy-constraints"
            "the certificate's policies do not meet the constraints of a CA above it";
        ImprintMismatch "imprint-mismatch" "the time-stamp is over other data";
        ReferenceMismatch "reference-mismatch"
            "the digest in a reference is not that of the certificate that it names";
        DigestMismatch "digest-mismatch" "a document or a part was changed after it was signed";
        FileNotSigned "file-not-signed" "the container has a file that nobody signed";
        PropertiesNotSigned "properties-not-signed" "no reference covers the signed properties";
        NothingSigned "nothing-signed" "the signature does not cover what it should";
        Ambiguous "ambiguous" "it can be read in more than one way";
    }
    Indeterminate {
        ChangeUnclear "change-unclear"
            "something was added to the PDF after it was signed, and it may show otherwise now"
            => "ask the sender for the PDF as it was signed";
        PdfCertified "pdf-certified" "the PDF is certified, and its author allows no more signatures"
            => "sign it as a file, in a CAdES message or an ASiC container";
        UnfitName "unfit-name" "a document cannot go into a container under its name";
        SignedPartAbsent "signed-part-absent" "a file or a part that is referred to is absent";
        Unreadable "unreadable" "the file cannot be read as a signed document";
        NoSigner "no-signer" "nobody signed it";
        TimeStampAlone "time-stamp-alone"
            "this is a time-stamp token, which anyone can get, and not a signature"
            => "ask for a time-stamp to be checked, if one is what you expect";
        EmptyStream "empty-stream" "the stream of the document gave no bytes"
            => "give the document anew, or an empty one by name or as bytes";
        WouldBreak "would-break" "the change would break what is in the document already";
        NoTimeStampServer "no-time-stamp-server" "the certificate names no time-stamp server"
            => "give a server's address";
        ContentMissing "content-missing" "the signature is detached, and the document was not given"
            => "give the document";
        SecondPassNeeded "second-pass-needed"
            "it has a hash of its own, with which the attached document was not read"
            => "give the document beside the message too";
        CertificateMissing "certificate-missing"
            "the certificate that signed is not in the document, and was not given"
            => "give that certificate";
        NoPath "no-path" "there is no path to a trusted anchor"
            => "give the missing certificates, or the right anchor";
        NoRevocationData "no-revocation-data"
            "there is no usable revocation data for the certificate"
            => "give a current CRL or OCSP answer, fetch one, or waive revocation";
        DataTooOld "revocation-data-too-old"
            "the revocation data is older than the time-stamp, so it would not count later"
            => "sign at level t, and extend the signature after the CA's next CRL";
        RevocationInDoubt "revocation-in-doubt"
            "the certificate is listed as revoked in data that cannot be relied on";
        DeltaUnavailable "delta-unavailable" "the delta CRL could not be had from its server"
            => "try again, or give that list";
        ServerLapsed "server-lapsed"
            "the server's path held at the token's time, but does not hold at present"
            => "validate as of a time when it held";
        ServerUnchecked "server-unchecked"
            "the token alone would save a revoked certificate, but its server's revocation is not checked"
            => "give a current CRL or OCSP answer for the server's path, or fetch one";
        StampInFuture "time-stamp-in-future" "the token is dated after the present,";
        StampOrder "time-stamp-order" "the token is older than one that it covers, which is dated";
        StampOtherServer "time-stamp-other-server"
            "the token names another server than its certificate does";
        Weak "weak" "a weak algorithm is used" => "allow weak algorithms";
        Unsupported "unsupported" "a signature, key or time-stamp is of a kind that is not supported";
        CustomCurve "custom-curve" "a key's explicit parameters match no named curve"
            => "allow custom curves";
        Malformed "malformed" "a part cannot be read";
        UnknownCriticalExtension "unknown-critical-extension" "a critical extension is unknown";
        ReferenceUnmatched "reference-unmatched"
            "a reference matches none of the values that come with it";
        OverBudget "over-budget" "validation stopped at its limit of work";
        FetchFailed "fetch-failed" "a server gave no usable answer";
    }
    Note {
        MatchesAsText "matches-as-text"
            "the document would match as text, with its line ends changed to CRLF";
        NoContentTimeStamp "no-content-time-stamp"
            "the signature has no time-stamp over the content, so Ukrainian software takes it for BES";
        LineEndsChanged "line-ends-changed"
            "what was signed is the text with its line ends changed to CRLF, as S/MIME has it";
        RevocationWaived "revocation-waived" "revocation was waived";
        WeakAllowed "weak-allowed" "a weak algorithm was allowed";
        RevokedLater "revoked-later" "the certificate was revoked after the time of validation,";
        StampSetAside "time-stamp-set-aside" "the signer was judged without the token dated";
        ServerRetired "server-retired"
            "the certificate was given up in good order, so earlier tokens hold; that was";
        UsageNotCritical "time-stamping-not-critical"
            "the usage timeStamping is not critical, though RFC 3161 asks for that";
        DataStale "revocation-data-stale" "a CRL or OCSP answer is stale: it was issued";
        DataAfterExpiry "revocation-data-after-expiry"
            "a CRL or OCSP answer was issued after the certificate expired,";
        DataUnusable "revocation-data-unusable" "a CRL or OCSP answer was set aside";
    }
    NotChecked {
        PartNotSigned "part-not-signed" "what no signature covers";
        ArchiveTimeStampNotChecked "archive-time-stamp-not-checked" "the archive time-stamp";
        NestedNotChecked "nested-not-checked" "the signed message that is this one's document";
        PathNotChecked "path-not-checked"
            "the chain to a trusted root, so anyone may have made the certificate";
        DatesNotChecked "dates-not-checked" "dates of certificates";
        UsageNotChecked "key-usage-not-checked" "key usage and other extensions";
        RevocationNotChecked "revocation-not-checked" "revocation";
        DeltaNotChecked "delta-not-checked" "the delta CRL, which was not given";
        NonceAbsent "nonce-absent" "the freshness of an OCSP answer that came without the nonce";
        TimeStampNotChecked "time-stamp-not-checked" "the signature time-stamp";
        ContentTimeStampNotChecked "content-time-stamp-not-checked" "the content time-stamp";
        StampedDataNotChecked "stamped-data-not-checked"
            "what the time-stamp is over, since that data was not given";
        CountersignatureNotChecked "countersignature-not-checked" "a countersignature";
        ReferencesNotChecked "references-not-checked"
            "references to certificates or revocation data";
        SigningTimeNotChecked "signing-time-not-checked" "the signer's own claim to have signed";
        AttributeNotChecked "attribute-not-checked" "an attribute";
        ValueNotChecked "value-not-checked" "a certificate, CRL or OCSP answer in the message";
        WrappingNotChecked "wrapping-not-checked" "what surrounds the signed message";
        AnchorNotChecked "anchor-not-checked" "a limit in the anchor, which is trusted as given";
    }
}
