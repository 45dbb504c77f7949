//! Describing certificates, bundles, requests and revocation lists.

use alloc::vec;
use alloc::vec::Vec;

use crate::load::item::{CRL, Item, Kind, REQUEST, bundle_items};
use crate::x509::{Crl, Request, Revocation};
use crate::{Certificate, Error, Inspection, LoadOptions, Result, Value, limits};

/// A longer list shows only its count: one of a million entries would fill the memory many times.
const MAX_SHOWN_ENTRIES: usize = 10_000;

fn texts<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::List(
        items
            .into_iter()
            .map(|item| Value::text(item.as_ref()))
            .collect(),
    )
}

/// Describes the file if it is a bundle, a request or a revocation list.
pub(super) fn describe(data: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    let items = match bundle_items(data, limits::MAX_CRL_LEN) {
        Err(error @ Error::LimitExceeded { .. }) => return Some(Err(error)),
        items => items.ok()?,
    };
    // The comparison below branches on what it compares.
    if items[0].kind.is_secret() {
        return None;
    }
    let (first, encoding) = (&items[0], Value::text(items[0].encoding.name()));
    let several = items
        .iter()
        .any(|item| item.kind == first.kind && item.bytes != first.bytes);
    let of = |kind, describe: &dyn Fn(&mut Inspection) -> Result<()>| {
        Some(Ok(Inspection::of(kind, |out| {
            out.push("encoding", encoding.clone());
            describe(out)
        })))
    };
    match first.kind {
        Kind::Certificate if first.bundled || several => {
            of("certificate bundle", &|out| out.bundle(&items, options))
        }
        _ if first.kind == CRL && (first.bundled || several) => {
            of("certificate bundle", &|out| out.bundle(&items, options))
        }
        _ if first.kind == CRL => of("revocation list", &|out| {
            out.crl(&Crl::from_der(&first.bytes)?, true)
        }),
        _ if first.kind == REQUEST => of("certificate request", &|out| {
            out.request(&Request::load(data)?, options)
        }),
        _ => None,
    }
}

/// One certificate, as [`inspect`](super::inspect::inspect) shows a file of it.
pub(crate) fn certificate(certificate: &Certificate, options: &LoadOptions) -> Inspection {
    Inspection::of("certificate", |out| {
        out.certificate(certificate, options)?;
        if let Some(key) = certificate.any_key(options)?.binary() {
            out.public_key(key);
        }
        Ok(())
    })
}

fn entry(entry: Revocation) -> Value {
    Value::Record(vec![
        ("serial_number", Value::hex(&entry.serial_number)),
        ("time", Value::text(entry.time)),
        ("reason", entry.reason.map_or(Value::Null, Value::text)),
    ])
}

impl Inspection {
    /// All of a certificate but its point.
    pub(super) fn certificate(
        &mut self,
        certificate: &Certificate,
        options: &LoadOptions,
    ) -> Result<()> {
        let optional = |text: Option<&str>| text.map_or(Value::Null, Value::text);
        self.push("subject", Value::text(certificate.subject()));
        self.push("issuer", Value::text(certificate.issuer()));
        self.push("serial_number", Value::hex(certificate.serial_number()));
        let [not_before, not_after] = certificate.validity_texts();
        self.push("not_before", Value::Text(not_before));
        self.push("not_after", Value::Text(not_after));
        self.push(
            "signature_algorithm",
            Value::Text(certificate.signature_algorithm()),
        );
        let extensions = certificate.readable();
        for (key, identifier) in [
            ("subject_key_identifier", &extensions.subject_key_identifier),
            (
                "authority_key_identifier",
                &extensions.authority_key_identifier,
            ),
        ] {
            if let Some(identifier) = identifier {
                self.push(key, Value::hex(identifier));
            }
        }
        for (key, attribute) in crate::x509::holder::NAME_FIELDS {
            let text = certificate.subject().get(attribute);
            self.push(
                key,
                text.map(crate::asn1::string::escape)
                    .map_or(Value::Null, Value::Text),
            );
        }
        self.push("qualified", Value::Flag(certificate.is_qualified()));
        self.push("rnokpp", optional(certificate.rnokpp()));
        self.push("edrpou", optional(certificate.edrpou()));
        self.push("usages", texts(certificate.usages()));
        self.push("ca", Value::Flag(certificate.is_ca()));
        if let Some(length) = extensions
            .basic_constraints
            .and_then(|basic| basic.path_length)
        {
            self.push("path_length", Value::Number(length));
        }
        let crl_urls = extensions.crl_points.iter().flat_map(|point| point.urls());
        let crl_urls: Vec<_> = crl_urls.map(Into::into).collect();
        for (key, list) in [
            ("policies", extensions.policies.iter().collect::<Vec<_>>()),
            ("qc_statements", extensions.qc_statements.iter().collect()),
            ("crl_urls", crl_urls.iter().collect()),
            ("delta_crl_urls", extensions.delta_crl_urls.iter().collect()),
            ("ocsp_urls", extensions.ocsp_urls.iter().collect()),
            ("issuer_urls", extensions.issuer_urls.iter().collect()),
            ("tsa_urls", extensions.tsa_urls.iter().collect()),
            (
                "unknown_critical_extensions",
                extensions.unknown_critical.iter().collect(),
            ),
        ] {
            if !list.is_empty() {
                self.push(
                    key,
                    texts(
                        list.into_iter()
                            .map(|text| crate::asn1::string::escape(text)),
                    ),
                );
            }
        }
        match certificate.any_key(options) {
            Ok(key) if key.binary().is_none() => self.push("key", Value::Text(key.name())),
            _ => self.spki(certificate.key_der(), options)?,
        }
        Ok(())
    }

