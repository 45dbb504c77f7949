//! Fetching OCSP answers, CRLs and issuers from the addresses in certificates.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::network::is_http;
use super::pool::Nonce;
use super::revocation::{Evidence, Question, Status};
use super::run::Run;
use super::{Code, Effect, Finding, OcspResponse, Purpose, Request, crl, ocsp};
use crate::asn1::write;
use crate::x509::Crl;
use crate::{Certificate, limits};

/// How many of a certificate's addresses of one kind are tried.
const MAX_ADDRESSES: usize = 3;

/// The outcome of each request so far. None is made twice.
#[derive(Default)]
pub(crate) struct Fetched {
    count: usize,
    issuers: BTreeSet<String>,
    lists: BTreeMap<String, Result<Crl, Finding>>,
    /// By address and certificate.
    answers: BTreeMap<(String, Vec<u8>), Result<OcspResponse, Finding>>,
}

pub(crate) fn failure(url: &str, why: impl core::fmt::Display) -> Finding {
    Finding::new(Code::FetchFailed).subject_is(url).with(why)
}

fn addresses<'a>(urls: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let urls = urls.into_iter().map(String::as_str);
    urls.filter(|url| is_http(url))
        .take(MAX_ADDRESSES)
        .collect()
}

/// Where the deltas of a certificate's complete list are published.
pub(crate) fn delta_urls<'a>(certificate: &'a Certificate, base: &'a Crl) -> Vec<&'a str> {
    let own = certificate
        .extensions()
        .into_iter()
        .flat_map(|all| &all.delta_crl_urls);
    addresses(own.chain(base.delta_urls()))
}

impl Run<'_, '_> {
    /// Asks the certificate's responders and, if they do not settle the matter, for its CRLs.
    pub(crate) fn status_online(&mut self, question: &Question) -> Status {
        let Ok(extensions) = question.certificate.extensions() else {
            return self.status_at_hand(question);
        };
        let mut failures = Vec::new();
        for url in addresses(&extensions.ocsp_urls) {
            let response = match self.fetch_answer(url, question) {
                Ok(response) => response,
                Err(failure) => {
                    failures.push(failure);
                    continue;
                }
            };
            let status = self.status_at_hand(question);
            let is_relied_on = matches!(&status.good,
                Some((Evidence::Answer(good, _), _)) if good.as_der() == response.as_der());
            if is_relied_on || status.revoked.is_some() {
                return Status { failures, ..status };
            }
        }

        let mut doubt = None;
        for url in addresses(extensions.crl_points.iter().flat_map(|point| &point.urls)) {
            let Some(base) = self.fetch_list(url, question, &mut failures) else {
                continue;
            };
            let is_current = |crl: &Crl| question.objection(&crl::dates(crl)).is_none();
            let urls = delta_urls(question.certificate, &base);
            let has_delta = urls.iter().any(|url| {
                // Just after a new complete list, the delta on the server may be the older.
                self.fetch_list(url, question, &mut failures)
                    .is_some_and(|delta| {
                        delta.is_delta_of(&base) && is_current(&delta)
                            || delta.this_update() <= base.this_update() && is_current(&delta)
                    })
            });
            let is_lacking = !has_delta && !urls.is_empty() && base.this_update() < question.time;
            doubt = is_lacking.then(|| question.finding(Code::DeltaUnavailable));
            if has_delta || is_current(&base) && base.covers(question.certificate) {
                break;
            }
        }
        let mut status = self.status_at_hand(question);
        status.doubts.extend(doubt);
        Status { failures, ..status }
    }

    fn fetch_answer(&mut self, url: &str, question: &Question) -> Result<OcspResponse, Finding> {
        let key = (url.into(), question.certificate.as_der().to_vec());
        if let Some(known) = self.fetched.answers.get(&key) {
            return known.clone();
        }
        let result = self.ask_responder(url, question);
        self.fetched.answers.insert(key, result.clone());
        result
    }

