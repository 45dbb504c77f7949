//! The arguments that the jobs on documents share.

use std::str::FromStr;

use bincurve::cms::Transport;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyMemoryView, PyString};

use crate::certificate::Certificate;
use crate::contents::Contents;
use crate::convert::{Items, wrong_type};
use crate::error::{Raised, Result};
use crate::secret_key::SecretKey;
use crate::store::KeyStore;

/// A `KeyStore`, or a `SecretKey` as a store of one.
pub struct Keys(pub bincurve::KeyStore);

impl<'py> FromPyObject<'_, 'py> for Keys {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match (object.cast::<KeyStore>(), object.cast::<SecretKey>()) {
            (Ok(store), _) => Ok(Self(store.get().0.clone())),
            (_, Ok(key)) => Ok(Self(key.get().0.clone().into())),
            _ => Err(wrong_type("a KeyStore or a SecretKey", &object)),
        }
    }
}

type Certificates = Vec<bincurve::Certificate>;

/// The certificates of a list whose items are `Certificate`s, or the contents of files.
fn load_each(
    items: &Items,
    load: fn(&[u8]) -> bincurve::Result<Certificates>,
) -> Result<Certificates> {
    let each = |item: &Bound<'_, PyAny>| match item.cast::<Certificate>() {
        Ok(certificate) => Ok(vec![certificate.get().0.clone()]),
        Err(_) => item.extract::<Contents>()?.parse(load),
    };
    Ok(items.each(each)?.concat())
}

/// Every certificate of each file.
pub fn all_certificates(items: Option<&Items>) -> Result<Certificates> {
    items.map_or(Ok(Vec::new()), |items| {
        load_each(items, bincurve::Certificate::load_all)
    })
}

/// Of each chain, only its leaf.
pub fn leaves(items: &Items) -> Result<Certificates> {
    load_each(items, |file| {
        bincurve::Certificate::load(file).map(|leaf| vec![leaf])
    })
}

/// Those who must have signed: one certificate, or a list.
pub fn demanded(signer: Option<Bound<'_, PyAny>>) -> Result<Certificates> {
    let Some(mut signer) = signer else {
        return Ok(Vec::new());
    };
    if signer.is_instance_of::<Certificate>()
        || signer.is_instance_of::<PyBytes>()
        || signer.is_instance_of::<PyByteArray>()
        || signer.is_instance_of::<PyMemoryView>()
        || signer.is_instance_of::<PyString>()
    {
        signer = PyList::new(signer.py(), [&signer])?.into_any();
    }
    // A look-up that found nobody must not turn into no demand.
    Some(leaves(&signer.extract()?)?)
        .filter(|signers| !signers.is_empty())
        .ok_or_else(|| Raised::unusable("signer is an empty list; give None to demand nobody"))
}

/// An option that is given by name.
pub fn parsed<T: FromStr<Err = bincurve::Error>>(name: Option<&str>) -> Result<Option<T>> {
    Ok(name.map(str::parse).transpose()?)
}

/// The tax service's wrapper, with this header.
pub fn wrapper(header: Option<Bound<'_, PyDict>>) -> Result<Option<Transport>> {
    let add = |wrapper: Transport, (name, value): (Bound<PyAny>, Bound<PyAny>)| -> Result<_> {
        Ok(wrapper.header(name.extract()?, value.extract()?)?)
    };
    (header.map(|header| header.iter().try_fold(Transport::new(), add))).transpose()
}
