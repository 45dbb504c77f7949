//! Fetching OCSP answers, CRLs and issuers from the addresses in certificates: no more than settles
//! a question.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Display;

use super::cache::{Data, Dated, Key};
use super::network::is_http;
use super::pool::{Nonce, Origin};
use super::question::{Evidence, Question, Status, Subject};
use super::run::{Item, Run};
use super::{Code, Effect, FetchPurpose, FetchRequest, Finding, OcspResponse, SKEW, crl, ocsp};
use crate::asn1::write;
use crate::x509::{Crl, bundle};
use crate::{Certificate, Hash, Result, Time, limits};

/// How many addresses are tried for one thing.
const MAX_ADDRESSES: usize = 3;
/// There may be a list for each reason.
const MAX_LIST_ADDRESSES: usize = 8;
/// For how long an issuer's certificate is kept.
const ISSUER_DAYS: i64 = 1;

/// The requests of one validation. None is made twice.
#[derive(Default)]
pub(crate) struct Fetched {
    /// What the nonces of OCSP requests are derived from. A request's nonce does not depend on how
    /// many went before it, which the cache changes between the runs of a replay.
    salt: Vec<u8>,
    count: usize,
    outcomes: BTreeMap<Key, Result<Data, Finding>>,
    /// Whether each came from the cache at first, and so may be asked for afresh, once.
    is_cached: BTreeMap<Key, bool>,
}

impl Fetched {
    pub fn new(salt: Vec<u8>) -> Self {
        Self {
            salt,
            ..Self::default()
        }
    }
}

pub(crate) fn failure(url: &str, why: impl Display) -> Finding {
    let finding = Finding::new(Code::FetchFailed).address_is(Some(url));
    let shown = String::from(finding.address().unwrap_or_default());
    finding.subject_is(shown).with(why)
}

fn addresses<'a>(urls: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let urls = urls.into_iter().map(String::as_str);
    urls.filter(|url| is_http(url))
        .take(MAX_ADDRESSES)
        .collect()
}

fn list_urls(certificate: &Certificate) -> impl Iterator<Item = &str> {
    let points = certificate.readable().crl_points.iter();
    (points
        .flat_map(|point| point.urls())
        .filter(|url| is_http(url)))
    .take(MAX_LIST_ADDRESSES)
}

/// Where the deltas of a certificate's complete list are published.
pub(super) fn delta_urls<'a>(certificate: &'a Certificate, base: &'a Crl) -> Vec<&'a str> {
    addresses(
        certificate
            .readable()
            .delta_crl_urls
            .iter()
            .chain(base.delta_urls()),
    )
}

/// Where a certificate says that its CRL is, or else its responder.
pub(super) fn revocation_address(certificate: &Certificate) -> Option<&str> {
    (list_urls(certificate).next()).or(addresses(&certificate.readable().ocsp_urls)
        .first()
        .copied())
}

/// Where a certificate says that its issuer's is.
pub(super) fn issuer_address(certificate: &Certificate) -> Option<&str> {
    addresses(&certificate.readable().issuer_urls)
        .first()
        .copied()
}

/// Reads an answer that should be in DER, and may be in PEM.
fn decode<T>(answer: &[u8], read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    match answer
        .trim_ascii_start()
        .starts_with(crate::text::pem::BEGIN)
    {
        true => read(&crate::text::pem::read(answer)?.1),
        false => read(answer),
    }
}

impl Status {
    /// Whether no server could add anything. A hold may have been lifted since an older word.
    fn is_revoked_for_sure(&self) -> bool {
        (self.revoked).is_some_and(|revoked| !revoked.is_hold() || revoked.is_fetched)
            || self.retired.is_some_and(|retired| retired.is_fetched)
    }

    fn is_settled(&self) -> bool {
        self.is_revoked_for_sure()
            || (self.good.as_ref()).is_some_and(|good| good.lacks_delta.is_none())
    }
}

impl Run<'_, '_> {
    /// Asks the certificate's responders and, if they do not settle the matter, for its CRLs.
    /// `status` is from the data at hand.
    pub(super) fn status_online(&mut self, question: &Question, mut status: Status) -> Status {
        // A responder may know more than data from before the time in question, and is cheap to ask.
        let is_past = !question.moment.is_present
            && (status.good.as_ref()).is_some_and(|good| question.is_fresh(good.this_update));
        if status.is_revoked_for_sure() || is_past {
            return status;
        }
        let mut failures = Vec::new();
        for url in addresses(&question.certificate.readable().ocsp_urls) {
            let key = Key::Answer(url.into(), question.certificate.as_der().to_vec());
            let result = self.fetch_answer(&key, url, question);
            status = self.status_at_hand(question);
            let is_relied_on = matches!((&result, status.good.as_ref().map(|good| &good.evidence)),
                (Ok(own), Some(Evidence::Answer(good, _))) if good.as_der() == own.as_der());
            if !is_relied_on {
                self.trust.cache.forget(&key);
            }
            match result {
                Ok(_) if status.is_settled() => break,
                Ok(_) => {}
                Err(failure) => failures.push(failure),
            }
        }
        // A responder is never worth a download of its own.
        if !status.is_settled() && question.subject != Subject::Responder {
            status = self.status_by_lists(question, status, &mut failures);
        }
        Status { failures, ..status }
    }

