//! Intrinsics, and with them all of the lab's `unsafe`.

#![allow(unsafe_code)]

pub(crate) mod prime;
