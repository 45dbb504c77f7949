//! Runs the built program as its users do.

mod certificates;
mod commands;
mod common;
mod containers;
mod dstu;
mod envelopes;
mod everyday_keys;
mod gls254;
mod json;
mod keeping;
#[cfg(feature = "lab")]
mod lab;
mod messages;
mod openssl;
#[cfg(target_os = "linux")]
mod output;
mod pdf;
mod refusals;
mod signatures;
mod stored;
mod stores;
mod trust;
mod validate;
mod zigbee;
