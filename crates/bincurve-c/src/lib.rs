//! bincurve as a C library.
//!
//! The doc comments of the exported items become `include/bincurve.h`. The rules at its top,
//! which come from `cbindgen.toml`, are the safety contract of every function here.

#![cfg_attr(not(feature = "hosted"), no_std)]
#![allow(unsafe_code, clippy::missing_safety_doc)]
// Helpers that only the optional parts call are left over in a smaller build.
#![cfg_attr(not(feature = "hosted"), allow(dead_code))]

mod agreement;
#[cfg(feature = "hosted")]
mod batch;
mod boundary;
#[cfg(feature = "hosted")]
mod cms;
#[cfg(feature = "dstu")]
mod dstu;
pub mod ecdsa;
mod ecqv;
#[cfg(feature = "hosted")]
mod files;
#[cfg(feature = "gls254")]
pub mod gls254;
#[cfg(feature = "hosted")]
mod job;
pub mod keys;
#[cfg(feature = "hosted")]
mod prepared;
mod signing;
mod status;
#[cfg(feature = "hosted")]
mod stores;
#[cfg(feature = "hosted")]
mod trust;
#[cfg(feature = "zigbee")]
mod zigbee;

use core::ffi::c_char;

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn bincurve_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// No input leads here. Firmware cannot unwind, so a fault in the library becomes a trap.
#[cfg(not(feature = "hosted"))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    #[cfg(target_arch = "wasm32")]
    core::arch::wasm32::unreachable();
    #[cfg(not(target_arch = "wasm32"))]
    loop {
        #[cfg(target_arch = "arm")]
        // SAFETY: an undefined instruction only raises the processor's fault.
        unsafe {
            core::arch::asm!("udf #0", options(nomem, nostack));
        }
    }
}
