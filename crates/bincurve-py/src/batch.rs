//! Batches of signatures and of key agreements.

use bincurve::VerifyingKey;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{Data, Items};
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::scheme::{Signing, is_unreadable};
use crate::secret_key::SecretKey;
use crate::threads::{SHORT, in_slices};

/// Whether each signature is right, as `PublicKey.verify` judges it.
///
/// The keys may be on different curves. Releases the GIL, and uses every core on a long list.
#[pyfunction]
#[pyo3(signature = (
    keys, signatures, messages, hash = None, *, prehashed = false, format = "der", byte_order = None
))]
fn verify_many<'py>(
    py: Python<'py>,
    keys: &Bound<'py, PyAny>,
    signatures: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
    hash: Option<&str>,
    prehashed: bool,
    format: &str,
    byte_order: Option<&str>,
) -> Result<Vec<bool>> {
    let [keys, signatures, messages] = Items::in_step([
        ("keys", keys),
        ("signatures", signatures),
        ("messages", messages),
    ])?;
    let keys = keys.instances::<PublicKey>()?;
    let signatures = signatures.each(|item| Ok(item.extract::<Data>()?))?;
    let messages = messages.each(|item| Ok(item.extract::<Data>()?))?;
    let how = Signing::new(None, hash, prehashed, format, byte_order)?;
    let at_item = |index, error: bincurve::Error| Raised::from(error).at_item(py, index);

    let mut claims = Vec::with_capacity(keys.len());
    for (index, (key, message)) in keys.iter().zip(&messages).enumerate() {
        (how.check(key.0.scheme(), message)).map_err(|error| at_item(index, error))?;
        claims.push((&key.0, &message[..], &signatures[index][..]));
    }
    let verdicts = in_slices(py, claims.len(), SHORT, |slice| {
        VerifyingKey::verify_many(&claims[slice], &how.options)
    })?;
    let answers =
        (verdicts.into_iter().flatten())
            .enumerate()
            .map(|(index, verdict)| match verdict {
                Ok(()) => Ok(true),
                Err(bincurve::Error::InvalidSignature) => Ok(false),
                Err(error) if is_unreadable(&error) => Ok(false),
                Err(error) => Err(at_item(index, error)),
            });
    answers.collect()
}

/// keys[i].derive(peers[i]) for each i, in constant time.
///
/// The pairs may be on different curves. Releases the GIL, and uses every core on a long list.
#[pyfunction]
#[pyo3(signature = (keys, peers, *, cofactor = false))]
fn derive_many<'py>(
    py: Python<'py>,
    keys: &Bound<'py, PyAny>,
    peers: &Bound<'py, PyAny>,
    cofactor: bool,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let [keys, peers] = Items::in_step([("keys", keys), ("peers", peers)])?;
    let keys = keys.each(|key| key.cast::<SecretKey>().map_err(PyErr::from)?.get().ec())?;
    let peers = peers.each(|peer| peer.cast::<PublicKey>().map_err(PyErr::from)?.get().ec())?;
    let pairs: Vec<_> = keys.into_iter().zip(peers).collect();
    let secrets = in_slices(py, pairs.len(), SHORT, |slice| match cofactor {
        true => bincurve::derive_many_cofactor(&pairs[slice]),
        false => bincurve::derive_many(&pairs[slice]),
    })?;
    let secrets = (secrets.iter().flatten())
        .enumerate()
        .map(|(index, secret)| match secret {
            Ok(secret) => Ok(PyBytes::new(py, secret.as_bytes())),
            Err(error) => Err(Raised::from(error.clone()).at_item(py, index)),
        });
    secrets.collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(verify_many, module)?)?;
    module.add_function(wrap_pyfunction!(derive_many, module)?)
}
