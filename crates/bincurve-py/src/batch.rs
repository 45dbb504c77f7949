//! Batches, and the threads that they run on.

use std::sync::{Mutex, PoisonError};

use bincurve::VerifyingKey;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::{Data, Items};
use crate::error::{Raised, Result};
use crate::public_key::PublicKey;
use crate::scheme::{Signing, is_unreadable};
use crate::secret_key::SecretKey;

/// The library keeps a batch of up to this many items on the calling thread.
const SHORT: usize = 256;

/// This process's threads.
///
/// A child of `fork` inherits a pool without its threads, and would wait on it for ever. So the
/// global pool is never used, and each process makes its own. The lock is held only with the GIL,
/// which `os.fork` needs too, so no child finds it taken.
fn pool(_: Python<'_>) -> Result<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut current = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, pool)) = current.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build().map_err(|error| {
        pyo3::exceptions::PyRuntimeError::new_err(format!("cannot start threads: {error}"))
    })?;
    Ok(current.insert((process, Box::leak(Box::new(pool)))).1)
}

/// Runs the work on a batch of `len` items without the GIL.
pub fn run<T: Send>(py: Python<'_>, len: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    if len <= SHORT {
        return Ok(py.detach(work));
    }
    let pool = pool(py)?;
    Ok(py.detach(|| pool.install(work)))
}

fn same_length(lists: &[(&str, usize)]) -> Result<()> {
    if lists.iter().all(|list| list.1 == lists[0].1) {
        return Ok(());
    }
    let counts: Vec<_> = lists
        .iter()
        .map(|(name, len)| format!("{len} {name}"))
        .collect();
    let counts = counts.join(", ");
    Err(Raised::unusable(format!(
        "the lists differ in length: {counts}"
    )))
}

/// Whether each signature is right, as `PublicKey.verify` judges it.
///
/// The keys may be on different curves. Releases the GIL, and uses every core on a long list.
#[pyfunction]
#[pyo3(signature = (
    keys, signatures, messages, hash = None, *, prehashed = false, format = "der", byte_order = None
))]
fn verify_many(
    py: Python<'_>,
    keys: Items<'_>,
    signatures: Items<'_>,
    messages: Items<'_>,
    hash: Option<&str>,
    prehashed: bool,
    format: &str,
    byte_order: Option<&str>,
) -> Result<Vec<bool>> {
    let keys = keys.instances::<PublicKey>()?;
    let signatures = signatures.each(|item| Ok(item.extract::<Data>()?))?;
    let messages = messages.each(|item| Ok(item.extract::<Data>()?))?;
    same_length(&[
        ("keys", keys.len()),
        ("signatures", signatures.len()),
        ("messages", messages.len()),
    ])?;
    let how = Signing::new(None, hash, prehashed, format, byte_order)?;
    let at_item = |index, error: bincurve::Error| Raised::from(error).at_item(py, index);

    let mut claims = Vec::with_capacity(keys.len());
    for (index, (key, message)) in keys.iter().zip(&messages).enumerate() {
        (how.check(key.0.scheme(), message)).map_err(|error| at_item(index, error))?;
        claims.push((&key.0, &message[..], &signatures[index][..]));
    }
    let verdicts = run(py, claims.len(), || {
        VerifyingKey::verify_many(&claims, &how.options)
    })?;
    let answers = verdicts
        .into_iter()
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
    keys: Items<'_>,
    peers: Items<'_>,
    cofactor: bool,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    let keys = keys.each(|key| key.cast::<SecretKey>().map_err(PyErr::from)?.get().ec())?;
    let peers = peers.each(|peer| peer.cast::<PublicKey>().map_err(PyErr::from)?.get().ec())?;
    same_length(&[("keys", keys.len()), ("peers", peers.len())])?;
    let pairs: Vec<_> = keys.into_iter().zip(peers).collect();
    let secrets = run(py, pairs.len(), || match cofactor {
        true => bincurve::derive_many_cofactor(&pairs),
        false => bincurve::derive_many(&pairs),
    })?;
    let secrets = secrets
        .iter()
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
