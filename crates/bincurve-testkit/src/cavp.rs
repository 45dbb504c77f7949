//! NIST's CAVP files: `[section]` lines, and `key = value` records between blank lines.

/// One test case.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The text of the section's first bracketed line, such as `K-163,SHA-1`.
    pub section: String,
    fields: Vec<(String, String)>,
}

impl Record {
    /// The value of `key`, which must be present.
    pub fn get(&self, key: &str) -> &str {
        let field = self.fields.iter().find(|(name, _)| name == key);
        &field.unwrap_or_else(|| panic!("no {key} in {self:?}")).1
    }

    /// The value of `key`, decoded from hex.
    pub fn bytes(&self, key: &str) -> Vec<u8> {
        crate::hex(self.get(key))
    }
}

/// Reads every case of a file. A lone line, such as `N = 10`, is not a case.
pub fn parse(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut current = Record::default();
    for line in text.lines().map(str::trim).chain([""]) {
        if let Some(title) = line.strip_prefix('[') {
            // A title with spaces is a remark on the section that it follows.
            if !title.contains(' ') {
                current.section = title.trim_end_matches(']').to_owned();
            }
        } else if line.is_empty() {
            if current.fields.len() > 1 {
                records.push(current.clone());
            }
            current.fields.clear();
        } else if let Some((key, value)) = line.split_once('=').filter(|_| !line.starts_with('#')) {
            current
                .fields
                .push((key.trim().into(), value.trim().into()));
        }
    }
    records
}
