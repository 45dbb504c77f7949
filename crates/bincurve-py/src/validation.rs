//! Running the library's validation, for `Trust` and for `check_signatures`.

use std::fs::File;

use bincurve::OsRandom;
use bincurve::document::{Source, Validate};
use bincurve::pki::{self, Network, Report};
use bincurve_http::Client;
use pyo3::prelude::*;

use crate::arguments::{all_certificates, demanded};
use crate::call::{Call, Patient};
use crate::convert::{Items, time};
use crate::error::Result;
use crate::report::{Content, to_python};
use crate::streams::{Document, Message};

/// With a `client`, what is missing is fetched. A file of any format that cannot be read gets a
/// report, as on the command line; for one CMS message that is an exception.
pub fn validate<'py>(
    py: Python<'py>,
    job: Validate,
    (file, content): (Message, Option<Document>),
    client: Option<Client>,
) -> Result<Bound<'py, PyAny>> {
    let (call, now) = (Call::new(), time(None)?);
    let path = file.named_path().filter(|_| !job.cms_only);
    let beside = |name: &str| {
        let found = path.and_then(|path| Validate::path_beside(path, name));
        let found = found.map(File::open).transpose()?;
        Ok(found.map(|found| call.watch(Source::file(found)).named(name)))
    };
    let mut job = job;
    job.beside = path.map(|_| &beside as _);
    let shared = content.as_ref().filter(|_| job.extract);
    let shared = shared
        .map(|content| content.bytes(py))
        .transpose()?
        .flatten();
    let outcome = call.run(py, || {
        let mut client = client.map(|client| Patient(&call, client));
        let network = client
            .as_mut()
            .map(|client| Network::new(client, &mut OsRandom));
        let given = content.as_ref().map(|content| match shared {
            Some(bytes) => call.watch(Source::shared(bytes)),
            None => content.source(&call),
        });
        Ok(job.run(
            file.source(&call),
            given,
            now,
            network.transpose()?.as_mut(),
        ))
    })?;
    let validation = match outcome {
        Ok(validation) => validation,
        Err(failure) => {
            let report = job.unreadable(file.name().as_deref(), &failure);
            let error = file.blame(failure);
            return match report.filter(|_| !file.may_be_name()) {
                Some(report) => to_python(py, &report, Vec::new(), Some(error.into())),
                None => Err(error),
            };
        }
    };
    let contents = validation.contents().iter().cloned().map(Into::into);
    to_python(py, validation.report(), contents.collect(), None)
}

/// Checks the mathematics of each signature in a CMS message, and nothing else. Anyone can put any
/// name in a certificate, so the report's `verdict` is None: `Trust.verify_cms` gives one.
///
/// The report is true, and has `content`, if every signature holds. `certificates` has any that the
/// message lacks. The other arguments are those of `Trust.verify_cms`.
#[pyfunction]
#[pyo3(signature = (
    message, content = None, certificates = None, *, signer = None, text = false,
    time_stamp = false, extract = None, allow_custom_curve = false
))]
fn check_signatures<'py>(
    py: Python<'py>,
    message: Message,
    content: Option<Document>,
    certificates: Option<Items<'py>>,
    signer: Option<Bound<'py, PyAny>>,
    text: bool,
    time_stamp: bool,
    extract: Option<bool>,
    allow_custom_curve: bool,
) -> Result<Bound<'py, PyAny>> {
    let mut trust = pki::Trust::new().allow_custom_curve(allow_custom_curve);
    for certificate in all_certificates(certificates.as_ref())? {
        trust.add_certificate(certificate);
    }
    let signers = demanded(signer)?;
    let mut job = Validate::new(&trust);
    (job.signatures_only, job.cms_only, job.signers) = (true, true, &signers);
    (job.text, job.time_stamp) = (text, time_stamp);
    job.extract = extract.unwrap_or(job.extract);
    validate(py, job, (message, content), None)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add(
        "REPORT_COLUMNS",
        pyo3::types::PyTuple::new(module.py(), Report::COLUMNS)?,
    )?;
    module.add_class::<Content>()?;
    module.add_class::<crate::streams::Digest>()?;
    module.add_function(wrap_pyfunction!(check_signatures, module)?)
}
