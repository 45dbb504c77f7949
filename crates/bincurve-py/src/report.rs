//! Reports and findings, which `_report.py` makes plain data of, and the documents that passed.

use bincurve::Value;
use bincurve::document::Extracted;
use bincurve::pki::{Finding, Report, SignerReport};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyList, PyType};

use crate::call::Call;
use crate::certificate::Certificate;
use crate::error::Result;
use crate::streams::Output;

/// What a job wrote, unless that went to a file, and the findings to warn of.
pub type Outcome<'py> = (Option<Bound<'py, PyAny>>, Bound<'py, PyAny>);

/// A list of `Finding`s.
pub fn findings<'py>(py: Python<'py>, findings: &[Finding]) -> PyResult<Bound<'py, PyAny>> {
    if findings.is_empty() {
        return Ok(PyList::empty(py).into_any());
    }
    let json = Value::List(findings.iter().map(Finding::to_value).collect()).to_json();
    (py.import("bincurve._report")?).call_method1("findings", (json,))
}

/// A `Report`. `error` says why the file could not be read.
pub fn to_python<'py>(
    py: Python<'py>,
    report: &Report,
    contents: Vec<Content>,
    error: Option<PyErr>,
) -> Result<Bound<'py, PyAny>> {
    fn chains(signers: &[SignerReport], out: &mut Vec<(Option<Certificate>, Vec<Certificate>)>) {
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
    let (json, error) = (
        report.to_value().to_json(),
        error.map(|error| error.into_value(py)),
    );
    let arguments = (
        json,
        report.to_string(),
        report.rows(),
        contents,
        certificates,
        error,
    );
    Ok((py.import("bincurve._report")?).call_method1("build", arguments)?)
}

/// The very bytes that were signed. A long document waits in a temporary file until it is read.
#[pyclass(module = "bincurve", frozen)]
pub struct Content(Body);

enum Body {
    Kept(Extracted),
    Bytes(Option<String>, Py<PyAny>, u64),
}

impl From<Extracted> for Content {
    fn from(extracted: Extracted) -> Self {
        Self(Body::Kept(extracted))
    }
}

#[pymethods]
impl Content {
    #[new]
    pub fn new(name: Option<String>, data: Bound<'_, PyAny>) -> PyResult<Self> {
        let size = data.extract::<PyBackedBytes>()?.len() as u64;
        Ok(Self(Body::Bytes(name, data.unbind(), size)))
    }

    /// Its name, which may be a stranger's text: never use it as a path unchecked.
    #[getter]
    fn name(&self) -> Option<&str> {
        match &self.0 {
            Body::Kept(extracted) => extracted.name(),
            Body::Bytes(name, ..) => name.as_deref(),
        }
    }

    /// Its length in bytes.
    #[getter]
    fn size(&self, py: Python<'_>) -> u64 {
        match &self.0 {
            // Another thread may hold its lock, and be waiting for the GIL.
            Body::Kept(extracted) => py.detach(|| extracted.size()),
            Body::Bytes(.., size) => *size,
        }
    }

    /// All of it, as bytes.
    fn read<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        match &self.0 {
            Body::Bytes(_, data, _) => Ok(Some(data.bind(py).clone())),
            Body::Kept(_) => self.give(py, None),
        }
    }

    /// Writes it to a binary file, in pieces.
    fn write_to(&self, out: Bound<'_, PyAny>) -> Result<()> {
        self.give(out.py(), Some(out)).map(drop)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Content of {} bytes>", self.size(py))
    }

    #[allow(clippy::type_complexity)]
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> Result<(
        Bound<'py, PyType>,
        (Option<&str>, Option<Bound<'py, PyAny>>),
    )> {
        Ok((py.get_type::<Self>(), (self.name(), self.read(py)?)))
    }
}

impl Content {
    fn give<'py>(
        &self,
        py: Python<'py>,
        out: Option<Bound<'py, PyAny>>,
    ) -> Result<Option<Bound<'py, PyAny>>> {
        let call = Call::new();
        let mut out = Output::new(&call, out)?;
        match &self.0 {
            Body::Kept(extracted) => call.run(py, || Ok(extracted.write_to(&mut out)?)),
            Body::Bytes(_, data, _) => {
                let data: PyBackedBytes = data.extract(py).map_err(PyErr::from)?;
                call.run(py, || Ok(std::io::Write::write_all(&mut out, &data)?))
            }
        }?;
        out.finish(py)
    }
}
