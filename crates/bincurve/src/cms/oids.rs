//! The identifiers of kinds of content and of attributes.

pub(crate) use crate::asn1::oids::{DATA, ENCRYPTED_DATA, SIGNED_DATA};
use crate::asn1::{ObjectIdentifier, known};

pub(crate) const ENVELOPED_DATA: ObjectIdentifier = known("1.2.840.113549.1.7.3");
pub(crate) const AUTH_ENVELOPED_DATA: ObjectIdentifier = known("1.2.840.113549.1.9.16.1.23");
pub(crate) const TST_INFO: ObjectIdentifier = known("1.2.840.113549.1.9.16.1.4");

pub(crate) const CONTENT_TYPE: ObjectIdentifier = known("1.2.840.113549.1.9.3");
pub(crate) const MESSAGE_DIGEST: ObjectIdentifier = known("1.2.840.113549.1.9.4");
pub(crate) const SIGNING_TIME: ObjectIdentifier = known("1.2.840.113549.1.9.5");
pub(crate) const COUNTERSIGNATURE: ObjectIdentifier = known("1.2.840.113549.1.9.6");
/// RFC 6211.
pub(crate) const ALGORITHM_PROTECTION: ObjectIdentifier = known("1.2.840.113549.1.9.52");
/// RFC 2634, with SHA-1.
pub(crate) const SIGNING_CERTIFICATE: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.12");
/// RFC 5035, with any hash.
pub(crate) const SIGNING_CERTIFICATE_V2: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.47");

// CAdES (RFC 5126).
pub(crate) const SIGNATURE_TIME_STAMP: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.14");
pub(crate) const CONTENT_TIME_STAMP: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.20");
pub(crate) const CERTIFICATE_REFS: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.21");
pub(crate) const REVOCATION_REFS: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.22");
pub(crate) const CERTIFICATE_VALUES: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.23");
pub(crate) const REVOCATION_VALUES: ObjectIdentifier = known("1.2.840.113549.1.9.16.2.24");
/// The time-stamps of CAdES-X, over references. Like the older archive time-stamps they are not
/// checked, and so must stop a pass.
pub(crate) const REFERENCE_TIME_STAMPS: [ObjectIdentifier; 2] = [
    known("1.2.840.113549.1.9.16.2.25"),
    known("1.2.840.113549.1.9.16.2.26"),
];
/// EN 319 122-1, the third version.
pub(crate) const ARCHIVE_TIME_STAMP: ObjectIdentifier = known("0.4.0.1733.2.4");
/// The index of what that covers, in its token.
pub(crate) const ARCHIVE_INDEX: ObjectIdentifier = known("0.4.0.19122.1.5");
/// Its forerunners, which list whole attributes where it lists each value by itself.
pub(crate) const OLDER_ARCHIVE_INDEXES: [ObjectIdentifier; 2] =
    [known("0.4.0.19122.1.4"), known("0.4.0.1733.2.5")];
/// Earlier versions of the archive time-stamp, and the long-term validation attribute.
pub(crate) const OLDER_ARCHIVE_TIME_STAMPS: [ObjectIdentifier; 3] = [
    known("1.2.840.113549.1.9.16.2.27"),
    known("1.2.840.113549.1.9.16.2.48"),
    known("0.4.0.1733.2.2"),
];

/// What attributes are called in reports.
#[rustfmt::skip]
pub(super) const ATTRIBUTE_NAMES: &[(ObjectIdentifier, &str)] = &[
    (CONTENT_TYPE, "content type"),
    (MESSAGE_DIGEST, "message digest"),
    (SIGNING_TIME, "signing time"),
    (COUNTERSIGNATURE, "countersignature"),
    (ALGORITHM_PROTECTION, "algorithm protection"),
    (SIGNING_CERTIFICATE, "signing certificate"),
    (SIGNING_CERTIFICATE_V2, "signing certificate"),
    (SIGNATURE_TIME_STAMP, "signature time-stamp"),
    (CONTENT_TIME_STAMP, "content time-stamp"),
    (CERTIFICATE_REFS, "certificate references"),
    (REVOCATION_REFS, "revocation references"),
    (CERTIFICATE_VALUES, "certificate values"),
    (REVOCATION_VALUES, "revocation values"),
    (known("1.2.840.113549.1.9.15"), "S/MIME capabilities"),
    (known("1.2.840.113549.1.9.16.2.1"), "receipt request"),
    (known("1.2.840.113549.1.9.16.2.4"), "content hints"),
    (known("1.2.840.113549.1.9.16.2.15"), "signature policy"),
    (known("1.2.840.113549.1.9.16.2.16"), "commitment type"),
    (known("1.2.840.113549.1.9.16.2.17"), "signer's location"),
    (known("1.2.840.113549.1.9.16.2.18"), "signer's roles"),
    (REFERENCE_TIME_STAMPS[0], "time-stamp over the signature and references"),
    (REFERENCE_TIME_STAMPS[1], "time-stamp over the references"),
    (OLDER_ARCHIVE_TIME_STAMPS[0], "archive time-stamp"),
    (OLDER_ARCHIVE_TIME_STAMPS[1], "archive time-stamp"),
    (ARCHIVE_TIME_STAMP, "archive time-stamp"),
    (known("0.4.0.1733.2.1"), "media type"),
];

/// The kinds of ContentInfo, as errors name them.
#[rustfmt::skip]
pub(super) const KINDS: &[(ObjectIdentifier, &str)] = &[
    (DATA, "CMS plain data, which has no signature"),
    (SIGNED_DATA, "a signed message"),
    (ENVELOPED_DATA, "an enveloped message, which is encrypted"),
    (known("1.2.840.113549.1.7.4"), "PKCS#7 signed and enveloped data"),
    (known("1.2.840.113549.1.7.5"), "CMS digested data, which has no signature"),
    (ENCRYPTED_DATA, "CMS encrypted data"),
    (known("1.2.840.113549.1.9.16.1.2"), "CMS authenticated data, which has a MAC and no signature"),
    (known("1.2.840.113549.1.9.16.1.9"), "CMS compressed data"),
    (AUTH_ENVELOPED_DATA, "an enveloped message, which is encrypted"),
];
