//! What the fuzz targets share.

use std::fmt::Display;
use std::sync::LazyLock;

use bincurve::Curve;

/// The named curve that a byte stands for.
pub fn curve(byte: u8) -> &'static Curve {
    static ALL: LazyLock<Vec<Curve>> = LazyLock::new(|| Curve::all().collect());
    &ALL[usize::from(byte) % ALL.len()]
}

/// The value, if there is one. A refusal must come with a message.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().is_empty()))
        .ok()
}
