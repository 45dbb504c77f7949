//! Intrinsics and the second thread, and with them all of the lab's `unsafe`.

#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) mod binary;
pub(crate) mod prime;
pub(crate) mod worker;