    fn status_by_lists(
        &mut self,
        question: &Question,
        status: Status,
        failures: &mut Vec<Finding>,
    ) -> Status {
        // A complete list that needs a delta, which could not be had.
        let mut lacking = None;
        let mut status = match status
            .good
            .as_ref()
            .and_then(|good| good.lacks_delta.clone())
        {
            Some(base) => {
                let delta = self.fetch_delta(question, &base, failures);
                let mut status = self.status_at_hand(question);
                lacking = (delta != Delta::Had).then_some(base);
                if delta != Delta::OfNewerList {
                    status.doubts.extend(delta_doubt(question, lacking));
                    return status;
                }
                status
            }
            None => status,
        };
        for url in list_urls(question.certificate) {
            let Some(mut base) = self.fetch_list(url, question, failures) else {
                continue;
            };
            let mut delta = self.fetch_delta(question, &base, failures);
            if delta == Delta::OfNewerList && self.refresh(&Key::List(url.into())) {
                base = self.fetch_list(url, question, failures).unwrap_or(base);
                delta = self.fetch_delta(question, &base, failures);
            }
            let is_replaced = |old: &mut Crl| {
                old.reasons_for(question.certificate) == base.reasons_for(question.certificate)
            };
            lacking.take_if(is_replaced);
            lacking = lacking.or((delta != Delta::Had).then_some(base));
            status = self.status_at_hand(question);
            if status.is_revoked_for_sure() || status.good.is_some() {
                break;
            }
        }
        status.doubts.extend(delta_doubt(question, lacking));
        status
    }

    fn fetch_delta(
        &mut self,
        question: &Question,
        base: &Crl,
        failures: &mut Vec<Finding>,
    ) -> Delta {
        let urls = delta_urls(question.certificate, base);
        let mut outcome = if urls.is_empty() {
            Delta::Had
        } else {
            Delta::Unavailable
        };
        for url in urls {
            let Some(delta) = self.fetch_list(url, question, failures) else {
                continue;
            };
            let source = Some((&Item::Crl(delta.clone()), Origin::Fetched));
            if self
                .objection(question, &crl::dates(&delta), source)
                .is_none()
            {
                // Just after a new complete list, the delta on the server may be the older.
                if delta.is_delta_of(base) || delta.this_update() <= base.this_update() {
                    return Delta::Had;
                }
                outcome = Delta::OfNewerList;
            }
        }
        outcome
    }

    /// A list that may speak for the certificate's CA.
    fn fetch_list(
        &mut self,
        url: &str,
        question: &Question,
        failures: &mut Vec<Finding>,
    ) -> Option<Crl> {
        let key = Key::List(url.into());
        let result = self.obtain(&key, url, question.moment.time, |run| {
            let answer = run.fetch(&FetchRequest::new(FetchPurpose::Crl, url, None))?;
            let crl = decode(&answer, Crl::from_der).map_err(|error| failure(url, error))?;
            let until = crl
                .next_update()
                .filter(|_| crl.this_update() <= run.horizon());
            Ok((Data::List(crl), until.unwrap_or(Time::MIN)))
        });
        let why = match result {
            Ok(Data::List(crl)) => match self.list_authority(question, &crl) {
                Ok(_) => return Some(crl),
                Err(why) => failure(url, why.detail().unwrap_or_default()).explained_by(&why),
            },
            Ok(_) => return None,
            Err(failure) => failure,
        };
        self.trust.cache.forget(&key);
        failures.push(why);
        None
    }

    fn fetch_answer(
        &mut self,
        key: &Key,
        url: &str,
        question: &Question,
    ) -> Result<OcspResponse, Finding> {
        let serial = question.certificate.serial_number();
        let result = self.obtain(key, url, question.moment.time, |run| {
            let (response, nonce) = run.ask_responder(url, question)?;
            let answers = response
                .fields()
                .answers
                .iter()
                .filter(|each| each.serial_number == serial);
            let until = answers.map(|answer| answer.next_update).min();
            let until =
                until.ok_or_else(|| failure(url, "the answer is about another certificate"))?;
            Ok((Data::Answer(response, nonce), until.unwrap_or(Time::MIN)))
        });
        match result? {
            Data::Answer(response, Nonce::Sound | Nonce::Absent) => Ok(response),
            _ => Err(failure(url, "the answer has another request's nonce")),
        }
    }

