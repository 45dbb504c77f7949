//! Loading the certificates that the command line names.

use bincurve::Certificate;
use bincurve::limits::MAX_BUNDLE_LEN;

use crate::failure::{About, Result};
use crate::input::Input;

/// Every certificate of each file, in their order.
pub fn load_all(files: &[Input]) -> Result<Vec<Certificate>> {
    let mut all = Vec::new();
    for file in files {
        all.extend(Certificate::load_all(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file)?);
    }
    Ok(all)
}
