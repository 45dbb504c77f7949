//! The choice of multiplier. Points and keys carry it, so only their constructors can fail on it.

use bincurve_arith::cpu::Backend;

use crate::Result;

/// The name of the back end in use: `portable`, `pclmul`, `vpclmul`, `avx512` or `pmull`.
///
/// It is the fastest that the CPU has, unless `BINCURVE_BACKEND` names another (with the `std`
/// feature). That variable is read once. If its value cannot be used, this function fails, and so
/// does every one that makes a key, a point or a field element.
pub fn backend() -> Result<&'static str> {
    current().map(Backend::name)
}

/// The names of the back ends that this CPU can run.
pub fn available_backends() -> impl Iterator<Item = &'static str> {
    Backend::available()
        .filter(|&backend| Backend::named(backend.name()) == Ok(backend))
        .map(Backend::name)
}

#[cfg(feature = "std")]
pub(crate) fn current() -> Result<Backend> {
    use bincurve_arith::cpu::BackendError;

    static CHOICE: std::sync::OnceLock<Result<Backend>> = std::sync::OnceLock::new();
    let choose = || match std::env::var_os("BINCURVE_BACKEND") {
        Some(name) if !name.is_empty() => {
            Backend::named(&name.to_string_lossy()).map_err(|error| match error {
                BackendError::Unknown => crate::Error::UnknownBackend,
                BackendError::Unsupported => crate::Error::UnsupportedBackend,
            })
        }
        _ => Ok(Backend::best()),
    };
    CHOICE.get_or_init(choose).clone()
}

#[cfg(not(feature = "std"))]
pub(crate) fn current() -> Result<Backend> {
    Ok(Backend::best())
}

/// The back end for hashes and ciphers, which cannot fail: the best, if the one named is unusable.
#[cfg(feature = "dstu")]
pub(crate) fn for_s_boxes() -> Backend {
    current().unwrap_or_else(|_| Backend::best())
}
