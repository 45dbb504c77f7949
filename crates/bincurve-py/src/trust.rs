//! Anchors, and the validation of documents and certificates under them.

use bincurve::OsRandom;
use bincurve::cms::Draft;
use bincurve::pki::{self, Level, Message, Network};
use bincurve_http::Client;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::certificate::Certificate;
use crate::contents::Contents;
use crate::convert::{Data, Items, time};
use crate::error::{Raised, Result};
use crate::issuing::RevocationList;
use crate::messages::warn;

type Load = fn(&mut pki::Trust, &[u8]) -> bincurve::Result<()>;

/// Whom to trust. Load it once: threads may share it, and it pickles.
///
/// `anchors` and `certificates` list `Certificate` objects or the contents of files, which may be
/// bundles. Only the anchors are trusted. With `online`, revocation data and missing issuers are
/// fetched, and a server has `timeout` seconds to answer.
#[pyclass(module = "bincurve", frozen)]
pub struct Trust {
    trust: pki::Trust,
    online: bool,
    client: Client,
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

fn to_python<'py>(
    py: Python<'py>,
    report: &pki::Report,
    content: Option<&[u8]>,
) -> Result<Bound<'py, PyAny>> {
    fn chains(
        signers: &[pki::SignerReport],
        out: &mut Vec<(Option<Certificate>, Vec<Certificate>)>,
    ) {
        for signer in signers {
            let path = signer.path().iter().cloned().map(Certificate);
            out.push((
                signer.certificate().cloned().map(Certificate),
                path.collect(),
            ));
            chains(signer.countersignatures(), out);
        }
    }
    let mut certificates = Vec::new();
    chains(report.signers(), &mut certificates);
    let content = content
        .filter(|_| report.is_valid())
        .map(|content| PyBytes::new(py, content));
    let arguments = (
        report.to_value().to_json(),
        report.to_string(),
        content,
        certificates,
    );
    Ok(py
        .import("bincurve._report")?
        .call_method1("build", arguments)?)
}

impl Trust {
    /// Gives `job` the network only if this is `online`.
    fn run<T>(&self, job: impl FnOnce(Option<&mut Network>) -> T) -> Result<T> {
        Ok(match self.online {
            true => job(Some(&mut Network::new(
                &mut self.client.clone(),
                &mut OsRandom,
            )?)),
            false => job(None),
        })
    }
}

/// What `sign_cms` adds to a signature, above CAdES-BES.
pub struct Raising<'a> {
    tsa: Option<&'a str>,
    trust: Option<&'a Trust>,
}

impl<'a> Raising<'a> {
    /// Refuses a level that lacks an argument, or that would ignore one.
    pub fn new(
        level: Option<&str>,
        tsa: Option<&'a str>,
        trust: Option<&'a Trust>,
    ) -> Result<Self> {
        match (level.map(str::parse).transpose()?, tsa, trust) {
            (None | Some(Level::Bes), None, None)
            | (None | Some(Level::T), Some(_), None)
            | (Some(Level::XLong), Some(_), Some(_)) => Ok(Self { tsa, trust }),
            _ => Err(Raised::unusable(
                r#"the level "bes" takes neither tsa nor trust, "t" takes tsa, and "x-long" takes both"#,
            )),
        }
    }

    pub fn apply(&self, py: Python<'_>, draft: &mut Draft) -> Result<()> {
        let Some(url) = self.tsa else {
            return Ok(());
        };
        let refused = |refusal| Raised::unusable(format!("nothing is signed: {refusal}"));
        let mut client = (self.trust).map_or_else(Client::new, |trust| trust.client.clone());
        let unchecked = py.detach(|| {
            let network = &mut Network::new(&mut client, &mut OsRandom)?;
            pki::add_time_stamp(draft, url, network).map_err(refused)
        })?;
        let Some(trust) = self.trust else {
            return Ok((unchecked.iter())
                .try_for_each(|each| warn(py, &format!("not checked: {each}")))?);
        };
        let now = time(None)?;
        let extended =
            py.detach(|| trust.run(|network| trust.trust.extend_to_x_long(draft, now, network)));
        extended?.map_err(refused)
    }
}

#[pymethods]
impl Trust {
    #[new]
    #[pyo3(signature = (
        anchors, certificates = None, crls = None, ocsp = None, revocation = true, online = false, *,
        allow_weak = false, allow_private_addresses = false, allow_custom_curve = false, timeout = 10.0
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
        timeout: f64,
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
        let timeout = (std::time::Duration::try_from_secs_f64(timeout).ok())
            .filter(|timeout| !timeout.is_zero())
            .ok_or_else(|| Raised::unusable("the timeout must be a positive number of seconds"))?;
        Ok(Self {
            trust,
            online,
            client: Client::new()
                .timeout(timeout)
                .allow_private_addresses(allow_private_addresses),
            recipe: (
                (anchors,).into_pyobject(py)?.into_any().unbind(),
                options.unbind(),
            ),
        })
    }

    /// Validates each signer of a CMS message, or a time-stamp token. Raises only if it cannot be
    /// read: look at the report's `verdict`.
    ///
    /// `content` is the document of a detached signature, and `at` stands for the present. With
    /// `allow_text`, a signature over `content` with CRLF for each LF counts too.
    #[pyo3(signature = (message, content = None, at = None, *, allow_text = false))]
    fn verify_cms<'py>(
        &self,
        py: Python<'py>,
        message: Contents<'_>,
        content: Option<Data<'_>>,
        at: Option<Bound<'py, PyAny>>,
        allow_text: bool,
    ) -> Result<Bound<'py, PyAny>> {
        let now = time(at.as_ref())?;
        let (report, attached) = py.detach(|| {
            let (message, attached) = message.parse(Message::load)?;
            let mut message = message.allow_text(allow_text);
            content.iter().for_each(|content| message.update(content));
            Ok::<_, Raised>((
                self.run(|network| self.trust.verify_cms(&message, now, network))?,
                attached,
            ))
        })?;
        to_python(py, &report, content.as_deref().or(attached.as_deref()))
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
        let report = py.detach(|| {
            self.run(|network| self.trust.verify_certificate(&leaf, &chain, now, network))
        })?;
        to_python(py, &report, None)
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