    /// A certificate whose key cannot be used is listed with that problem, and is no fault of the
    /// bundle.
    fn bundle(&mut self, items: &[Item], options: &LoadOptions) -> Result<()> {
        let of_kind = |kind| items.iter().filter(move |item| item.kind == kind);
        let mut fault = Ok(());
        let mut unreadable = |kind, error: Error| {
            fault = Err(error.clone());
            Inspection::of(kind, |_| Err(error))
        };
        let certificates: Vec<_> = of_kind(Kind::Certificate)
            .map(|item| match Certificate::from_der(&item.bytes) {
                Ok(each) => certificate(&each, options),
                Err(error) => unreadable("certificate", error),
            })
            .collect();
        let crls: Vec<_> = of_kind(CRL)
            .map(|item| match Crl::from_der(&item.bytes) {
                Ok(each) => Inspection::of("revocation list", |out| out.crl(&each, false)),
                Err(error) => unreadable("revocation list", error),
            })
            .collect();
        let usable = certificates.iter().filter(|each| each.problem().is_none());
        self.push("count", Value::Number(certificates.len() as u64));
        self.push("usable", Value::Number(usable.count() as u64));
        self.push(
            "certificates",
            Value::List(certificates.iter().map(Self::to_value).collect()),
        );
        if !crls.is_empty() {
            self.push(
                "revocation_lists",
                Value::List(crls.iter().map(Self::to_value).collect()),
            );
        }
        fault
    }

    fn request(&mut self, request: &Request, options: &LoadOptions) -> Result<()> {
        self.push("subject", Value::text(request.subject()));
        self.push(
            "signature_algorithm",
            Value::Text(request.signature_algorithm()),
        );
        self.spki(request.key_der(), options)?;
        self.public_key(&request.verifying_key(options)?);
        Ok(())
    }

    fn crl(&mut self, crl: &Crl, with_entries: bool) -> Result<()> {
        self.push("issuer", Value::text(crl.issuer()));
        self.push("this_update", Value::text(crl.this_update()));
        self.push(
            "next_update",
            crl.next_update().map_or(Value::Null, Value::text),
        );
        for (key, bytes) in [
            ("number", crl.number()),
            ("delta_base", crl.delta_base()),
            ("authority_key_identifier", crl.authority_key_identifier()),
        ] {
            self.push(key, bytes.map_or(Value::Null, Value::hex));
        }
        self.push(
            "signature_algorithm",
            Value::Text(crl.signature_algorithm()),
        );
        self.push("count", Value::Number(crl.len() as u64));
        if with_entries && crl.len() <= MAX_SHOWN_ENTRIES {
            self.push("entries", Value::List(crl.entries().map(entry).collect()));
        }
        Ok(())
    }
}
