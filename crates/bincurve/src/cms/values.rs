//! The certificates and revocation data in a signed message, wherever they stand.

use super::frame::elements;
use super::{SignedData, SignerInfo, oids};
use crate::Result;
use crate::asn1::{ObjectIdentifier, Reader, SEQUENCE, context, known, write};
use crate::x509::material::Material;
use crate::x509::ocsp::{self, OcspResponse};

const WHAT: &str = "CAdES value";

/// The formats of an OCSPResponse (RFC 5940) and of a BasicOCSPResponse among revocation data.
const OCSP_FORMATS: [ObjectIdentifier; 2] = [known("1.3.6.1.5.5.7.16.2"), ocsp::BASIC];

/// One of them, in DER.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Certificate(&'a [u8]),
    Crl(&'a [u8]),
    Response(&'a [u8]),
}

impl<'a> Part<'a> {
    /// What a RevocationInfoChoice holds, if it is of a known format.
    pub fn of_choice(choice: &'a [u8]) -> Option<Self> {
        if choice[0] == SEQUENCE {
            return Some(Self::Crl(choice));
        }
        let mut other = Reader::new(choice, WHAT).nested(context(1)).ok()?;
        (OCSP_FORMATS.contains(&other.oid().ok()?)).then(|| Self::Response(other.rest()))
    }

    /// Shows `visit` what one value of an attribute holds (RFC 5126, section 6.3).
    pub fn of_value(
        oid: &ObjectIdentifier,
        value: &'a [u8],
        visit: &mut dyn FnMut(Self),
    ) -> Result<()> {
        let list = |der| Ok::<_, crate::Error>(elements(Reader::whole_sequence(der, WHAT)?.rest()));
        if *oid == oids::CERTIFICATE_VALUES {
            list(value)?.map(Self::Certificate).for_each(visit);
        } else if *oid == oids::REVOCATION_VALUES {
            let mut fields = Reader::whole_sequence(value, WHAT)?;
            for (number, part) in [(0, Self::Crl as fn(_) -> _), (1, Self::Response)] {
                if let Some(der) = fields.optional(context(number))? {
                    list(der)?.map(part).for_each(&mut *visit);
                }
            }
            fields.finish()?;
        }
        Ok(())
    }

    /// Whether this is the certificate, the CRL or the BasicOCSPResponse `der`.
    pub fn is(self, der: &[u8]) -> bool {
        match self {
            Self::Certificate(own) | Self::Crl(own) => own == der,
            // An OCSPResponse ends with the basic one.
            Self::Response(own) => own.ends_with(der),
        }
    }

    fn add_to(self, material: &mut Material) {
        match self {
            Self::Certificate(der) => material.add_certificate(der),
            Self::Crl(der) => material.add_crl(der),
            Self::Response(der) => material.add_response(der),
        }
    }
}

/// The RevocationInfoChoice for an OCSP response.
pub(crate) fn response_choice(response: &OcspResponse) -> alloc::vec::Vec<u8> {
    let fields: [&[u8]; 2] = [
        &write::oid(&OCSP_FORMATS[0]),
        &ocsp::wrap(response.as_der()),
    ];
    write::element(context(1), &fields)
}

impl SignedData {
    /// All that the message and its signers carry, but for what is inside their time-stamps.
    pub(crate) fn material(&self) -> Material {
        fn of_signer(info: SignerInfo, material: &mut Material) {
            for oid in [oids::CERTIFICATE_VALUES, oids::REVOCATION_VALUES] {
                for value in info.unsigned.values(&oid) {
                    let read = Part::of_value(&oid, value, &mut |part| part.add_to(material));
                    material.note(read);
                }
            }
            (info.countersignatures().flatten()).for_each(|each| of_signer(each, material));
        }

        let mut material = Material::default();
        material.certificates.extend_from_slice(&self.certificates);
        let choices = self.revocation_choices().filter_map(Part::of_choice);
        choices.for_each(|part| part.add_to(&mut material));
        (self.signer_infos().flatten()).for_each(|info| of_signer(info, &mut material));
        material
    }
}
