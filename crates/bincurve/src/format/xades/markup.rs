//! The XML that bincurve writes. It is ASCII, so it fits a document in any encoding.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::names::{self, DSIG, ENVELOPED, EXCLUSIVE, FILTER2, XADES, XADES_141};
use super::text::base64;
use crate::path::Finding;
use crate::x509::algorithm::SignatureAlgorithm;
use crate::x509::material::Material;
use crate::x509::ocsp;
use crate::{Bytes, Certificate, Hash, Time};

pub(crate) const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="no"?>"#;

/// Which signatures an enveloped one leaves out of what it signs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leaves {
    /// As in the state's examples. No signer can be added after it.
    Itself,
    /// As EU DSS does.
    All,
}

/// A document to sign.
pub(super) struct Subject {
    /// Empty for the document that holds the signature.
    pub uri: String,
    pub media_type: &'static str,
    pub leaves: Option<Leaves>,
    pub digest: Bytes,
}

/// All of a signature but what is computed over its own markup.
pub(super) struct Draft<'a> {
    pub id: String,
    pub algorithm: SignatureAlgorithm,
    pub subjects: Vec<Subject>,
    /// The signer's, and then its issuers'.
    pub certificates: &'a [Certificate],
    pub time: Time,
    /// The token of a time-stamp over the documents.
    pub content_stamp: Option<Vec<u8>>,
}

pub(crate) fn digest_markup(hash: Hash, digest: &[u8]) -> Result<String, Finding> {
    Ok(format!(
        r#"<ds:DigestMethod Algorithm="{}"/><ds:DigestValue>{}</ds:DigestValue>"#,
        names::hash_uri(hash)?,
        base64(digest),
    ))
}

