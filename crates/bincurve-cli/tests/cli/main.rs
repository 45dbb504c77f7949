//! Runs the built program as its users do.

mod commands;
mod common;
mod dstu;
mod lab;
mod openssl;
#[cfg(target_os = "linux")]
mod output;
mod promised;
mod refusals;
mod signatures;
mod stores;
mod zigbee;
