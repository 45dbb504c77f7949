//! Signing, encrypting and decrypting documents.

use std::ffi::CString;
use std::time::SystemTime;

use bincurve::cms::{
    self, EncryptOptions, EnvelopedData, SignOptions, SignedData, Signing, Transport,
};
use bincurve::{LoadOptions, OsRandom, Time};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::certificate::Certificate;
use crate::contents::Contents;
use crate::convert::{Data, Items, hashing, wrong_type};
use crate::error::{Raised, Result};
use crate::secret_key::SecretKey;
use crate::store::KeyStore;

/// A long document is hashed in pieces of this length, so that Ctrl-C is heard between them.
const PIECE_LEN: usize = 1 << 20;

/// A `KeyStore`, or a `SecretKey` as a store of one.
struct Keys(bincurve::KeyStore);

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

/// The certificates of a list whose items are `Certificate`s, or the contents of files.
fn load_each(
    items: Option<&Items>,
    load: fn(&[u8]) -> bincurve::Result<Vec<bincurve::Certificate>>,
) -> Result<Vec<bincurve::Certificate>> {
    let each = |item: &Bound<'_, PyAny>| match item.cast::<Certificate>() {
        Ok(certificate) => Ok(vec![certificate.get().0.clone()]),
        Err(_) => item.extract::<Contents>()?.parse(load),
    };
    Ok(items
        .map_or(Ok(Vec::new()), |items| items.each(each))?
        .concat())
}

fn wrapper(header: Option<Bound<'_, PyDict>>) -> Result<Option<Transport>> {
    let add = |wrapper: Transport, (name, value): (Bound<PyAny>, Bound<PyAny>)| -> Result<_> {
        Ok(wrapper.header(name.extract()?, value.extract()?)?)
    };
    (header.map(|header| header.iter().try_fold(Transport::new(), add))).transpose()
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(
        py,
        &py.get_type::<PyUserWarning>(),
        &CString::new(message)?,
        1,
    )
}

/// Gives `take` bytes, or all of a binary file, in pieces.
fn in_pieces(content: &Bound<'_, PyAny>, mut take: impl FnMut(&[u8]) + Send) -> Result<()> {
    let py = content.py();
    let mut give = |piece: &[u8]| {
        hashing(py, piece, || take(piece));
        py.check_signals()
    };
    match content.extract::<Data>() {
        Ok(bytes) => Ok(bytes.chunks(PIECE_LEN).try_for_each(give)?),
        Err(error) if !content.hasattr("read")? => Err(error.into()),
        Err(_) => loop {
            match &*content
                .call_method1("read", (PIECE_LEN,))?
                .extract::<Data>()?
            {
                [] => return Ok(()),
                piece => give(piece)?,
            }
        },
    }
}

/// Signs a document as CAdES, and returns the message in DER.
///
/// `content` is bytes or a binary file. `key` is a `SecretKey` or a `KeyStore`. `certificates` has
/// the key's certificate, unless the store does, and any issuers. `add_to` is a message of the same
/// document to add a signer to. `transport` is the header of the tax service's wrapper to put on.
#[pyfunction]
#[pyo3(signature = (
    content, key, certificates = None, detached = false, *, hash = None, add_to = None, transport = None
))]
fn sign_cms<'py>(
    content: Bound<'py, PyAny>,
    key: Keys,
    certificates: Option<Items<'py>>,
    mut detached: bool,
    hash: Option<&str>,
    add_to: Option<Contents<'_>>,
    transport: Option<Bound<'py, PyDict>>,
) -> Result<Bound<'py, PyBytes>> {
    let (py, transport) = (content.py(), wrapper(transport)?);
    let certificates = load_each(certificates.as_ref(), bincurve::Certificate::load_all)?;
    let options =
        (hash.map(str::parse).transpose()?.into_iter()).fold(SignOptions::new(), SignOptions::hash);
    let mut signing: Signing =
        (key.0).signing(&certificates, Time::try_from(SystemTime::now())?, &options)?;
    (signing.warnings().iter()).try_for_each(|warning| warn(py, warning))?;
    if let Some(earlier) = add_to {
        let earlier = py.detach(|| earlier.parse(SignedData::load))?;
        detached |= earlier.is_detached();
        signing = signing.add_to(earlier)?;
    }

    let mut document = Vec::new();
    in_pieces(&content, |piece| {
        signing.update(piece);
        document.extend_from_slice(if detached { &[] } else { piece });
    })?;
    let draft = signing.finish().map_err(|error| match error {
        bincurve::Error::InvalidSignature => Raised::invalid_signature(
            "a signature in add_to is invalid, or is not of this very document".into(),
        ),
        error => error.into(),
    })?;

    let [before, after] = match detached {
        true => [draft.to_detached(), Vec::new()],
        false => draft.frame(),
    };
    let len = (before.len() + document.len() + after.len()) as u64;
    let wrapper = transport.map_or(Ok(Vec::new()), |wrapper| wrapper.before_signed(len))?;
    joined(py, &[&wrapper, &before, &document, &after])
}