    fn ask_responder(
        &mut self,
        url: &str,
        question: &Question,
    ) -> Result<(OcspResponse, Nonce), Finding> {
        let failed = |error| failure(url, error);
        let seed = [
            &self.fetched.salt,
            url.as_bytes(),
            question.certificate.as_der(),
        ]
        .concat();
        let nonce = write::octets(&Hash::Sha256.digest(&seed).map_err(failed)?[..16]);
        let mut ask = |nonce| {
            let body = ocsp::request(question.certificate, question.issuer(), nonce);
            self.fetch(&FetchRequest::new(
                FetchPurpose::Ocsp,
                url,
                Some(body.map_err(failed)?),
            ))
        };
        let mut answer = ask(Some(&nonce))?;
        let is_refused = ocsp::may_refuse_nonce(&answer);
        if is_refused {
            answer = ask(None)?;
        }
        let response = OcspResponse::from_der(&answer).map_err(failed)?;
        let nonce = match &response.fields().nonce {
            Some(found) if *found == nonce => Nonce::Sound,
            Some(_) if !is_refused => Nonce::Wrong,
            _ => Nonce::Absent,
        };
        Ok((response, nonce))
    }

    /// Asks for the issuers of `certificates`, until an address gives any certificate.
    pub(super) fn fetch_issuers(
        &mut self,
        certificates: &[Certificate],
        failures: &mut Vec<Finding>,
    ) -> bool {
        let urls = certificates
            .iter()
            .flat_map(|each| addresses(&each.readable().issuer_urls));
        for url in urls.filter(|_| self.network.is_some()).collect::<Vec<_>>() {
            let key = Key::Issuers(url.into());
            let asked = (self.fetched.outcomes.keys()).filter(|key| matches!(key, Key::Issuers(_)));
            // What the cache gave has led nowhere, so the server may have something newer.
            let is_due = match self.fetched.outcomes.contains_key(&key) {
                true => self.refresh(&key),
                false => asked.count() < limits::MAX_ISSUER_FETCHES,
            };
            if !is_due {
                continue;
            }
            let result = self.obtain(&key, url, Time::MIN, |run| {
                let answer = run.fetch(&FetchRequest::new(FetchPurpose::Issuer, url, None))?;
                let read = |der: &[u8]| {
                    (Certificate::from_der(der).map(|one| vec![one]))
                        .or_else(|_| bundle::certificates(der))
                };
                let found = decode(&answer, read)
                    .map_err(|_| failure(url, "it is neither a certificate nor a bundle"))?;
                Ok((Data::Issuers(found), run.clock.plus_days(ISSUER_DAYS)))
            });
            match result {
                Ok(_) => return true,
                Err(failure) => failures.push(failure.having(Effect::Note)),
            }
        }
        false
    }

    /// What this validation has of `key` already, or else the cache, or else what `ask` gives. It is
    /// at hand from then on. A signature that is to last takes nothing cached from before `time`.
    fn obtain(
        &mut self,
        key: &Key,
        url: &str,
        time: Time,
        mut ask: impl FnMut(&mut Self) -> Result<Dated, Finding>,
    ) -> Result<Data, Finding> {
        if let Some(known) = self.fetched.outcomes.get(key) {
            return known.clone();
        }
        // The cache's answers count too, so that it changes no verdict.
        self.fetched.count += 1;
        if self.fetched.count > limits::MAX_FETCHES {
            return Err(failure(
                url,
                "it was not asked, as the limit of requests is reached",
            ));
        }
        let (trust, clock, mut is_cached) = (self.trust, self.clock, true);
        let mut outcome = trust.cache.get(key, clock, || {
            is_cached = false;
            ask(self)
        });
        let issued = match &outcome {
            Ok(Data::List(crl)) => crl.this_update(),
            Ok(Data::Answer(response, _)) => response.produced_at(),
            _ => Time::MAX,
        };
        if is_cached && self.lasting && issued < time.plus_seconds(-SKEW) {
            trust.cache.forget(key);
            outcome = trust.cache.get(key, clock, || ask(self));
        }
        match &outcome {
            Ok(Data::List(crl)) => self.local.add_crl(crl.clone(), Origin::Fetched),
            Ok(Data::Answer(response, nonce)) => self.add_ocsp(response, *nonce, Origin::Fetched),
            Ok(Data::Issuers(all)) => all.iter().for_each(|each| drop(self.add_certificate(each))),
            Err(_) => {}
        }
        self.fetched
            .is_cached
            .entry(key.clone())
            .or_insert(is_cached);
        self.fetched.outcomes.insert(key.clone(), outcome.clone());
        outcome
    }

    /// Lets `key` be asked for once more, if what we have of it came from the cache.
    fn refresh(&mut self, key: &Key) -> bool {
        let is_cached = (self.fetched.is_cached.get_mut(key)).is_some_and(core::mem::take);
        if is_cached {
            self.trust.cache.forget(key);
            self.fetched.outcomes.remove(key);
            self.fetched.count -= 1;
        }
        is_cached
    }

    fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, Finding> {
        let network = self
            .network
            .as_mut()
            .ok_or(String::from("there is no network"));
        (network.and_then(|network| network.fetch(request)))
            .map_err(|why| failure(request.url(), why))
    }
}

/// How asking for a complete list's delta ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delta {
    /// Or it has none.
    Had,
    OfNewerList,
    Unavailable,
}

fn delta_doubt(question: &Question, base: Option<Crl>) -> Option<Finding> {
    let base = base.filter(|base| base.this_update() < question.moment.time)?;
    let address = delta_urls(question.certificate, &base).first().copied();
    Some(question.finding(Code::DeltaUnavailable).address_is(address))
}
