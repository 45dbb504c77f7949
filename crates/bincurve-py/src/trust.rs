//! Anchors, and the validation of documents and certificates under them.

use std::time::Duration;

use bincurve::OsRandom;
use bincurve::document::Validate;
use bincurve::pki::{self, Network};
use bincurve_http::Client;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::arguments::{Keys, demanded};
use crate::call::{Call, Patient};
use crate::certificate::Certificate;
use crate::contents::Contents;
use crate::convert::{Items, time};
use crate::error::{Raised, Result};
use crate::issuing::RevocationList;
use crate::report::to_python;
use crate::streams::{Document, Message};
use crate::validation::validate;

type Load = fn(&mut pki::Trust, &[u8]) -> bincurve::Result<()>;

/// Whom to trust. Load it once: threads may share it, and it pickles.
///
/// `anchors` and `certificates` list `Certificate` objects or the contents of files, which may be
/// bundles. Only the anchors are trusted. With `online`, revocation data and missing issuers are
/// fetched, and a server has `timeout` seconds to answer, by default 10.
#[pyclass(module = "bincurve", frozen)]
pub struct Trust {
    pub trust: pki::Trust,
    pub online: bool,
    pub client: Client,
    /// The arguments that make it again.
    recipe: (Py<PyAny>, Py<PyDict>),
}

/// Gives each item to `load`, and returns their bytes.
fn load_each<'py>(
    trust: &mut pki::Trust,
    items: Option<&Items<'py>>,
    load: Load,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let trust = std::cell::RefCell::new(trust);
    let each = |item: &Bound<'py, PyAny>| {
        let take = |data: &[u8]| {
            load(&mut trust.borrow_mut(), data).map(|()| PyBytes::new(item.py(), data))
        };
        match (item.cast::<Certificate>(), item.cast::<RevocationList>()) {
            (Ok(certificate), _) => Ok(take(certificate.get().0.as_der())?),
            (_, Ok(list)) => Ok(take(list.get().0.as_der())?),
            _ => item.extract::<Contents>()?.parse(take),
        }
    };
    items.map_or(Ok(Vec::new()), |items| items.each(each))
}

/// How long to wait for a server.
pub fn timeout(seconds: f64) -> Result<Duration> {
    (Duration::try_from_secs_f64(seconds).ok())
        .filter(|timeout| !timeout.is_zero())
        .ok_or_else(|| Raised::unusable("the timeout must be a positive number of seconds"))
}

impl Trust {
    /// The client, if validation may use it.
    fn fetcher(&self) -> Option<Client> {
        self.online.then(|| self.client.clone())
    }
}

