//! Batches of signatures and key agreements. Each releases the GIL, and uses every core on a long list.

use bincurve::gls254::{self, Message};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::key::{Peer, SecretKey};
use crate::batch::keys_and_messages;
use crate::convert::{Data, Items};
use crate::error::Result;
use crate::threads::{SHORT, in_slices};

fn framed<'a>(hash_name: &'a str, data: &'a [Data]) -> bincurve::Result<Vec<Message<'a>>> {
    data.iter()
        .map(|data| Message::new(hash_name, data))
        .collect()
}

/// The signature of each message, as `SecretKey.sign` makes it, by one key or by a key for each.
#[pyfunction]
#[pyo3(signature = (key, messages, hash_name = ""))]
fn gls254_sign_many<'py>(
    py: Python<'py>,
    key: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
    hash_name: &str,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let [keys, messages] = keys_and_messages::<SecretKey>(key, messages)?;
    let data = messages.each(|item| Ok(item.extract::<Data>()?))?;
    let keys = keys.instances::<SecretKey>()?.into_iter().map(|key| &key.0);
    let items: Vec<_> = keys.zip(framed(hash_name, &data)?).collect();
    let made = in_slices(py, items.len(), SHORT, |slice| {
        gls254::sign_many(&items[slice])
    })?;
    Ok((made.iter().flatten())
        .map(|bytes| PyBytes::new(py, bytes))
        .collect())
}

/// Whether each signature is right, as `PublicKey.verify` judges it.
#[pyfunction]
#[pyo3(signature = (keys, signatures, messages, hash_name = ""))]
fn gls254_verify_many<'py>(
    py: Python<'py>,
    keys: &Bound<'py, PyAny>,
    signatures: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
    hash_name: &str,
) -> Result<Vec<bool>> {
    let [keys, signatures, messages] = Items::in_step([
        ("keys", keys),
        ("signatures", signatures),
        ("messages", messages),
    ])?;
    let keys = keys.each(|key| Ok(key.extract::<Peer>()?))?;
    let signatures = signatures.each(|item| Ok(item.extract::<Data>()?))?;
    let data = messages.each(|item| Ok(item.extract::<Data>()?))?;
    let items: Vec<_> = (keys.iter().zip(framed(hash_name, &data)?).zip(&signatures))
        .map(|((key, message), signature)| (&key.0, message, &signature[..]))
        .collect();
    let verdicts = in_slices(py, items.len(), SHORT, |slice| {
        gls254::verify_many(&items[slice])
    })?;
    Ok(verdicts.iter().flatten().map(|v| v.is_ok()).collect())
}

/// keys[i].derive(peers[i]) for each i, in constant time.
#[pyfunction]
fn gls254_derive_many<'py>(
    py: Python<'py>,
    keys: &Bound<'py, PyAny>,
    peers: &Bound<'py, PyAny>,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let [keys, peers] = Items::in_step([("keys", keys), ("peers", peers)])?;
    let peers = peers.each(|peer| Ok(peer.extract::<Peer>()?))?;
    let keys = keys.instances::<SecretKey>()?.into_iter().map(|key| &key.0);
    let pairs: Vec<_> = keys.zip(peers.iter().map(|peer| &peer.0)).collect();
    let made = in_slices(py, pairs.len(), SHORT, |slice| {
        gls254::derive_many(&pairs[slice])
    })?;
    Ok((made.iter().flatten())
        .map(|bytes| PyBytes::new(py, bytes))
        .collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(gls254_sign_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_verify_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_derive_many, module)?)
}