    fn ask_responder(&mut self, url: &str, question: &Question) -> Result<OcspResponse, Finding> {
        let failed = |error| failure(url, error);
        let nonce = self
            .network
            .as_mut()
            .map(|network| network.nonce())
            .transpose();
        let nonce = write::octets(&nonce.map_err(failed)?.unwrap_or_default());
        let body = ocsp::request(question.certificate, question.issuer, &nonce).map_err(failed)?;
        let answer = self.fetch(&Request::new(Purpose::Ocsp, url, Some(body)))?;
        let response = OcspResponse::from_der(&answer).map_err(failed)?;
        let nonce = match &response.fields().nonce {
            Some(found) if *found == nonce => Nonce::Sound,
            Some(_) => Nonce::Wrong,
            None => Nonce::Absent,
        };
        self.add_ocsp(&response, nonce);
        let serial = question.certificate.serial_number();
        let mut answers = response.fields().answers.iter();
        match nonce {
            Nonce::Wrong => Err(failure(url, "the answer has another request's nonce")),
            _ if answers.any(|answer| answer.serial_number == serial) => Ok(response),
            _ => Err(failure(url, "the answer is about another certificate")),
        }
    }

    /// A list that the certificate's CA signed.
    fn fetch_list(
        &mut self,
        url: &str,
        question: &Question,
        failures: &mut Vec<Finding>,
    ) -> Option<Crl> {
        if !self.fetched.lists.contains_key(url) {
            let answer = self.fetch(&Request::new(Purpose::Crl, url, None));
            let crl =
                answer.and_then(|der| Crl::from_der(&der).map_err(|error| failure(url, error)));
            crl.iter().for_each(|crl| self.local.add_crl(crl.clone()));
            self.fetched.lists.insert(url.into(), crl);
        }
        let crl = self.fetched.lists[url].clone();
        let crl = crl.and_then(|crl| match self.authenticate(&crl, question) {
            Ok(()) => Ok(crl),
            Err(crl::Fault::NotAuthentic(why) | crl::Fault::NotUnderstood(why)) => {
                Err(failure(url, why.detail().unwrap_or_default()))
            }
        });
        crl.map_err(|failure| failures.push(failure)).ok()
    }

    /// Asks for the issuers of `certificates`, until an address gives any certificate.
    pub(crate) fn fetch_issuers(
        &mut self,
        certificates: &[Certificate],
        failures: &mut Vec<Finding>,
    ) -> bool {
        let extensions = certificates
            .iter()
            .filter_map(|each| each.extensions().ok());
        for url in extensions.flat_map(|all| addresses(&all.issuer_urls)) {
            if self.network.is_none() || self.fetched.issuers.len() == limits::MAX_ISSUER_FETCHES {
                break;
            }
            if !self.fetched.issuers.insert(url.into()) {
                continue;
            }
            let answer = self.fetch(&Request::new(Purpose::Issuer, url, None));
            // RFC 5280 has the server give one certificate or a bundle, in DER.
            let found = answer.and_then(|der| {
                (Certificate::from_der(&der).map(|one| vec![one]))
                    .or_else(|_| crate::x509::bundle::certificates(&der))
                    .map_err(|_| failure(url, "it is neither a certificate nor a bundle in DER"))
            });
            match found {
                Ok(found) => {
                    found
                        .iter()
                        .for_each(|each| drop(self.add_certificate(each)));
                    return true;
                }
                Err(failure) => failures.push(failure.having(Effect::Note)),
            }
        }
        false
    }

    fn fetch(&mut self, request: &Request) -> Result<Vec<u8>, Finding> {
        self.fetched.count += 1;
        let answer = match &mut self.network {
            Some(network) if self.fetched.count <= limits::MAX_FETCHES => network.fetch(request),
            _ => Err("it was not asked, as the limit of requests is reached".into()),
        };
        answer.map_err(|why| failure(request.url(), why))
    }
}
