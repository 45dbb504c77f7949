//! Signing documents, and raising their signatures. `_documents.py` has the public functions.

use std::time::Duration;

use bincurve::document::{Extend, Sign, Signer};
use bincurve::pki::Network;
use bincurve::{Hash, OsRandom};
use bincurve_http::Client;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::arguments::{Keys, all_certificates, parsed, wrapper};
use crate::call::{Call, Patient};
use crate::convert::{Data, Items, time, wrong_type};
use crate::error::Result;
use crate::report::{Outcome, findings};
use crate::streams::{Document, Message, Output};
use crate::trust::{Trust, timeout};

/// A key in a token or a service, which signs documents in place of a `SecretKey`.
///
/// `sign_digest(digest, hash)` gets the digest and its hash's name, and returns r and s, raw or in
/// DER. The signature is verified under the certificate before it is used.
#[pyclass(module = "bincurve", frozen)]
struct ExternalKey(Py<PyAny>);

#[pymethods]
impl ExternalKey {
    #[new]
    fn new(sign_digest: Bound<'_, PyAny>) -> PyResult<Self> {
        match sign_digest.is_callable() {
            true => Ok(Self(sign_digest.unbind())),
            false => Err(wrong_type("a function", &sign_digest)),
        }
    }
}

fn signer(key: &Bound<'_, PyAny>, certificates: Option<&Items>, call: &Call) -> Result<Signer> {
    let certificates = all_certificates(certificates)?;
    let Ok(external) = key.cast::<ExternalKey>() else {
        return Ok(Signer::new(key.extract::<Keys>()?.0, &certificates));
    };
    let (function, call) = (external.get().0.clone_ref(key.py()), call.clone());
    let sign = move |digest: &[u8], hash: Hash| {
        call.python(|py| {
            let signature = function
                .bind(py)
                .call1((PyBytes::new(py, digest), hash.name()))?;
            Ok(signature.extract::<Data>()?.to_vec())
        })
    };
    Ok(Signer::external(sign, &certificates))
}

/// The client of `trust`, or else the usual one, with what the call says.
fn client(trust: Option<&Trust>, seconds: Option<f64>, allow_private: bool) -> Result<Client> {
    let mut client = trust.map_or_else(Client::new, |trust| trust.client.clone());
    if allow_private {
        client = client.allow_private_addresses(true);
    }
    let wait: Option<Duration> = seconds.map(timeout).transpose()?;
    Ok(wait.into_iter().fold(client, Client::timeout))
}

/// Signs in any format.
#[pyfunction]
#[pyo3(signature = (
    format, documents, key, certificates = None, *, detached = false, level = None, tsa = None,
    trust = None, hash = None, add_to = None, transport = None, content_time_stamp = None,
    allow_expired = false, pem = false, signature = None, more_signers = false, reason = None,
    location = None, timeout = None, allow_private_addresses = false, out = None
))]
fn sign<'py>(
    py: Python<'py>,
    format: &str,
    documents: Vec<(Option<String>, Document)>,
    key: Bound<'py, PyAny>,
    certificates: Option<Items<'py>>,
    detached: bool,
    level: Option<&str>,
    tsa: Option<&str>,
    trust: Option<Bound<'py, Trust>>,
    hash: Option<&str>,
    add_to: Option<Message>,
    transport: Option<Bound<'py, PyDict>>,
    content_time_stamp: Option<bool>,
    allow_expired: bool,
    pem: bool,
    signature: Option<&str>,
    more_signers: bool,
    reason: Option<String>,
    location: Option<String>,
    timeout: Option<f64>,
    allow_private_addresses: bool,
    out: Option<Bound<'py, PyAny>>,
) -> Result<Outcome<'py>> {
    let (call, trust) = (Call::new(), trust.as_ref().map(Bound::get));
    let signer = signer(&key, certificates.as_ref(), &call)?;
    let mut job = Sign::new(&signer);
    (job.format, job.signature) = (format.parse()?, parsed(signature)?);
    (job.reason, job.location, job.more_signers) = (reason, location, more_signers);
    (job.detached, job.allow_expired, job.pem) = (detached, allow_expired, pem);
    (job.level, job.hash, job.transport) = (parsed(level)?, parsed(hash)?, wrapper(transport)?);
    (job.tsa, job.content_time_stamp) = (tsa, content_time_stamp);
    job.trust = trust.map(|trust| &trust.trust);
    job.online = trust.is_some_and(|trust| trust.online);

    let mut client = Patient(&call, client(trust, timeout, allow_private_addresses)?);
    let (mut out, now) = (Output::new(&call, out)?, time(None)?);
    let signed = call.run(py, || {
        let sources = documents.iter().map(|(name, document)| {
            (name.iter()).fold(document.source(&call), |source, name| source.named(name))
        });
        let mut sources: Vec<_> = sources.collect();
        let network = &mut Network::new(&mut client, &mut OsRandom)?;
        let earlier = add_to.as_ref().map(|earlier| earlier.source(&call));
        Ok(job.run(&mut sources, earlier, &mut out, now, Some(network))?)
    })?;
    Ok((out.finish(py)?, findings(py, &signed.findings)?))
}

/// Raises every signature of a file.
#[pyfunction]
#[pyo3(signature = (
    message, level, *, tsa = None, trust = None, content = None, text = false, pem = false,
    timeout = None, allow_private_addresses = false, out = None
))]
fn extend<'py>(
    py: Python<'py>,
    message: Message,
    level: &str,
    tsa: Option<&str>,
    trust: Option<Bound<'py, Trust>>,
    content: Option<Document>,
    text: bool,
    pem: bool,
    timeout: Option<f64>,
    allow_private_addresses: bool,
    out: Option<Bound<'py, PyAny>>,
) -> Result<Outcome<'py>> {
    let (call, trust) = (Call::new(), trust.as_ref().map(Bound::get));
    let mut job = Extend::new(level.parse()?);
    (job.tsa, job.text, job.pem) = (tsa, text, pem);
    job.trust = trust.map(|trust| &trust.trust);
    job.online = trust.is_some_and(|trust| trust.online);

    let mut client = Patient(&call, client(trust, timeout, allow_private_addresses)?);
    let (mut out, now) = (Output::new(&call, out)?, time(None)?);
    let extended = call.run(py, || {
        let network = &mut Network::new(&mut client, &mut OsRandom)?;
        let content = content.as_ref().map(|content| content.source(&call));
        (job.run(message.source(&call), content, &mut out, now, Some(network)))
            .map_err(|failure| message.blame(failure))
    })?;
    Ok((out.finish(py)?, findings(py, &extended.findings)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ExternalKey>()?;
    module.add_function(wrap_pyfunction!(sign, module)?)?;
    module.add_function(wrap_pyfunction!(extend, module)?)
}