fn transforms(leaves: Option<Leaves>) -> String {
    let first = match leaves {
        None => String::new(),
        Some(Leaves::Itself) => format!(r#"<ds:Transform Algorithm="{ENVELOPED}"/>"#),
        Some(Leaves::All) => format!(
            r#"<ds:Transform Algorithm="{FILTER2}"><dsig-filter2:XPath xmlns:dsig-filter2="{FILTER2}" Filter="subtract">/descendant::ds:Signature</dsig-filter2:XPath></ds:Transform>"#
        ),
    };
    format!(r#"<ds:Transforms>{first}<ds:Transform Algorithm="{EXCLUSIVE}"/></ds:Transforms>"#)
}

impl Draft<'_> {
    pub fn signed_properties(&self) -> Result<String, Finding> {
        let (Self { id, time, .. }, hash) = (self, self.algorithm.hash());
        let own = hash.digest(self.certificates[0].as_der());
        let own = digest_markup(hash, &own.map_err(|error| Finding::unusable(&error))?)?;
        let formats = self.subjects.iter().zip(1..).map(|(subject, number)| {
            format!(
                r##"<xades:DataObjectFormat ObjectReference="#{id}-{number}"><xades:MimeType>{}</xades:MimeType></xades:DataObjectFormat>"##,
                subject.media_type,
            )
        });
        let formats: String = formats.collect();
        let stamp = self.content_stamp.as_deref();
        let stamp = stamp.map(|token| time_stamp("xades:AllDataObjectsTimeStamp", "", token));
        Ok(format!(
            "<xades:SignedProperties Id=\"xades-{id}\"><xades:SignedSignatureProperties>\
             <xades:SigningTime>{time}</xades:SigningTime><xades:SigningCertificateV2><xades:Cert>\
             <xades:CertDigest>{own}</xades:CertDigest></xades:Cert></xades:SigningCertificateV2>\
             </xades:SignedSignatureProperties><xades:SignedDataObjectProperties>{formats}{}\
             </xades:SignedDataObjectProperties></xades:SignedProperties>",
            stamp.unwrap_or_default(),
        ))
    }

    /// `properties` is the digest of the signed properties.
    pub fn signed_info(&self, properties: &[u8]) -> Result<String, Finding> {
        let (id, hash) = (&self.id, self.algorithm.hash());
        let mut xml = format!(
            r#"<ds:SignedInfo><ds:CanonicalizationMethod Algorithm="{EXCLUSIVE}"/><ds:SignatureMethod Algorithm="{}"/>"#,
            names::signature_uri(self.algorithm)?,
        );
        // The state's examples have this attribute, with no value.
        let kind = if self.algorithm.is_dstu() {
            r#" Type="""#
        } else {
            ""
        };
        for (subject, number) in self.subjects.iter().zip(1..) {
            xml += &format!(
                r#"<ds:Reference Id="{id}-{number}"{kind} URI="{}">{}{}</ds:Reference>"#,
                subject.uri,
                (subject.leaves.map(|_| transforms(subject.leaves))).unwrap_or_default(),
                digest_markup(hash, &subject.digest)?,
            );
        }
        xml += &format!(
            r##"<ds:Reference Type="http://uri.etsi.org/01903#SignedProperties" URI="#xades-{id}">{}{}</ds:Reference></ds:SignedInfo>"##,
            transforms(None),
            digest_markup(hash, properties)?,
        );
        Ok(xml)
    }

    pub fn signature(&self, info: &str, value: &[u8], properties: &str) -> String {
        let (id, value) = (&self.id, base64(value));
        // A countersignature refers to this. The state's examples have none.
        let handle = (!self.algorithm.is_dstu()).then(|| format!(r#" Id="value-{id}""#));
        let handle = handle.unwrap_or_default();
        let certificates = each(
            "ds:X509Certificate",
            self.certificates.iter().map(Certificate::as_der),
        );
        format!(
            "<ds:Signature xmlns:ds=\"{DSIG}\" Id=\"{id}\">{info}\
             <ds:SignatureValue{handle}>{value}</ds:SignatureValue>\
             <ds:KeyInfo><ds:X509Data>{certificates}</ds:X509Data></ds:KeyInfo><ds:Object>\
             <xades:QualifyingProperties xmlns:xades=\"{XADES}\" Target=\"#{id}\">{properties}\
             </xades:QualifyingProperties></ds:Object></ds:Signature>"
        )
    }
}

/// The declarations of `ds` and `xades`, as attributes.
pub(super) fn declarations() -> String {
    format!(r#" xmlns:ds="{DSIG}" xmlns:xades="{XADES}""#)
}

/// An element around some markup, or nothing if that is empty.
pub(super) fn around(name: &str, attributes: &str, inside: &str) -> String {
    match inside {
        "" => String::new(),
        _ => format!("<{name}{attributes}>{inside}</{name}>"),
    }
}

fn each(name: &str, values: impl Iterator<Item = impl AsRef<[u8]>>) -> String {
    (values.map(|value| around(name, "", &base64(value.as_ref())))).collect()
}

pub(super) fn time_stamp(name: &str, attributes: &str, token: &[u8]) -> String {
    let token = each("xades:EncapsulatedTimeStamp", [token].iter());
    let inside = format!(r#"<ds:CanonicalizationMethod Algorithm="{EXCLUSIVE}"/>{token}"#);
    around(name, attributes, &inside)
}

/// The attributes of an element whose prefix is `xadesv141`.
pub(super) fn in_version_141(attributes: &str) -> String {
    format!(r#"{attributes} xmlns:xadesv141="{XADES_141}""#)
}

/// `CertificateValues` and `RevocationValues`, each if it has anything.
pub(super) fn values(material: &Material, attributes: &str) -> String {
    let certificates = material.certificates.iter().map(Certificate::as_der);
    let crls = material.crls.iter().map(|crl| crl.as_der());
    let responses = material
        .responses
        .iter()
        .map(|each| ocsp::wrap(each.as_der()));
    let status = around(
        "xades:CRLValues",
        "",
        &each("xades:EncapsulatedCRLValue", crls),
    ) + &around(
        "xades:OCSPValues",
        "",
        &each("xades:EncapsulatedOCSPValue", responses),
    );
    let certificates = each("xades:EncapsulatedX509Certificate", certificates);
    around("xades:CertificateValues", attributes, &certificates)
        + &around("xades:RevocationValues", attributes, &status)
}