fn joined<'py>(py: Python<'py>, parts: &[&[u8]]) -> Result<Bound<'py, PyBytes>> {
    use std::io::Write;

    let len = parts.iter().map(|part| part.len()).sum();
    let fill = |mut room: &mut [u8]| Ok(parts.iter().try_for_each(|part| room.write_all(part))?);
    Ok(PyBytes::new_with(py, len, fill)?)
}

/// Encrypts for the holders of certificates, and returns a CMS envelope in DER. The format does not
/// protect the content from being changed, so sign it first.
///
/// `cipher` is "gost" or "kalyna" for DSTU 4145 keys, and "aes" for the others. With `key`, whose
/// certificate is in `certificates` or in the store, the sender's own key takes the place of a
/// fresh one. `transport` is the header of the tax service's wrapper to put on.
#[pyfunction]
#[pyo3(signature = (
    content, recipients, *, cipher = None, key = None, certificates = None, transport = None,
    allow_custom_curve = false
))]
fn encrypt<'py>(
    py: Python<'py>,
    content: Data<'_>,
    recipients: Items<'py>,
    cipher: Option<&str>,
    key: Option<Keys>,
    certificates: Option<Items<'py>>,
    transport: Option<Bound<'py, PyDict>>,
    allow_custom_curve: bool,
) -> Result<Bound<'py, PyBytes>> {
    let transport = wrapper(transport)?;
    let leaf = |file: &[u8]| bincurve::Certificate::load(file).map(|leaf| vec![leaf]);
    let recipients = load_each(Some(&recipients), leaf)?;
    let certificates = load_each(certificates.as_ref(), bincurve::Certificate::load_all)?;
    let cipher = cipher.map(str::parse::<bincurve::Cipher>).transpose()?;
    let options = EncryptOptions::new()
        .cipher(cipher)
        .allow_custom_curve(allow_custom_curve);
    let options = match key {
        Some(Keys(store)) => store.as_sender(&certificates, options)?,
        None if certificates.is_empty() => options,
        None => {
            return Err(Raised::unusable(
                "certificates are the sender's, and need its key",
            ));
        }
    };
    let der = py.detach(|| cms::encrypt(&content, &recipients, &options, &mut OsRandom))?;
    let wrapper = match transport {
        Some(wrapper) => {
            wrapper.before_enveloped(der.len() as u64, options.sender_certificate())?
        }
        None => Vec::new(),
    };
    joined(py, &[&wrapper, &der])
}

/// The content of a CMS envelope. It may have been changed on the way, unless it is signed.
///
/// `key` is a `SecretKey` or a `KeyStore`, each of whose keys is tried. `certificates` has the
/// sender's, if the sender used a key of their own.
#[pyfunction]
#[pyo3(signature = (message, key, certificates = None, *, allow_custom_curve = false))]
fn decrypt<'py>(
    py: Python<'py>,
    message: Contents<'_>,
    key: Keys,
    certificates: Option<Items<'py>>,
    allow_custom_curve: bool,
) -> Result<Bound<'py, PyBytes>> {
    let certificates = load_each(certificates.as_ref(), bincurve::Certificate::load_all)?;
    let options = LoadOptions::new().allow_custom_curve(allow_custom_curve);
    let content = py.detach(|| -> Result<_> {
        Ok((key.0).decrypt(
            &message.parse(EnvelopedData::load)?,
            &certificates,
            &options,
        )?)
    })?;
    Ok(PyBytes::new(py, &content))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(sign_cms, module)?)?;
    module.add_function(wrap_pyfunction!(encrypt, module)?)?;
    module.add_function(wrap_pyfunction!(decrypt, module)?)
}
