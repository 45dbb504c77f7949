//! Batches of keys, signatures and key agreements.

use bincurve::{SigningKey, VerifyingKey};
use pyo3::prelude::*;
use pyo3::type_object::PyTypeCheck;
use pyo3::types::PyBytes;

use crate::convert::{Data, Items, MAX_ITERATED};
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::scheme::{Signing, is_unreadable};
use crate::secret_key::SecretKey;
use crate::threads::{SHORT, in_slices};

/// `count` keys from `make`, which makes as many as it is told.
pub fn generate_many<K: Send>(
    py: Python<'_>,
    count: i64,
    make: impl Fn(usize) -> bincurve::Result<Vec<K>> + Sync,
) -> Result<Vec<K>> {
    let Some(count) = usize::try_from(count).ok().filter(|&n| n <= MAX_ITERATED) else {
        let message = format!("count must be from 0 to {MAX_ITERATED}, not {count}");
        return Err(Raised::unusable(message));
    };
    let mut keys = Vec::with_capacity(count);
    for part in in_slices(py, count, SHORT, |slice| make(slice.len()))? {
        keys.append(&mut part?);
    }
    Ok(keys)
}

/// The messages, and one key for all or a key for each.
pub fn keys_and_messages<'py, K: PyTypeCheck>(
    key: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
) -> Result<[Items<'py>; 2]> {
    if key.cast::<K>().is_err() {
        return Items::in_step([("keys", key), ("messages", messages)]);
    }
    let [messages] = Items::in_step([("messages", messages)])?;
    Ok([messages.repeating(key), messages])
}

/// The signature of each message, as `SecretKey.sign` makes it.
///
/// `key` is one key, or a list with a key for each message; they may be on different curves.
/// Releases the GIL, and uses every core on a long list.
#[pyfunction]
#[pyo3(signature = (
    key, messages, hash = None, *, prehashed = false, format = "der", byte_order = None
))]
fn sign_many<'py>(
    py: Python<'py>,
    key: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
    hash: Option<&str>,
    prehashed: bool,
    format: &str,
    byte_order: Option<&str>,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let scheme = key.cast::<SecretKey>().ok().map(|key| key.get().0.scheme());
    let [keys, messages] = keys_and_messages::<SecretKey>(key, messages)?;
    let keys = keys.instances::<SecretKey>()?;
    let messages = messages.each(|item| Ok(item.extract::<Data>()?))?;
    let how = Signing::new(scheme, hash, prehashed, format, byte_order)?;
    let at_item = |index, error: bincurve::Error| Raised::from(error).at_item(py, index);

    let mut items = Vec::with_capacity(keys.len());
    for (index, (key, message)) in keys.iter().zip(&messages).enumerate() {
        (how.check(key.0.scheme(), message)).map_err(|error| at_item(index, error))?;
        items.push((&key.0, &message[..]));
    }
    let signatures = in_slices(py, items.len(), SHORT, |slice| {
        SigningKey::sign_many(&items[slice], &how.options)
    })?;
    let signatures = signatures.iter().flatten().enumerate();
    let signatures = signatures.map(|(index, signature)| match signature {
        Ok(signature) => Ok(PyBytes::new(py, signature)),
        Err(error) => Err(at_item(index, error.clone())),
    });
    signatures.collect()
}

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
    module.add_function(wrap_pyfunction!(sign_many, module)?)?;
    module.add_function(wrap_pyfunction!(verify_many, module)?)?;
    module.add_function(wrap_pyfunction!(derive_many, module)?)
}
