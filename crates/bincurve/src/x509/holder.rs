//! Who holds a certificate, as fields.

use crate::Certificate;

/// The statement of ETSI EN 319 412-5 that a certificate is qualified, and Ukraine's older one.
const QUALIFIED: [&str; 2] = ["0.4.0.1862.1.1", "1.2.804.2.1.1.1.2.1"];

impl Certificate {
    /// Whether it claims to be a qualified certificate. Anyone can write that into one.
    pub fn is_qualified(&self) -> bool {
        let mut statements = self.readable().qc_statements.iter();
        statements.any(|statement| QUALIFIED.contains(&statement.as_str()))
    }
}

/// The parts of a subject's name that reports show by themselves, each with its attribute.
pub(crate) const NAME_FIELDS: [(&str, &str); 5] = [
    ("common_name", "CN"),
    ("surname", "SN"),
    ("given_name", "GN"),
    ("organization", "O"),
    ("title", "title"),
];