#[pymethods]
impl Trust {
    #[new]
    #[pyo3(signature = (
        anchors, certificates = None, crls = None, ocsp = None, revocation = true, online = false, *,
        allow_weak = false, allow_private_addresses = false, allow_custom_curve = false, timeout = None
    ))]
    fn new<'py>(
        py: Python<'py>,
        anchors: Items<'py>,
        certificates: Option<Items<'py>>,
        crls: Option<Items<'py>>,
        ocsp: Option<Items<'py>>,
        revocation: bool,
        online: bool,
        allow_weak: bool,
        allow_private_addresses: bool,
        allow_custom_curve: bool,
        timeout: Option<f64>,
    ) -> Result<Self> {
        let mut trust = (pki::Trust::new().revocation(revocation))
            .allow_weak(allow_weak)
            .allow_custom_curve(allow_custom_curve);
        let anchors = load_each(&mut trust, Some(&anchors), pki::Trust::load_anchors)?;
        if anchors.is_empty() {
            return Err(Raised::unusable("give at least one anchor"));
        }
        let options = PyDict::new(py);
        let lists: [(_, _, Load); 3] = [
            ("certificates", certificates, pki::Trust::load_certificates),
            ("crls", crls, pki::Trust::load_crls),
            ("ocsp", ocsp, pki::Trust::load_ocsp),
        ];
        for (name, items, load) in lists {
            options.set_item(name, load_each(&mut trust, items.as_ref(), load)?)?;
        }
        for (name, flag) in [
            ("revocation", revocation),
            ("online", online),
            ("allow_weak", allow_weak),
            ("allow_private_addresses", allow_private_addresses),
            ("allow_custom_curve", allow_custom_curve),
        ] {
            options.set_item(name, flag)?;
        }
        options.set_item("timeout", timeout)?;
        let timeout = timeout.map(self::timeout).transpose()?;
        Ok(Self {
            trust,
            online,
            client: (timeout.into_iter().fold(Client::new(), Client::timeout))
                .allow_private_addresses(allow_private_addresses),
            recipe: (
                (anchors,).into_pyobject(py)?.into_any().unbind(),
                options.unbind(),
            ),
        })
    }

    /// Gives a verdict on a signed file of any format, and on any message inside it. A file that
    /// cannot be read is indeterminate, and the report's `error` says why.
    ///
    /// `file` is bytes, a binary file or a `Path`, and so is `content`, the document of a detached
    /// signature. With a `Path` and no `content`, that of `x.pdf.p7s` is sought as `x.pdf`. `key`
    /// opens envelopes on the way. The other arguments are those of `verify_cms`.
    #[pyo3(signature = (
        file, content = None, at = None, signer = None, *, key = None, text = false,
        time_stamp = false, extract = None
    ))]
    fn validate<'py>(
        &self,
        py: Python<'py>,
        file: Message,
        content: Option<Document>,
        at: Option<Bound<'py, PyAny>>,
        signer: Option<Bound<'py, PyAny>>,
        key: Option<Keys>,
        text: bool,
        time_stamp: bool,
        extract: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        let (signers, mut job) = (demanded(signer)?, Validate::new(&self.trust));
        (job.signers, job.at) = (&signers, at.map(|at| time(Some(&at))).transpose()?);
        (job.text, job.time_stamp) = (text, time_stamp);
        job.extract = extract.unwrap_or(job.extract);
        job.keys = key.as_ref().map(|keys| &keys.0);
        validate(py, job, (file, content), self.fetcher())
    }

    /// Gives a verdict on one CMS message. Raises only if it cannot be read: look at the report.
    ///
    /// `content` is the document of a detached signature, and `at` stands for the present. `signer`
    /// is the certificate of one who must have signed, or a list of them. With `text`, a signature
    /// over `content` with CRLF for each LF counts too. `time_stamp` accepts a time-stamp token
    /// alone, which anyone can get. With `extract=False` the document is not kept.
    #[pyo3(signature = (
        message, content = None, at = None, signer = None, text = false, time_stamp = false, *,
        extract = None
    ))]
    fn verify_cms<'py>(
        &self,
        py: Python<'py>,
        message: Message,
        content: Option<Document>,
        at: Option<Bound<'py, PyAny>>,
        signer: Option<Bound<'py, PyAny>>,
        text: bool,
        time_stamp: bool,
        extract: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        let (signers, mut job) = (demanded(signer)?, Validate::new(&self.trust));
        (job.signers, job.at) = (&signers, at.map(|at| time(Some(&at))).transpose()?);
        (job.text, job.time_stamp) = (text, time_stamp);
        job.extract = extract.unwrap_or(job.extract);
        job.cms_only = true;
        validate(py, job, (message, content), self.fetcher())
    }

    /// Validates a `Certificate`, or the leaf of a chain in a file's contents.
    #[pyo3(signature = (certificate, at = None))]
    fn verify_certificate<'py>(
        &self,
        py: Python<'py>,
        certificate: Bound<'py, PyAny>,
        at: Option<Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        let now = time(at.as_ref())?;
        let (leaf, chain) = match certificate.cast::<Certificate>() {
            Ok(leaf) => (leaf.get().0.clone(), Vec::new()),
            Err(_) => certificate.extract::<Contents>()?.parse(|data| {
                Ok((
                    bincurve::Certificate::load(data)?,
                    bincurve::Certificate::load_all(data)?,
                ))
            })?,
        };
        let (call, clock) = (Call::new(), time(None)?);
        let report = call.run(py, || {
            let mut client = self.fetcher().map(|client| Patient(&call, client));
            let network = client
                .as_mut()
                .map(|client| Network::new(client, &mut OsRandom));
            let mut network = network.transpose()?;
            Ok(self
                .trust
                .verify_certificate_at(&leaf, &chain, now, clock, network.as_mut()))
        })?;
        to_python(py, &report, Vec::new(), None)
    }

    fn __getnewargs_ex__(&self, py: Python<'_>) -> PyResult<(Py<PyAny>, Py<PyDict>)> {
        Ok((
            self.recipe.0.clone_ref(py),
            self.recipe.1.bind(py).copy()?.unbind(),
        ))
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.trust)
    }
}
