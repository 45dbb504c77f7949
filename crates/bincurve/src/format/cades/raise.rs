//! Raising a new signature to the levels T and X Long.

use alloc::vec::Vec;

use super::{Message, claims, references};
use crate::cms::{Content, Draft, SignedData, oids};
use crate::format::Refusal;
use crate::path::{Finding, Network, Trust};
use crate::standing::Report;
use crate::standing::judge::Inquiry;
use crate::standing::request::Server;
use crate::{Hash, Time};

/// The signer's hash, where servers can be expected to know it.
fn common_hash(draft: &Draft) -> Hash {
    Some(draft.hash())
        .filter(|&hash| crate::x509::ocsp::is_ukrainian(hash))
        .unwrap_or(Hash::Sha256)
}

/// Has the server at `url` stamp the signature (RFC 3161), which makes it CAdES-T.
pub fn add_time_stamp(
    draft: &mut Draft,
    url: &str,
    network: &mut Network,
) -> Result<Vec<Finding>, Refusal> {
    let (hash, is_from_certificate) = (common_hash(draft), false);
    let digest = hash.digest(draft.signature())?;
    let server = Server {
        url,
        is_from_certificate,
    };
    let (stamp, unchecked) =
        Trust::new().request_stamp(server, (hash, &digest), Time::MAX, network)?;
    draft.add_unsigned(&oids::SIGNATURE_TIME_STAMP, stamp.as_der());
    Ok(unchecked)
}

impl Trust {
    /// Embeds the signer's path and its revocation data in a signature that has a time-stamp.
    pub fn extend_to_x_long(
        &self,
        draft: &mut Draft,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<(), Refusal> {
        let mut data = SignedData::from_der(&draft.to_detached())?;
        let own = data
            .signer_infos()
            .last()
            .expect("it was signed")?
            .stated_digest()?;
        data.supplied = Some(Content::of_digests(
            [(own.0, crate::Bytes::from_slice(own.1))].into(),
        ));
        let claims = claims(&data);
        let own = &claims.signers[claims.signers.len() - 1];
        let gathered = self
            .gather(&claims, own, &Inquiry::at(now), network)
            .map_err(Refusal)?;
        for (oid, value) in references::write(&gathered, common_hash(draft), |_| false)? {
            draft.add_unsigned(&oid, &value);
        }
        Ok(())
    }

    /// Checks the mathematics of each signature, and lists all else as not checked.
    pub fn verify_signatures(&self, message: &Message) -> Report {
        let inquiry = Inquiry {
            preferred: &message.required,
            signatures_only: true,
            ..Inquiry::at(Time::MIN)
        };
        let mut report = self.judge(&message.claims(), &inquiry, None);
        report.demand(&message.required);
        report
    }
}
