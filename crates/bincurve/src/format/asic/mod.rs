//! ASiC containers (ETSI EN 319 162): ZIP archives of documents and their XAdES or CAdES signatures.

mod cades;
mod claims;
mod container;
mod directory;
mod jobs;
mod layout;
mod manifest;
mod pack;
mod parts;

pub(crate) use self::container::Container;
pub(crate) use self::jobs::{add_to, extend, sign};
pub(crate) use self::parts::Parts;
